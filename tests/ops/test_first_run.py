"""CI runs this again on the installed wheel."""

import re
import stat

import httpx

from tests.site import Site


def test_an_empty_folder_becomes_a_private_healthy_site_with_a_link_for_its_first_administrator(tmp_path):
    with Site(tmp_path) as site, httpx.Client(base_url=site.url, trust_env=False) as browser:
        page = browser.get(re.search(r"one-time link: (\S+)", site.output())[1])
        assert page.status_code == 200
        assert 'type="password"' in page.text

        stylesheet = browser.get(re.search(r'href="(/static/\S+\.[0-9a-f]{12}\.css)"', page.text)[1])
        assert stylesheet.headers["Content-Encoding"] == "gzip"
        assert "immutable" in stylesheet.headers["Cache-Control"]

        assert site.is_healthy()
        assert "Sandbox" in site.output()
        assert "ERROR" not in site.output()

    for private in ("data", "data/sandbox", "data/sandbox/secret-key"):
        assert stat.S_IMODE((tmp_path / private).stat().st_mode) & 0o077 == 0
