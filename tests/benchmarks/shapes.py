"""Reads and lag for workloads of several shapes: the engine beside a client that polls as Sume's Python SDK does.

    uv run python -m tests.benchmarks.shapes [SHAPE ...]

Both run against the sandbox on a simulated clock, on which only renders, latency and pauses take time. The figures
therefore compare policies and repeat exactly, and leave out the processor's time and the start of a slice.
"""

import argparse
import heapq
import io
import itertools
import os
import random
import statistics
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from datetime import UTC, datetime
from unittest import mock

import django
import httpx
import time_machine

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

import logging  # noqa: E402

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402

from jobs import upstream  # noqa: E402
from jobs.actions.create import create_jobs  # noqa: E402
from jobs.actions.quote import Order  # noqa: E402
from jobs.engine import slices, workers  # noqa: E402
from jobs.models import Job  # noqa: E402
from sumeboard.accounts.actor import Actor  # noqa: E402
from sumeboard.accounts.models import Project, User  # noqa: E402
from sumeboard.sandbox import API_KEY, Sandbox  # noqa: E402

START = datetime(2027, 1, 1, tzinfo=UTC)
READS = ("status", "job", "result", "events", "list")
SDK_PAUSE_SECONDS = 2
MODELS = {"image": "aurora-2", "video": "daydream-3"}


@dataclass(frozen=True)
class Shape:
    jobs: int
    running: int = 10
    queued: int = 50
    render_seconds: tuple[float, float] = (4, 10)
    latency: float = 0.02
    submit_latency: float = 1
    kind: str = "image"
    list_allowed: bool = True


SHAPES = {
    "batch": Shape(120, running=20, queued=100),
    "one-job": Shape(1),
    "one-video": Shape(1, render_seconds=(180, 420), kind="video"),
    "two-videos": Shape(2, render_seconds=(170, 180), kind="video", latency=0.2),
    "1000-jobs": Shape(1000, running=20, queued=100),
    "smallest-plan": Shape(30, running=2, queued=10),
    "largest-plan": Shape(400, running=40, queued=200),
    "long-renders": Shape(20, render_seconds=(180, 420), kind="video"),
    "200ms-latency": Shape(120, running=20, queued=100, latency=0.2),
    "no-job-list": Shape(60, list_allowed=False),
}


@dataclass(frozen=True)
class Figures:
    median_lag: float
    p95_lag: float
    reads_per_job: float
    seconds: float


class World:
    """A sandbox of one shape, and a clock shared by generators that yield how long they sleep."""

    def __init__(self, shape, clock):
        self.shape, self.clock = shape, clock
        self.sandbox = Sandbox()
        limits = {"running_limit": shape.running, "queued_limit": shape.queued, "list_allowed": shape.list_allowed}
        self.sandbox.switches.update(limits)
        self.random = random.Random(7)
        self.sandbox.on_accept = self.choose_render_time
        self.choose_render_time()
        self.http = httpx.Client(transport=self.sandbox.transport(), event_hooks={"response": [self.observe]})
        self.sleepers, self.order = [], itertools.count()
        self.fetched_at = {}
        self.on_the_wire = 0

    def choose_render_time(self, _=None):
        self.sandbox.switches.render_seconds = self.random.uniform(*self.shape.render_seconds)

    def observe(self, response):
        path = response.request.url.path
        self.on_the_wire += self.shape.latency + (self.shape.submit_latency if path.endswith("/generate") else 0)
        if not path.startswith("/v1/"):
            self.fetched_at.setdefault(path, time.time())

    def errand(self, perform):
        """Its requests reach the sandbox after half the latency, and return after the rest of theirs."""
        yield self.shape.latency / 2
        self.on_the_wire = 0
        outcome = perform()
        yield max(self.on_the_wire - self.shape.latency / 2, 0)
        return outcome

    def start(self, process, after=0):
        heapq.heappush(self.sleepers, (time.time() + after, next(self.order), process))

    def play(self):
        while self.sleepers:
            moment, _, process = heapq.heappop(self.sleepers)
            self.clock.move_to(moment)
            if (seconds := next(process, None)) is not None:
                self.start(process, seconds)

    def figures(self):
        reads, charges = sum(self.sandbox.calls[route] for route in READS), self.sandbox.charges()
        assert [charge.status for charge in charges] == ["completed"] * self.shape.jobs
        fetched = [self.fetched_at[httpx.URL(output_of(self.api("GET", f"/jobs/{c.id}")["job"])).path] for c in charges]
        lags = sorted(moment - charge.ended_at for moment, charge in zip(fetched, charges, strict=True))
        seconds = max(fetched) - charges[0].created_at
        return Figures(statistics.median(lags), lags[int(len(lags) * 0.95)], reads / len(charges), seconds)

    def api(self, method, path, **options):
        url, headers = f"{settings.SUME_API_BASE_URL}/v1{path}", {"x-api-key": API_KEY}
        return self.http.request(method, url, headers=headers, **options).raise_for_status().json()["data"]


def output_of(job):
    return job["result"]["artifacts"][0]["url"]


def prompts(shape):
    return [f"a kite, take {number}" for number in range(shape.jobs)]


def like_the_sdk(world):
    """A thread for each job that the plan accepts. It reads the status at once and every 2 s, and then the result."""
    shape, backlog = world.shape, prompts(world.shape)

    def call(method, path, **options):
        return world.errand(lambda: world.api(method, path, **options))

    def thread():
        while backlog:
            body = {"model": MODELS[shape.kind], "prompt": backlog.pop()}
            job_id = (yield from call("POST", f"/{shape.kind}-router/generate", json=body))["request_id"]
            while not (yield from call("GET", f"/jobs/{job_id}/status"))["terminal"]:
                yield SDK_PAUSE_SECONDS
            url = output_of((yield from call("GET", f"/jobs/{job_id}/result")))
            yield from world.errand(lambda url=url: world.http.get(url).raise_for_status())

    for _ in range(shape.running + shape.queued):
        world.start(thread())
    world.play()


def through_sumeboard(world):
    """From a new database, so the engine has yet to learn the plan and how long things take."""
    call_command("flush", interactive=False, verbosity=0)
    Project.objects.get_or_create(name="General")
    with mock.patch.object(upstream, "http", return_value=world.http):
        workers.refresh_catalogue()
        orders = [Order(MODELS[world.shape.kind], {"prompt": prompt}) for prompt in prompts(world.shape)]
        create_jobs(Actor(User.objects.create_superuser("producer")), orders, key="shape", as_batch=len(orders) > 1)
        for make_work in workers.WORK.values():
            world.start(slices_of(make_work, world))
        world.play()
    assert not Job.objects.filter(cost_micros=None).exists()


def slices_of(make_work, world):
    """Each slice starts with no memory of the last, and does not know of the calls which that is finishing."""

    def finish(call, under_way):
        call.record((yield from world.errand(call.perform)))
        under_way.remove(call)

    while any(work().is_pending() for work in workers.WORK.values()):
        work, under_way = make_work(), []
        hand_over_at = time.time() + min(work.taking_seconds, workers.JobWork.taking_seconds)
        while time.time() < hand_over_at:
            for call in list(work.claim(list(under_way))):
                under_way.append(call)
                world.start(finish(call, under_way))
            yield slices.TICK_SECONDS


def measure(shape, client):
    with time_machine.travel(START, tick=False) as clock:
        world = World(shape, clock)
        client(world)
        return world.figures()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    names = parser.parse_args().shapes or list(SHAPES)
    if unknown := set(names) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    logging.disable(logging.INFO)
    database = connection.settings_dict["NAME"]
    with redirect_stdout(io.StringIO()):
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    print("| Sumeboard / SDK | Jobs | Median lag, s | p95 lag, s | Reads per job | Total, s |\n" + "|---" * 6 + "|")
    lost = []
    for name in names:
        ours, theirs = (measure(SHAPES[name], client) for client in (through_sumeboard, like_the_sdk))
        cells = [f"{figure:.2f} / {getattr(theirs, field):.2f}" for field, figure in vars(ours).items()]
        print(f"| {name} | {SHAPES[name].jobs} | {' | '.join(cells)} |", flush=True)
        if ours.reads_per_job > theirs.reads_per_job + 1:  # One more may settle the cost.
            lost.append(name)
    connection.creation.destroy_test_db(database, verbosity=0)
    if lost:
        sys.exit(f"More reads than the SDK in: {', '.join(lost)}")


if __name__ == "__main__":
    main()
