import time
from itertools import pairwise

import pytest
from django.conf import settings

from jobs import upstream, wording
from jobs.engine.workers import mark_slow_jobs
from jobs.models import Asset, Job, JobEvent, Workspace


@pytest.fixture
def requests(sandbox):
    """When each request reached Sume, and the request."""
    seen = []
    upstream.http().event_hooks["request"].append(lambda request: seen.append((time.time(), request)))
    return seen


def gaps(requests):
    """Seconds from the submit to the first read, and between reads."""
    times = [at for at, request in requests if "/jobs/" in request.url.path or "generate" in request.url.path]
    return [round(later - earlier) for earlier, later in pairwise(times)]


def explain(job):
    return wording.explanation(job, Workspace.load())


@pytest.mark.parametrize(
    ("hint", "expected"), [(2, [2, 2, 2]), (30, [30, 30]), (500, [60]), (0, [1, 1]), (None, [2, 4, 8, 15, 15])]
)
def test_reads_follow_the_hint_or_back_off(engine, sandbox, make_job, requests, hint, expected):
    sandbox.switches.poll_hint = hint
    make_job("#slow")
    engine.run(sum(expected) + 1)
    assert gaps(requests) == expected


@pytest.mark.parametrize("fault", ["job_not_found", "internal_error", "unauthorized", "html", "cut", "unknown_state"])
def test_failed_reads_back_off_and_say_nothing_about_the_job(engine, sandbox, make_job, requests, fault):
    for route in ("status", "job"):
        sandbox.inject(route, fault, times=2)
    job = make_job()
    engine.run(9)
    job.refresh_from_db()
    assert not job.terminal
    assert "unaffected" in explain(job)
    engine.finish(job)
    assert (job.status, job.outputs[0].archived, len(sandbox.charges())) == ("completed", True, 1)
    assert gaps(requests)[:4] in ([2, 2, 2, 4], [2, 2, 2, 2])  # the second when Sume sends Retry-After: 2


def test_a_rate_limited_read_rests_all_reads_for_as_long_as_asked(engine, sandbox, make_job, requests):
    sandbox.inject("status", "rate_limited")
    make_job("#slow")
    engine.run(3)
    make_job("#slow")
    engine.run(4)
    assert (sandbox.calls["status"], sandbox.calls["job"], sandbox.calls["list"]) == (1, 0, 0)
    engine.run(1)
    assert sandbox.calls["status"] + sandbox.calls["job"] == 3


def test_a_spent_read_budget_is_not_overdrawn(engine, sandbox, make_job, clock):
    clock.shift(61 - time.time() % 60)
    sandbox.switches.reads_per_minute = 3
    job = make_job("#slow")
    engine.run(56, every=2)
    assert sandbox.calls["status"] + sandbox.calls["job"] == 3
    job.refresh_from_db()
    assert job.delay_code == ""


@pytest.mark.parametrize(
    ("prompt", "files", "words"), [("#empty", 0, "no files"), ("#short", 2, "only 2 of the 3 files asked for")]
)
def test_a_shortfall_shows_with_its_true_cost(engine, sandbox, make_job, prompt, files, words):
    job = make_job(prompt, num_images=3)
    engine.finish(job)
    [charge] = sandbox.charges()
    assert (job.status, len(job.outputs), job.cost_micros) == ("completed", files, charge.captured_cents * 10_000)
    assert explain(job) == f"Sume returned {words}. It charged $0.{charge.captured_cents:02}."


def test_a_slow_job_is_marked_and_still_collected(engine, sandbox, make_job, clock):
    sandbox.switches.render_seconds = 7200
    job = make_job()
    engine.run(3600, every=600)
    mark_slow_jobs()
    job.refresh_from_db()
    assert wording.state(job) == "Rendering, slowly"
    clock.shift(3600)
    engine.finish(job)
    assert (wording.state(job), job.outputs[0].archived) == ("Done", True)


def test_a_late_cost_is_waited_for_and_then_nothing_is_polled(engine, sandbox, make_job):
    sandbox.switches.capture_seconds = 20
    job = make_job()
    engine.run(10)
    job.refresh_from_db()
    assert (job.status, job.cost_micros, job.outputs[0].archived) == ("completed", None, True)
    engine.finish(job)
    assert (job.cost_micros, job.cost_is_estimate) == (sandbox.charges()[0].captured_cents * 10_000, False)
    calls = sandbox.calls.total()
    engine.run(7200, every=1800)
    assert sandbox.calls.total() == calls


def test_a_cost_that_never_comes_is_booked_and_flagged_after_a_day(engine, sandbox, make_job):
    sandbox.switches.capture_seconds = 10**6
    job = make_job()
    engine.run(30 * 3600, every=5 * 3600 + 1)
    engine.step()
    job.refresh_from_db()
    assert (job.cost_micros, job.cost_is_estimate, job.due_at) == (job.reserved_micros, True, None)


@pytest.mark.parametrize("posters", [True, False])
def test_a_late_poster_becomes_the_thumbnail_and_not_an_output(engine, sandbox, make_job, posters):
    sandbox.switches.posters, sandbox.switches.render_seconds = posters, 1.5
    job = make_job(model="flipbook-mini")
    engine.run(3)
    assert [asset.role for asset in Asset.objects.all()] == [Asset.Role.OUTPUT]
    engine.finish(job)
    [clip] = job.outputs
    assert (clip.is_video, clip.archived, bool(clip.thumbnail)) == (True, True, posters)


def test_the_key_goes_only_to_the_api(engine, sandbox, make_job, requests, caplog):
    caplog.set_level("DEBUG")
    sandbox.inject("submit", "drop", after=True)
    engine.finish(make_job())
    key = settings.SUME_API_KEY
    downloads = [request for _, request in requests if not request.url.path.startswith("/v1/")]
    assert len(downloads) == 1
    assert key not in f"{downloads[0].url} {downloads[0].headers.raw} {caplog.text}"
    assert key not in str([list(model.objects.values()) for model in (Job, JobEvent, Asset, Workspace)])
