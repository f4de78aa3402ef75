"""CI runs this again on a wheel and on a git URL, each installed outside the checkout."""

import io
import re
import stat

import httpx
from PIL import Image

from tests.ops.helpers import api, charges, generate, signed_in, wait_for_delivery
from tests.site import Site


def test_an_empty_folder_becomes_a_private_healthy_site_that_delivers_a_job(tmp_path):
    with Site(tmp_path) as site, httpx.Client(base_url=site.url, trust_env=False) as browser:
        page = browser.get(re.search(r"one-time link: (\S+)", site.output())[1])
        assert page.status_code == 200
        assert 'type="password"' in page.text

        stylesheet = browser.get(re.search(r'href="(/static/\S+\.[0-9a-f]{12}\.css)"', page.text)[1])
        assert stylesheet.headers["Content-Encoding"] == "gzip"
        assert "immutable" in stylesheet.headers["Cache-Control"]

        site.create_administrator("producer")
        with api(site, site.token("producer")) as client, signed_in(site, "producer") as producer:
            [output] = wait_for_delivery(client, [generate(client, "a harbour at dawn")])
            assert Image.open(io.BytesIO(client.get(output["url"]).content)).width == 1024
            assert "a harbour at dawn" in producer.get("/").text
        assert len(charges(site)) == 1

        assert site.is_healthy()
        assert "Sandbox" in site.output()
        assert "ERROR" not in site.output()

    for private in ("data", "data/sandbox", "data/sandbox/secret-key"):
        assert stat.S_IMODE((tmp_path / private).stat().st_mode) & 0o077 == 0
