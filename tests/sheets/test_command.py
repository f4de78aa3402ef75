import io
import json
from pathlib import Path

import httpx
import pytest
from django.core.management import CommandError, call_command

from jobs import upstream
from jobs.models import Asset, Job, Quote
from sumeboard.sheets.management.commands import batch
from sumeboard.sheets.models import Version
from tests.library.media import picture

SAMPLES = Path(__file__).parent / "samples"
RECIPE = ("--model", "aurora-2", "--prompt", "{product} on {colour} linen", "--option", "resolution=1K")


@pytest.fixture
def run(creator):
    def call(*arguments, file=SAMPLES / "products.csv"):
        out = io.StringIO()
        call_command("batch", file, "--user", "designer", *RECIPE, *arguments, stdout=out)
        return out.getvalue()

    return call


@pytest.fixture
def sume_is_away(monkeypatch):
    def refuse(request):
        raise httpx.ConnectError("refused")

    client = httpx.Client(transport=httpx.MockTransport(refuse))
    return lambda: monkeypatch.setattr(upstream, "http", lambda: client)


@pytest.mark.parametrize("sample", ["products.csv", "products.xlsx"])
def test_a_dry_run_prints_only_the_jobs_and_needs_no_sume(catalogue, run, sume_is_away, sample):
    sume_is_away()
    jobs = [json.loads(line) for line in run("--dry-run", file=SAMPLES / sample).splitlines()]

    first = {"prompt": "Café mug on crème linen", "resolution": "1K", "aspect_ratio": "4:5"}
    assert (len(jobs), jobs[0]) == (5, {"model": "aurora-2", "input": first})
    assert not any(model.objects.exists() for model in (Job, Version, Quote))


def test_a_dry_run_on_the_sandbox_works_before_the_site_has_ever_run(run, sume_is_away):
    sume_is_away()
    assert [json.loads(line)["model"] for line in run("--dry-run").splitlines()] == ["aurora-2"] * 5


def test_a_live_site_reads_its_models_from_sume_alone(run, sume_is_away, settings):
    settings.SUME_SANDBOX = False
    sume_is_away()
    with pytest.raises(CommandError, match="Sume cannot be reached"):
        run("--dry-run")


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_nothing_is_kept_without_a_yes(catalogue, run, monkeypatch, answer):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    with pytest.raises(CommandError, match="Nothing was run"):
        run()
    assert not any(model.objects.exists() for model in (Job, Version))


def test_running_it_again_continues_the_batch(engine, sandbox, run, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert "To make: 10, for $0.30." in run("--ratio", "1:1", "--ratio", "4:5")

    monkeypatch.setattr(batch.time, "sleep", engine.run)
    again = run("--ratio", "1:1", "--ratio", "4:5", "--wait")
    assert "Nothing new to make" in again
    assert again.endswith("10 completed.\n")
    assert "10/10" in capsys.readouterr().err
    assert (len(sandbox.charges()), Version.objects.count()) == (10, 1)


def test_a_dry_run_knows_photos_without_storing_them(catalogue, run, tmp_path):
    for sku in ("00417", "00418", "00502", "01066", "02210"):
        (tmp_path / f"{sku}_front.png").write_bytes(picture())

    first = json.loads(run("--photos", tmp_path, "--dry-run").splitlines()[0])
    assert first["input"]["image_urls"] == [str(tmp_path / "00417_front.png")]
    assert not Asset.objects.exists()
    run("--photos", tmp_path, "--yes")
    assert (Job.objects.count(), run("--photos", tmp_path, "--dry-run")) == (5, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--prompt", "{size}"], "no column “size”"),
        (["--project", "Elsewhere"], "--project: General"),
        (["--user", "nobody"], "No active user"),
        (["--takes", "0"], "takes"),
        (["--photos", "no-such-folder"], "No such file"),
    ],
)
def test_a_mistake_is_explained(catalogue, run, arguments, message):
    with pytest.raises(CommandError, match=message):
        run("--yes", *arguments)
    assert not any(model.objects.exists() for model in (Job, Version))
