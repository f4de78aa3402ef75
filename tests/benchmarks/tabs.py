"""Open tabs of one page. They use `http.client`, which takes the least CPU away from the server."""

import html
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode

from tests.benchmarks.probe import POLLED
from tests.studio.pages import HTMX, shown

SECONDS = 7


def refresh_times(port, cookie, page, count):
    """Each tab asks again a second after its answer, as `live.js` does while work is under way."""
    url, end = html.unescape(POLLED.search(page.text)[1]), time.monotonic() + SECONDS

    def tab(_):
        times, versions = [], _versions(page)
        time.sleep(random.random())
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while (began := time.monotonic()) < end:
                regions = {region: " ".join(pieces.values()) for region, pieces in versions.items()}
                connection.request("GET", f"{url}&{urlencode(regions)}", headers={"Cookie": cookie, **HTMX})
                answer = connection.getresponse()
                for region, pieces in _versions(SimpleNamespace(text=answer.read().decode())).items():
                    versions[region] = versions.get(region, {}) | pieces
                assert answer.status in (200, 204)
                times.append(time.monotonic() - began)
                time.sleep(1)
        return times[1:]  # The first catches up with what changed since the page was read.

    with ThreadPoolExecutor(count) as threads:
        return [seconds for times in threads.map(tab, range(count)) for seconds in times]


def _versions(page):
    return {region: {one.partition(".")[0]: one for one in pieces.split()} for region, pieces in shown(page).items()}
