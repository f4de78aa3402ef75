"""Holds 500 waits open on a real `sumeboard up`, through the JSON API and through MCP. Linux only.

    python -m tests.benchmarks.waits

Set TEST_DATABASE_URL to an empty database to measure PostgreSQL. A pause on sending holds the jobs back, and they end
by being canceled: first some one at a time, each replaced by a new wait, and then all at the same instant.
"""

import argparse
import asyncio
import json
import logging
import os
import random
import sys
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median, quantiles

import django
import httpx

from tests.benchmarks.processes import megabytes, processes_of
from tests.site import Site

MOST_ADDED_MB, MOST_MS = 75, 250
SINGLE_ENDS = 40
PAGE_LOADS = 15
VERSION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": VERSION, "io.modelcontextprotocol/clientCapabilities": {}}


def by_api(job):
    return "/api/v1/jobs/wait", {}, {"ids": [job], "timeout_seconds": 55}


def by_mcp_2025(job):
    params = {"name": "jobs_wait", "arguments": {"job_id": job, "timeout_seconds": 55}}
    return "/mcp", {}, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def by_mcp(job):
    path, _, body = by_mcp_2025(job)
    body["params"]["_meta"] = META
    return path, {"MCP-Protocol-Version": VERSION, "Mcp-Method": "tools/call", "Mcp-Name": "jobs_wait"}, body


WAYS = {"api": by_api, "mcp": by_mcp, "mcp-2025": by_mcp_2025}


class Studio:
    """The site's database, used from this process."""

    def __init__(self, site):
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="sumeboard.settings", DJANGO_ALLOW_ASYNC_UNSAFE="1")
        os.environ.update(SUMEBOARD_ENV_FILE=os.devnull, SUME_API_KEY="")
        django.setup()
        logging.disable(logging.INFO)
        from django.test import Client
        from django.utils import timezone

        from jobs.models import Workspace
        from sumeboard.accounts.actions.tokens import issue_token
        from sumeboard.accounts.actor import Actor
        from sumeboard.accounts.models import User

        self.site, self.actor = site, Actor(User.objects.create_superuser(f"producer-{uuid.uuid4().hex[:6]}"))
        self.secret = issue_token(self.actor, self.actor.user, "Benchmark")[1]
        Workspace.row().update(paused_at=timezone.now(), pause_code="insufficient_balance")
        browser = Client()
        browser.force_login(self.actor.user)
        self.pages = httpx.Client(cookies={"sessionid": browser.cookies["sessionid"].value}, trust_env=False)

    def make_jobs(self, count):
        from jobs.actions.create import create_jobs
        from jobs.actions.quote import Order

        orders = [Order("doodle-flash", {"prompt": "a kite"})] * count
        return [str(job) for job in create_jobs(self.actor, orders, key=uuid.uuid4().hex, as_batch=True).jobs]

    def end(self, jobs):
        """The moment of the commit."""
        from django.db import transaction

        from jobs.actions.cancel import cancel_unsent
        from jobs.models import Job

        with transaction.atomic():
            cancel_unsent(self.actor, Job.objects.filter(uuid__in=jobs))
            committing = time.perf_counter()
        return committing

    def page_ms(self):
        loads = [self.pages.get(self.site.url, timeout=60).raise_for_status() for _ in range(PAGE_LOADS)]
        return median(load.elapsed.total_seconds() for load in loads) * 1000

    def connections(self):
        from django.db import connection

        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()")
                return cursor.fetchone()[0]
        files = [file.resolve() for pid in processes_of(self.site) for file in Path(f"/proc/{pid}/fd").iterdir()]
        return sum(file.name == "sumeboard.sqlite3-wal" for file in files)

    async def wait(self, way, job):
        """When the answer arrived. A bare socket, because 500 of any client's would be most of what is measured."""
        path, headers, body = way(job)
        content = json.dumps(body)
        headers |= {"Host": "localhost", "Authorization": f"Bearer {self.secret}", "Content-Length": len(content)}
        headers |= {"Content-Type": "application/json", "Accept": "application/json", "Connection": "close"}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        reader, writer = await asyncio.open_connection("127.0.0.1", self.site.port)
        writer.write(f"POST {path} HTTP/1.1\r\n{head}\r\n{content}".encode())
        answer = await reader.read()
        writer.close()
        if b'"timed_out":true' in answer:
            return await self.wait(way, job)
        assert b'"status":"canceled"' in answer, (answer, self.site.output()[-2000:])
        return time.perf_counter()

    async def settle(self, way):
        """Returns once the server has taken in every wait sent before now."""
        await asyncio.sleep(0.2)
        await self.wait(way, self.ended_job)


async def measure(studio, way, count):
    studio.ended_job, *jobs = studio.make_jobs(1 + count + SINGLE_ENDS)
    studio.end([studio.ended_job])
    studio.page_ms()
    unused = megabytes(studio.site)
    await studio.settle(way)
    page, used = studio.page_ms(), megabytes(studio.site)
    memory, connections = megabytes(studio.site, "Pss_Anon"), studio.connections()

    waits = {job: asyncio.create_task(studio.wait(way, job)) for job in jobs[:count]}
    await studio.settle(way)
    busy_page = studio.page_ms()
    added, busy_connections = megabytes(studio.site, "Pss_Anon") - memory, studio.connections()

    singles = []
    for job, successor in zip(jobs, jobs[count:], strict=False):
        ended = studio.end([job])
        singles.append((await waits.pop(job) - ended) * 1000)
        waits[successor] = asyncio.create_task(studio.wait(way, successor))
        await asyncio.sleep(random.uniform(0, 0.1))  # Or each end would fall just after a look.
    await studio.settle(way)
    ended = studio.end(list(waits))
    together = [(answered - ended) * 1000 for answered in await asyncio.gather(*waits.values())]

    p95 = quantiles(singles, n=20)[-1]
    print(f"  memory          {unused:.0f} MB idle, {used:.0f} after one call, {added:+.0f} with {count} waits")
    print(f"  connections     {connections} before, {busy_connections} with the waits")
    print(f"  the board       {page:.0f} ms before, {busy_page:.0f} with the waits (medians)")
    print(f"  one job ends    answered in {median(singles):.0f} ms, p95 {p95:.0f}, at most {max(singles):.0f}")
    print(f"  all end at once answered in {median(together):.0f} ms, at most {max(together):.0f}", flush=True)
    return added < MOST_ADDED_MB and p95 < MOST_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--waits", type=int, default=500)
    parser.add_argument("--only", choices=WAYS)
    options = parser.parse_args()
    met, studio = [], None
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, {"DATABASE_URL": os.environ.get("TEST_DATABASE_URL", "")})
        for name in [options.only] if options.only else WAYS:
            print(name, flush=True)
            with site:  # Started afresh, so that no way reuses memory that another has freed.
                studio = studio or Studio(site)
                met.append(asyncio.run(measure(studio, WAYS[name], options.waits)))
    sys.exit(None if all(met) else f"Over {MOST_ADDED_MB} MB or {MOST_MS} ms.")


if __name__ == "__main__":
    main()
