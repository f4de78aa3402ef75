import subprocess
import sys
from functools import partial

import httpx
import httpx2
import pytest
from django.core.exceptions import ImproperlyConfigured

from jobs import upstream
from jobs.engine.hosted_wait import AFTER_REFUSAL_SECONDS, SHORTEST_WAIT_SECONDS, Waiter
from jobs.models import Job, Workspace
from jobs.sume import hosted_wait
from jobs.sume.hosted_wait import HostedWait
from sumeboard.environment import Environment
from sumeboard.ops import doctor
from sumeboard.sandbox import API_KEY
from sumeboard.sandbox.routes import mcp
from tests.jobs.steps import assert_paid_once_and_collected, fresh, send

BOTH_ERRORS = ["wait_canceled", "wait_deadline_exceeded"]


@pytest.fixture(autouse=True)
def hosted(engine, sandbox, settings, monkeypatch):
    """No job list and a 30 s hint, so nothing else can bring a job home sooner."""

    def relay(request):
        answer = upstream.http().request(
            request.method, str(request.url), headers=request.headers.raw, content=request.content
        )
        return httpx2.Response(answer.status_code, headers=answer.headers.raw, content=answer.content)

    settings.SUME_MCP_URL = f"{settings.SUME_API_BASE_URL}/mcp"
    monkeypatch.setattr(hosted_wait, "HostedWait", partial(HostedWait, transport=httpx2.MockTransport(relay)))
    sandbox.switches.update({"list_allowed": False, "poll_hint": 30, "render_seconds": 4, "running_limit": 100})


@pytest.fixture
def job(make_job, sandbox):
    return send(make_job(), sandbox)


def claim(waiter, under_way=()):
    return list(waiter.claim(Workspace.load(), under_way))


def finding():
    return {finding.subject: finding for finding in doctor.examine()}["Hosted wait"]


def test_a_job_comes_home_at_once_through_both_errors(engine, sandbox, job):
    for error in BOTH_ERRORS:
        sandbox.inject("jobs_wait", error)
    engine.run(4)
    assert (sandbox.calls["jobs_wait"], sandbox.calls["status"]) == (4, 0)

    engine.run(2)

    assert_paid_once_and_collected(job, sandbox)
    assert (sandbox.calls["submit"], sandbox.calls["status"]) == (1, 1)


def test_it_is_off_and_mcp_is_not_imported_without_the_setting(engine, sandbox, settings, job):
    settings.SUME_MCP_URL = ""
    engine.run(6)
    assert fresh(job).status == "queued"
    assert sandbox.calls["mcp"] == 0

    probe = "import sys, django; django.setup(); import jobs.engine.workers; sys.exit('mcp' in sys.modules)"
    subprocess.run([sys.executable, "-c", probe], check=True)


@pytest.mark.parametrize("error", [*BOTH_ERRORS, "job_not_found", "html", "drop", "empty"])
def test_repeated_errors_slow_it_down_and_the_third_is_confirmed_over_rest(engine, sandbox, make_job, error):
    sandbox.switches.render_seconds = 600
    job = send(make_job(), sandbox)
    sandbox.inject("jobs_wait", error, times=100)
    engine.run(2)
    assert sandbox.calls["status"] == 0

    engine.run(12)

    assert (sandbox.calls["jobs_wait"], sandbox.calls["status"], sandbox.calls["submit"]) == (5, 1, 1)
    assert (fresh(job).status, job.delay_code) == ("processing", "")
    assert not Workspace.load().hosted_wait_refusal


def test_a_rate_limit_is_waited_out(engine, sandbox, job):
    sandbox.inject("jobs_wait", "rate_limited")
    engine.run(5)
    assert sandbox.calls["jobs_wait"] == 1
    engine.run(2)
    assert fresh(job).status == "completed"


def test_an_ending_is_only_a_cue_and_is_given_once(engine, sandbox, job):
    sandbox.inject("status", "html", times=100)
    engine.run(12)
    assert fresh(job).status == "queued"
    assert (sandbox.calls["jobs_wait"], sandbox.calls["status"]) == (5, 1)


def test_a_result_of_unknown_shape_has_its_jobs_read(engine, sandbox, job, monkeypatch):
    engine.clock.shift(4)
    as_result = mcp._tool_result
    monkeypatch.setattr(mcp, "_tool_result", lambda request, _: as_result(request, {"outcome": "done"}))
    engine.run(2)
    assert fresh(job).status == "completed"


def test_pending_jobs_share_as_few_waits_as_will_hold_them(engine, sandbox, make_job):
    for _ in range(41):
        send(make_job(), sandbox)
    waiter = Waiter()
    waits = claim(waiter)
    assert [len(wait.ids) for wait in waits] == [20, 20, 1]

    send(make_job(), sandbox)
    engine.clock.shift(SHORTEST_WAIT_SECONDS)
    assert claim(waiter, waits) == []
    assert [wait.stop.is_set() for wait in waits] == [False, False, True]

    engine.clock.shift(1)
    waits[2:] = claim(waiter, waits[:2])
    assert [id_ for wait in waits for id_ in wait.ids] == [job.sume_job_id for job in Job.objects.order_by("pk")]
    assert [wait.run() for wait in waits] == [set()] * 3


def refuse_the_route(sandbox, monkeypatch):
    sandbox.inject("mcp", "open_key_route_not_allowed", times=100)


def refuse_the_key(sandbox, monkeypatch):
    sandbox.inject("mcp", "api_key_not_accepted", times=100)


def refuse_the_call(sandbox, monkeypatch):
    sandbox.inject("jobs_wait", "invalid_request", times=100)


def take_no_batch(sandbox, monkeypatch):
    monkeypatch.delitem(mcp.JOBS_WAIT["inputSchema"]["properties"], "job_ids")


def rename_the_tool(sandbox, monkeypatch):
    monkeypatch.setitem(mcp.JOBS_WAIT, "name", "jobs_watch")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (refuse_the_route, "may not use this route"),
        (refuse_the_key, "does not take an API key"),
        (refuse_the_call, "not valid"),
        (take_no_batch, "takes no list"),
        (rename_the_tool, "not among the tools"),
    ],
)
def test_a_tool_that_cannot_be_used_is_reported_once_and_by_the_doctor(
    engine, sandbox, make_job, monkeypatch, caplog, spoil, reason
):
    spoil(sandbox, monkeypatch)
    for _ in range(2):
        job = send(make_job(), sandbox)
        engine.step()
        asked = sandbox.calls["mcp"]
        engine.finish()
        assert (fresh(job).status, sandbox.calls["mcp"]) == ("completed", asked)
        engine.clock.shift(AFTER_REFUSAL_SECONDS)

    [said] = [record.getMessage() for record in caplog.records if record.levelname != "INFO"]
    assert reason in said
    assert not Workspace.load().paused_at
    assert not (found := finding()).passed
    assert reason in found.text


def test_a_refusal_is_forgotten_once_a_wait_works(engine, sandbox, make_job):
    sandbox.switches.render_seconds = 2 * AFTER_REFUSAL_SECONDS
    send(make_job(), sandbox)
    sandbox.inject("jobs_wait", "insufficient_scope")
    engine.step()
    assert not finding().passed
    engine.clock.shift(AFTER_REFUSAL_SECONDS)
    engine.step()
    assert finding().passed


@pytest.mark.parametrize("url", ["http://sume.test/mcp", "http://localhost.sume.test/mcp", "ws://localhost/mcp"])
def test_the_key_goes_only_to_https_or_this_machine(monkeypatch, url):
    monkeypatch.setenv("SUME_MCP_URL", url)
    with pytest.raises(ImproperlyConfigured, match="SUME_MCP_URL"):
        Environment().mcp_url()


def test_an_echo_of_the_key_is_not_kept(engine, job, monkeypatch):
    echo = httpx.Response(401, json={"error": {"code": "unauthorized", "message": f"{API_KEY} is unknown."}})
    monkeypatch.setattr(upstream.http(), "request", lambda *_, **__: echo)
    engine.step()
    assert Workspace.load().hosted_wait_refusal == "[API key] is unknown."
