"""The real `sumeboard up` on 200,000 jobs, by the wall clock. Run it on a quiet machine."""

import os
import re
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urljoin
from uuid import uuid4

import django
import httpx
from django.conf import settings

from tests.benchmarks import studios, tabs
from tests.site import Site

STALLED, VIDEO_BYTES = 100, 200_000_000
HASHED = re.compile(r"\.[0-9a-f]{12}\.\w+$")
ORDER = {"model": "aurora-2", "input": {"prompt": "A paper boat"}}


class Person(httpx.Client):
    def __init__(self, site, username):
        client, self.user = studios.signed_in(username)
        self.cookie = client.cookies.output(attrs=[], header="", sep=";").strip()
        headers = {"Cookie": self.cookie, "Authorization": f"Bearer {username}"}
        hooks = {"response": [httpx.Response.raise_for_status]}
        super().__init__(base_url=site.url, headers=headers, event_hooks=hooks, timeout=120, trust_env=False)

    def call(self, path, **body):
        return self.post(f"/api/v1{path}", json=body, headers={"Idempotency-Key": uuid4().hex})


def weight(site, member):
    """The board's styles and scripts, with all that those import."""
    waiting, sizes, are_cached = re.findall(r'(?:href|src)="([^"]+\.(?:css|js))"', member.get("/").text), {}, True
    for url in waiting:
        if url not in sizes:
            answer = member.get(url, headers={"Accept-Encoding": "gzip"})
            sizes[url] = answer.num_bytes_downloaded
            are_cached &= bool(HASHED.search(url)) and "immutable" in answer.headers["Cache-Control"]
            waiting += [urljoin(url, name) for name in re.findall(r'(?:from|import) "(\.[^"]+)"', answer.text)]
    total = sum(sizes.values())
    print(f"The board's CSS and JS: {total / 1000:.1f} KB in {len(sizes)} files. Cached by hash: {are_cached}.")
    return total < 100_000 and are_cached


def thumbnails(site, member):
    from jobs.models import Job

    start = member.user.jobs.filter(status="completed", kind="video", batch=None).latest("pk").submission_id
    batch = Job.objects.filter(project=member.user.current_project, kind="video", batch__isnull=False).last().batch
    grids = [f"/?view=grid&start={start}", f"/?view=list&start={start}", "/library", f"/batches/{batch.uuid}/"]
    html = "".join(member.get(url).text for url in grids)
    loaded = re.findall(r'<img [^>]*src="(/files/[^"]+)"', html) + re.findall(r'poster="([^"]+)"', html)
    whole = [url for url in loaded if not url.endswith("/preview/")]
    whole += [video for video in re.findall("<video[^>]*>", html) if 'preload="none"' not in video]
    print(f"Grids load {len(loaded)} thumbnails and {len(whole)} whole files.")
    return loaded and not whole


def stalled(site, member):
    from jobs.models import Asset

    video = Asset.objects.filter(project=member.user.current_project, content_type="video/mp4").last()
    Path(video.file.path).parent.mkdir(parents=True, exist_ok=True)
    with Path(video.file.path).open("wb") as file:
        file.truncate(VIDEO_BYTES)

    def library():
        return median(member.get("/library").elapsed.total_seconds() for _ in range(20)) * 1000

    before = library()
    with ExitStack() as stack:
        for _ in range(STALLED):
            download = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=30))
            request = f"GET /files/{video.uuid}/ HTTP/1.1\r\nHost: localhost\r\nCookie: {member.cookie}\r\n\r\n"
            download.sendall(request.encode())
            assert download.recv(12) == b"HTTP/1.1 200"
        time.sleep(2)  # Until their buffers are full.
        during = library()
    print(f"The library takes {before:.0f} ms, and {during:.0f} ms beside {STALLED} stalled downloads.")
    return during < 2 * before


def open_tabs(site, member):
    def p95_of(count):
        page = member.get("/?view=list&whose=mine")
        return round(quantiles(tabs.refresh_times(site.port, member.cookie, page, count), n=20)[-1] * 1000)

    held = 0
    for count in (50, 75, 100, 125, 150, 200, 250, 300, 400):
        # Every tab shows the same jobs, so a round in which the workers change some redraws them in all tabs at once.
        rounds = sorted(p95_of(count) for _ in range(3))
        print(f"  {count} tabs: p95 of three rounds {rounds} ms")
        if median(rounds) >= 100:
            break
        held = count
    print(f"One web process holds {held} tabs, each with 50 unfinished rows, at a p95 under 100 ms.")
    return held


def meanwhile(site, member):
    producer, project = Person(site, "administrator"), member.user.current_project_id
    text = "\n".join(f"A paper boat, number {number}" for number in range(10_000))

    failures = []

    def make():
        draft = producer.call("/sheets", project=project, text=text, recipe={"models": ["aurora-2"]}).json()["id"]
        return producer.get(f"/batches/drafts/{draft}/"), producer.call(f"/sheets/{draft}/confirm")

    def keep_asking(ask):
        times = []
        while not making.done():
            began = time.monotonic()
            try:
                ask()
            except httpx.HTTPStatusError as failure:
                failures.append(failure)
            times.append(time.monotonic() - began)
            time.sleep(0.1)
        return f"{len(times)} asked, median {median(times):.2f} s, slowest {max(times):.2f} s"

    with ThreadPoolExecutor() as threads:
        making = threads.submit(make)
        pages = threads.submit(keep_asking, lambda: member.get("/library"))
        submits = threads.submit(keep_asking, lambda: member.call("/jobs", project=project, **ORDER))
    previewing, confirming = (answer.elapsed.total_seconds() for answer in making.result())
    print(f"10,000 jobs were previewed in {previewing:.1f} s and created in {confirming:.1f} s. Meanwhile:")
    print(f"  pages: {pages.result()}\n  submits: {submits.result()}")
    print(f"  {len(failures)} failed, and the log says “database is locked” {site.output().count('is locked')} times.")
    return not failures


def main():
    checks = {check.__name__: check for check in (weight, thumbnails, stalled, open_tabs, meanwhile)}
    parser = studios.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=checks, default=checks)
    asked = parser.parse_args()
    with studios.studio(asked.folder, studios.LARGE) as environment:
        os.environ.update(environment)
        django.setup()
        with Site(settings.DATA_DIR.parent, environment) as site:
            member = Person(site, "member")
            outcomes = [checks[name](site, member) for name in asked.only]
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
