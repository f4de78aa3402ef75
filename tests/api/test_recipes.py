"""The manual's recipes, run exactly as printed, against a real site."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from PIL import Image

from tests.site import Site

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("recipes")) as site:
        site.create_administrator("producer")
        with httpx.Client(base_url=site.sandbox_url, trust_env=False) as site.sandbox:
            site.sandbox.post("/sandbox/switches", json={"render_seconds": 0.2}).raise_for_status()
            yield site


@pytest.mark.parametrize(
    ("heading", "interpreter", "prompt"),
    [("With curl", ["bash", "-eu"], "Two kites over the sea"), ("With Python", [sys.executable], "A boat at dawn")],
)
def test_a_recipe_submits_waits_and_downloads_and_pays_once(site, tmp_path, heading, interpreter, prompt):
    recipe = re.search(rf"### {heading}\n.*?```\w+\n(.*?)```", MANUAL, re.DOTALL)[1]
    env = {"PATH": os.environ["PATH"], "SUMEBOARD": site.url, "TOKEN": site.token("producer")}

    for _ in range(2):
        subprocess.run([*interpreter, "-c", recipe], env=env, cwd=tmp_path, check=True, timeout=180)
        [saved] = tmp_path.iterdir()
        Image.open(saved).verify()
        saved.unlink()

    assert [charge["prompt"] for charge in site.sandbox.get("/sandbox/charges").json()].count(prompt) == 1
