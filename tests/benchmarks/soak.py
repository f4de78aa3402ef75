"""Runs a real `sumeboard up` under jobs, open tabs, waits and random faults, and fails unless it ends healthy.

    uv run python -m tests.benchmarks.soak [--minutes 20] [--hosted-wait]

It uses SQLite and the sandbox, in a new folder that is kept if it fails. Memory is read from Linux's /proc.
Memory rises for the first minute or two, so a run of under five minutes may fail on that alone.
"""

import argparse
import html
import json
import random
import re
import shutil
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from contextlib import closing
from typing import NamedTuple

import httpx

from tests.benchmarks.processes import megabytes
from tests.ops.helpers import api, charges
from tests.site import PASSWORD, Site
from tests.studio.pages import HTMX, shown

TABS = 10
WAITERS = 20
TAB_SECONDS = 30
SAMPLE_SECONDS = 5
# A send that times out is settled after a minute and a half, and that can happen to it again.
SETTLING_SECONDS = 600
# The first quarter is warm-up, so the last is compared with the second.
MOST_MEMORY_GROWTH = 0.1
MOST_QUEUE_GROWTH = 3
BROKEN = ["drop", "html", "empty", "cut", "timeout", "internal_error", "overloaded", "rate_limited"]
FAULTS = {
    "submit": [*BROKEN, "provider_capacity_exceeded", "queue_full"],
    "status": [*BROKEN, "unknown_state", "job_not_found"],
    "job": [*BROKEN, "unknown_state"],
    "list": BROKEN,
    "download": ["drop", "html", "empty", "cut", "corrupt"],
    "jobs_wait": ["wait_canceled", "wait_deadline_exceeded", "drop"],
}


class Sample(NamedTuple):
    seconds: float
    megabytes: float
    queue_rows: int


class Studio:
    """What people, scripts and a bad day at Sume do. Each step returns how long to rest before its next."""

    def __init__(self, site, client):
        self.site, self.client = site, client
        self.ids, self.done, self.failures = [], Counter(), Counter()
        self.closing = threading.Event()
        self.cookies = sign_in(site)

    def open(self):
        steps = [self.generate, self.meddle, self.inject_fault, *[self.watch_board] * TABS, *[self.wait] * WAITERS]
        self.threads = [threading.Thread(target=self.repeat, args=[step], daemon=True) for step in steps]
        for thread in self.threads:
            thread.start()

    def close(self):
        self.closing.set()
        for thread in self.threads:
            thread.join()
        httpx.delete(f"{self.site.sandbox_url}/sandbox/faults", trust_env=False).raise_for_status()

    def repeat(self, step):
        rest = random.uniform(0, 3)
        while not self.closing.wait(rest):
            try:
                rest = step()
            except Exception as error:
                self.failures[f"{step.__name__}: {error!r:.150}"] += 1
                rest = 1

    def generate(self):
        orders = [random_order() for _ in range(random.choices([1, 12], [19, 1])[0])]
        path, body = ("/jobs", orders[0]) if len(orders) == 1 else ("/batches", {"jobs": orders})
        key = {"Idempotency-Key": uuid.uuid4().hex}
        for _ in range(random.choice([1, 1, 2])):  # Scripts repeat themselves.
            created = self.client.post(path, json=body, headers=key).raise_for_status().json()
        self.ids += [job["id"] for job in created.get("jobs", [created])]
        return random.uniform(0, 3)

    def meddle(self):
        if self.ids:
            answer = self.client.post(f"/jobs/{random.choice(self.ids[-5:])}/{random.choice(['cancel', 'recheck'])}")
            if answer.status_code != 409:  # Too late.
                answer.raise_for_status()
        return random.uniform(0, 15)

    def inject_fault(self):
        route = random.choice(list(FAULTS))
        name = random.choice(FAULTS[route])
        # A refusal after the work is done would be a lie, which Sume is trusted not to tell.
        after = name in BROKEN and name != "rate_limited" and random.random() < 0.5
        fault = {"route": route, "fault": name, "after": after}
        httpx.post(f"{self.site.sandbox_url}/sandbox/faults", json=fault, trust_env=False).raise_for_status()
        self.done["faults"] += 1
        return random.uniform(0, 4)

    def wait(self):
        if ids := self.ids[-random.randint(1, 10) :]:
            body = {"ids": ids, "wait_for": random.choice(["all", "any"]), "timeout_seconds": random.randint(1, 20)}
            self.client.post("/jobs/wait", json=body).raise_for_status()
            self.done["waits"] += 1
        return random.uniform(0, 5)

    def watch_board(self):
        with httpx.Client(base_url=self.site.url, cookies=self.cookies, trust_env=False, timeout=60) as tab:
            page = tab.get("/", follow_redirects=True).raise_for_status()
            address = httpx.URL(html.unescape(re.search(r'hx-get="(/refresh/board/[^"]*)', page.text)[1]))
            versions, leave_at, rest = versions_in(page), time.monotonic() + TAB_SECONDS, 0
            while time.monotonic() < leave_at and not self.closing.wait(rest):
                regions = {region: " ".join(map(".".join, pieces.items())) for region, pieces in versions.items()}
                answer = tab.get(address.copy_merge_params(regions), headers=HTMX).raise_for_status()
                for region, pieces in versions_in(answer).items():
                    versions.setdefault(region, {}).update(pieces)
                self.done["refreshes"] += 1
                rest = json.loads(answer.headers["HX-Trigger"])["pulse"]["again_in"]
        return 0


def random_order():
    prompt = f"a kite over the sea {random.random()} {random.choices(['', '#fail', '#moderate'], [18, 1, 1])[0]}"
    return {"model": random.choices(["doodle-flash", "flipbook-mini"], [19, 1])[0], "input": {"prompt": prompt}}


def versions_in(page):
    return {region: dict(piece.split(".") for piece in pieces.split()) for region, pieces in shown(page).items()}


def sign_in(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
        browser.get("/sign-in/").raise_for_status()
        form = {"login": "producer", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post("/sign-in/", data=form).is_redirect
        return dict(browser.cookies)


def rows(site, query):
    with closing(sqlite3.connect(f"file:{site.folder}/data/sandbox/sumeboard.sqlite3?mode=ro", uri=True)) as database:
        return database.execute(query).fetchall()


def number(site, query):
    return rows(site, query)[0][0] or 0


def sample_for(site, seconds):
    samples, began = [], time.monotonic()
    while (elapsed := time.monotonic() - began) < seconds:
        queue_rows = number(site, "SELECT (SELECT count(*) FROM django_q_ormq) + (SELECT count(*) FROM django_q_task)")
        samples.append(Sample(elapsed, megabytes(site, "Pss_Anon"), queue_rows))
        if len(samples) % 3 == 1:
            print(f"{elapsed / 60:5.1f} min  {samples[-1].megabytes:4.0f} MB  {queue_rows} queue rows", flush=True)
        time.sleep(SAMPLE_SECONDS)
    return samples


def settle(site):
    """How many jobs are left without a cost, and files without a copy."""
    query = """SELECT (SELECT count(*) FROM jobs_job WHERE cost_micros IS NULL OR due_at IS NOT NULL)
                    + (SELECT count(*) FROM jobs_asset WHERE copy_due_at IS NOT NULL)"""
    deadline = time.monotonic() + SETTLING_SECONDS
    while (left := number(site, query)) and time.monotonic() < deadline:
        time.sleep(1)
    return left


def judge_growth(samples):
    quarter = len(samples) // 4
    early, late = samples[quarter : 2 * quarter], samples[-quarter:]
    before, after = (statistics.median(sample.megabytes for sample in part) for part in (early, late))
    yield after <= before * (1 + MOST_MEMORY_GROWTH), f"Memory, second and last quarter: {before:.0f}, {after:.0f} MB"
    before, after = (statistics.median(sample.queue_rows for sample in part) for part in (early, late))
    yield after <= before + MOST_QUEUE_GROWTH, f"Queue rows, second and last quarter: {before:.0f}, {after:.0f}"


def judge_log(site):
    log = site.output()
    for words in ("database is locked", "Traceback", "Starting another"):
        yield words not in log, f'"{words}" in the log: {log.count(words)}'


def judge_money(site):
    charged = charges(site)
    booked = number(site, "SELECT sum(micros) FROM jobs_ledgerentry")
    captured = sum(charge["captured_cents"] for charge in charged) * 10_000
    yield booked == captured > 0, f"Ledger ${booked / 1e6:.2f}, sandbox ${captured / 1e6:.2f}"
    repeats = len(charged) - len({charge["prompt"] for charge in charged})
    yield not repeats, f"Charged twice: {repeats} of {len(charged)}"
    copied = rows(
        site, "SELECT sume_job_id FROM jobs_job j JOIN jobs_asset ON job_id = j.id WHERE role = 'output' AND file != ''"
    )
    lost = [charge for charge in charged if charge["captured_cents"] and (charge["id"],) not in copied]
    yield not lost, f"Paid results with no copy: {len(lost)}"


def soak(site, minutes):
    site.create_administrator("producer")
    with api(site, site.token("producer")) as client:
        studio = Studio(site, client)
        studio.open()
        samples = sample_for(site, minutes * 60)
        studio.close()
    left = settle(site)
    statuses = dict(rows(site, "SELECT status, count(*) FROM jobs_job GROUP BY status"))
    print(", ".join(f"{count} {name}" for name, count in (statuses | studio.done).items()))
    yield not left, f"Jobs and files left unfinished: {left}"
    yield not studio.failures, f"Failed requests: {dict(studio.failures) or 0}"
    yield from judge_growth(samples)
    yield from judge_log(site)
    yield from judge_money(site)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--hosted-wait", action="store_true", help="also wait through the sandbox's jobs_wait")
    options = parser.parse_args()
    if not options.minutes >= 1:
        parser.error("--minutes must be 1 or more")
    folder = tempfile.mkdtemp(prefix="sumeboard-soak-")
    # Without a key, any address stands for the sandbox's own.
    with Site(folder, {"SUME_MCP_URL": "http://127.0.0.1/mcp"} if options.hosted_wait else {}) as site:
        findings = list(soak(site, options.minutes))
    for passed, text in findings:
        print("ok  " if passed else "FAIL", text)
    if not all(passed for passed, _ in findings):
        sys.exit(f"The log and the data are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
