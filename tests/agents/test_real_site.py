"""The official client against one real `sumeboard up`, over HTTP in both protocol eras and over stdio."""

import json
import signal
import subprocess
import uuid
from collections import Counter

import httpx
import pytest
from anyio import to_thread

from tests.agents.agent import error_in, over_http, over_stdio, scene
from tests.ops.helpers import charges, refusal
from tests.site import COMMAND, Site, until

PEOPLE = """
import json
from jobs.actions.quote import Order, quote
from jobs.models import Budget
from sumeboard.accounts.actions.tokens import issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role, User

secrets = {}
for name, project in [("designer", "General"), ("editor", "Autumn"), ("http", "General"), ("stdio", "General")]:
    user = User.objects.create_user(name)
    Membership.objects.create(user=user, project=Project.objects.get_or_create(name=project)[0], role=Role.CREATOR)
    token, secrets[name] = issue_token(Actor(user), user, "Agent")
    if name in ("http", "stdio"):
        [one] = quote(Actor(user), [Order("aurora-2", {"prompt": "a kite"})])
        Budget.objects.create(token=token, period="total", micros=one.reserved_micros)
print(json.dumps(secrets))
"""
INTERRUPTED = {"http_status": 503, "retryable": True, "next_action": "poll_status"}
HANDSHAKE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("agents")) as site:
        site.tokens = json.loads(site.manage("shell", "--no-imports", "-c", PEOPLE))
        switch(site, running_limit=30, render_seconds=0, capture_seconds=0, poll_hint=1, small_media=True)
        yield site


@pytest.fixture(scope="module")
def agents(site):
    token = site.tokens["designer"]
    with (
        over_http(site.url, token) as new,
        over_http(site.url, token, mode="legacy") as old,
        over_stdio(site, token) as stdio,
    ):
        yield {"http": new, "http-2025": old, "stdio": stdio}


@pytest.fixture(params=["http", "http-2025", "stdio"])
def agent(request, agents):
    return agents[request.param]


def switch(site, **switches):
    httpx.post(f"{site.sandbox_url}/sandbox/switches", json=switches, trust_env=False).raise_for_status()


def unique(prompt):
    return f"{prompt} {uuid.uuid4().hex}"


def assert_charged_once(site, *prompts):
    def counts():
        made = Counter(charge["prompt"] for charge in charges(site))
        return [made[prompt] for prompt in prompts]

    until(lambda: all(counts()), "Sume to have the jobs")
    assert counts() == [1] * len(prompts)


def assert_interrupted(error, code):
    assert error.items() >= {"code": code, **INTERRUPTED}.items()
    assert "Wait again, and do not submit a replacement" in error["message"]


def let_waits_open(agent, job):
    """A call made after another's has been answered, so that one has begun."""
    assert agent.call("jobs_wait", job_id=job, timeout_seconds=0.3)["timed_out"]


def request(method, params, **identity):
    return {"jsonrpc": "2.0", **identity, "method": method, "params": params}


def wait_request(job):
    return request("tools/call", {"name": "jobs_wait", "arguments": {"job_id": job}}, id="the wait")


def error_in_response(response):
    assert response["result"]["isError"]
    return json.loads(response["result"]["content"][0]["text"])["error"]


def test_the_fast_scene_comes_back_first_with_a_link_and_a_preview(site, agent):
    prompts = [unique("a harbour #slow"), unique("a kite")]
    run = agent.call("generate_scenes", run_key=unique("run"), scenes=[scene(prompt) for prompt in prompts])
    slow, fast = (job["id"] for job in run["jobs"])

    first = agent.call("jobs_wait", job_ids=[slow, fast], wait_for="any")
    assert (first["timed_out"], first["remaining"], first["jobs"][1]["status"]) == (False, [slow], "completed")
    rest = agent.call("jobs_wait", job_ids=[slow, fast], timeout_seconds=0)
    assert (rest["timed_out"], rest["remaining"]) == (True, [slow])

    result = agent.start("jobs_result", job_id=fast).result()
    job = result.structured_content
    assert [block.type for block in result.content] == ["text", "image"]
    assert job["cost_usd"] == job["quote_usd"]
    assert len(httpx.get(job["files"][0]["url"], trust_env=False).content) == job["files"][0]["size_bytes"]
    assert_charged_once(site, *prompts)


def test_a_repeated_generate_is_one_job_over_any_transport(site, agents):
    prompt = unique("a paper boat")
    call = {**scene(prompt), "idempotency_key": prompt, "max_usd": 0.25}
    calls = [agent.start("generate", **call) for agent in [*agents.values()] * 2]
    answers = [call.result().structured_content for call in calls]
    assert len({answer["id"] for answer in answers}) == 1
    assert [answer["repeated"] for answer in answers].count(False) == 1
    agents["http"].call("jobs_wait", job_id=answers[0]["id"])
    assert_charged_once(site, prompt)


@pytest.mark.parametrize(("transport", "count"), [("http", 2), ("stdio", 3)])
def test_scenes_cut_short_are_finished_by_the_same_call(site, agents, transport, count):
    agent, prompts = agents[transport], [unique("dawn"), unique("noon")]
    call = {"run_key": unique("run"), "scenes": [scene(prompts[0]), scene(prompts[1], num_images=count)]}
    agent.call("quote", **call["scenes"][0])  # So only the second scene needs Sume, which is about to be slow.
    switch(site, latency=5)
    try:
        cut = agent.call("generate_scenes", **call, timeout_seconds=5)
    finally:
        switch(site, latency=0)
    assert (cut["timed_out"], [one["outcome"] for one in cut["calls"]]) == (True, ["created", "not_reached"])

    whole = agent.call("generate_scenes", **call)
    assert (whole["complete"], [one["outcome"] for one in whole["calls"]]) == (True, ["existing", "created"])
    assert whole["jobs"][0]["id"] == cut["jobs"][0]["id"]
    assert not agent.call("jobs_wait", job_ids=[job["id"] for job in whole["jobs"]])["timed_out"]
    assert_charged_once(site, *prompts)


def test_a_wait_that_the_client_cancels_leaves_its_job_alone(site, agent):
    prompt = unique("a glacier #slow")
    job = agent.generate(prompt)
    waiting = agent.start("jobs_wait", job_id=job)
    let_waits_open(agent, job)
    assert waiting.cancel()
    assert_charged_once(site, prompt)
    assert agent.call("jobs_wait", job_id=job, timeout_seconds=0.3)["remaining"] == [job]


def test_a_canceled_wait_says_so_where_the_transport_can_still_answer(site, agents):
    agent = agents["http"]
    job = agent.generate(unique("a glacier #slow"))
    headers = {"Authorization": f"Bearer {site.tokens['designer']}", "Accept": "application/json"}

    def post(message):
        return httpx.post(f"{site.url}/mcp", json=message, headers=headers, timeout=70, trust_env=False)

    waiting = agent.portal.start_task_soon(to_thread.run_sync, post, wait_request(job))
    cancel = request("notifications/cancelled", {"requestId": "the wait"})
    until(lambda: post(cancel).status_code == 202 and waiting.done(), "the wait to be canceled")
    assert_interrupted(error_in_response(waiting.result().json()), "wait_canceled")
    assert agent.call("jobs_wait", job_id=job, timeout_seconds=0)["remaining"] == [job]


def test_a_shutdown_interrupts_waits_and_their_job_comes_home_after_it(site, agents):
    prompt, token = unique("a lighthouse"), site.tokens["designer"]
    switch(site, running_limit=0)
    job = agents["http"].generate(prompt)
    assert_charged_once(site, prompt)

    def wait_by_api():
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.post(
            f"{site.url}/api/v1/jobs/wait", json={"ids": [job]}, headers=headers, timeout=70, trust_env=False
        )

    by_api = agents["http"].portal.start_task_soon(to_thread.run_sync, wait_by_api)
    by_mcp = [agents[transport].start("jobs_wait", job_id=job) for transport in ("http", "http-2025")]
    let_waits_open(agents["http"], job)
    site.stop()
    try:
        for waiting in by_mcp:
            assert_interrupted(error_in(waiting.result()), "wait_deadline_exceeded")
        assert (by_api.result().status_code, by_api.result().json()["error"]["code"]) == (503, "wait_deadline_exceeded")
        assert "workers are not running" in agents["stdio"].call("jobs_result", job_id=job)["note"]
        assert "Traceback" not in site.output()
    finally:
        site.start()
        switch(site, running_limit=30)
    for agent in agents.values():
        assert agent.call("jobs_wait", job_id=job)["jobs"][0]["status"] == "completed"
    assert_charged_once(site, prompt)


def test_stopping_the_stdio_server_interrupts_its_waits(site, agents):
    job = agents["http"].generate(unique("a glacier #slow"))
    env = site.env | {"SUMEBOARD_TOKEN": site.tokens["designer"]}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, "mcp"], env=env, cwd=site.folder, **pipes) as server:

        def ask(*messages):
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        ask(request("initialize", HANDSHAKE, id=1))
        assert ask(request("notifications/initialized", {}), wait_request(job), request("ping", {}, id=2))["id"] == 2
        server.terminate()
        assert_interrupted(error_in_response(json.loads(server.stdout.readline())), "wait_deadline_exceeded")
        assert server.wait() == -signal.SIGTERM


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_a_capped_token_stops_at_its_cap_and_sees_no_other_project(site, transport):
    with over_http(site.url, site.tokens["editor"]) as editor:
        foreign = editor.generate(unique("a secret launch"))
    token, prompts = site.tokens[transport], [unique("within"), unique("over")]
    with over_http(site.url, token) if transport == "http" else over_stdio(site, token) as agent:
        run = agent.call("generate_scenes", run_key="capped", scenes=[scene(prompt) for prompt in prompts])
        assert [call["outcome"] for call in run["calls"]] == ["created", "refused"]
        assert run["calls"][1]["error"]["code"] == "budget_exceeded"
        assert agent.refusal("generate", **scene(prompts[1]), idempotency_key="again")["code"] == "budget_exceeded"
        agent.call("jobs_wait", job_id=run["jobs"][0]["id"])

        for tool in ("jobs_wait", "jobs_result", "jobs_cancel"):
            assert agent.refusal(tool, job_id=foreign)["code"] == "not_found"
        assert agent.call("jobs_search", q="secret launch")["jobs"] == []
    assert [charge["prompt"] for charge in charges(site) if charge["prompt"] in prompts] == prompts[:1]


def test_the_command_says_how_to_get_a_token(site):
    assert "Set SUMEBOARD_TOKEN to a working token" in refusal(site.run("mcp"))
