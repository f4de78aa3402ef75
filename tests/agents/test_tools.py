import base64
import io
import json

import pytest
from PIL import Image

from jobs.actions import wait
from jobs.actions.cancel import cancel
from jobs.models import Job
from sumeboard.accounts.actions.tokens import revoke_token
from sumeboard.accounts.models import Membership, Project, Role
from sumeboard.agents.tools import generating
from tests.agents.agent import error_in, scene
from tests.site import until

PAID = {**scene("a kite"), "idempotency_key": "kite"}


def test_the_tools_that_spend_say_so(agent):
    tools = {tool.name: tool for tool in agent.portal.call(agent.client.list_tools).tools}
    spending = {"generate", "generate_scenes"}
    reading = {"models_list", "quote", "jobs_wait", "jobs_result", "jobs_search"}
    assert tools.keys() == spending | reading | {"jobs_cancel"}
    for name, tool in tools.items():
        assert tool.description.startswith("SPENDS MONEY." if name in spending else "Free.")
        assert tool.annotations.title.endswith("(spends money)" if name in spending else "(free)")
        assert tool.annotations.read_only_hint is (name in reading)
    assert "idempotency_key" in tools["generate"].input_schema["required"]


def test_models_are_brief_until_one_is_named(agent, project, sandbox):
    offer = agent.call("models_list", kind="video")
    assert {(model["kind"], model["input_schema"]) for model in offer["models"]} == {("video", None)}
    assert offer["projects"] == [{"id": project.pk, "name": "General"}]

    [model] = agent.call("models_list", model="aurora-2")["models"]
    schema = model["input_schema"]
    assert schema["required"] == ["prompt"]
    most = schema["properties"]["num_images"]["maximum"]
    one, many = (agent.call("quote", **scene("a kite", num_images=count))["quote_usd"] for count in (1, most))
    assert float(many) > float(one) > 0
    assert list(agent.refusal("quote", **scene("a kite", num_images=most + 1))["fields"]) == ["num_images"]
    assert not Job.objects.exists()


def test_bad_arguments_are_named_and_store_nothing(agent):
    job = "00000000-0000-4000-8000-000000000000"
    for tool, arguments, field in [
        ("generate", scene("a kite"), "idempotency_key"),
        ("generate", PAID | {"max_spend_usd": 0}, "max_spend_usd"),
        ("generate", PAID | {"max_usd": "NaN"}, "max_usd"),
        ("generate", PAID | {"model": "no\x00such"}, "model"),
        ("generate", PAID | {"project": 2**70}, "project"),
        ("generate", PAID | scene("a kite", webhook_url="x"), "webhook_url"),
        ("generate_scenes", {"run_key": "k", "scenes": [scene("a") | {"max_usd": 0}]}, "scenes.0.max_usd"),
        ("generate_scenes", {"run_key": "k", "scenes": [scene("a")], "timeout_seconds": 4}, "timeout_seconds"),
        ("jobs_wait", {}, "job_ids"),
        ("jobs_wait", {"job_ids": [job] * 21}, "job_ids"),
        ("jobs_wait", {"job_id": job, "timeout_seconds": 56}, "timeout_seconds"),
        ("jobs_result", {"job_id": "first"}, "job_id"),
        ("jobs_search", {"q": "a\x00"}, "q"),
        ("jobs_search", {"until": "9999-12-31"}, "until"),
        ("generate_image", {}, "name"),
    ]:
        error = agent.refusal(tool, **arguments)
        assert (error["http_status"], error["retryable"], list(error["fields"])) == (422, False, [field])
    assert not Job.objects.exists()


def test_a_limit_and_a_used_key_refuse_a_job(agent, engine, sandbox):
    assert agent.refusal("generate", **PAID, max_usd=0.001)["code"] == "price_over_limit"
    agent.call("generate", **PAID, max_usd=agent.call("quote", **scene("a kite"))["quote_usd"])
    assert agent.refusal("generate", **PAID | scene("a boat"))["code"] == "idempotency_conflict"
    engine.finish()
    assert len(sandbox.charges()) == 1


def test_a_fault_tells_the_agent_to_keep_its_key_and_nothing_else(agent, monkeypatch, caplog):
    monkeypatch.setattr(generating, "create_jobs", lambda *args, **kwargs: {}["private detail"])
    error = agent.refusal("generate", **PAID)
    assert (error["code"], error["retryable"]) == ("internal_error", True)
    assert "private detail" in caplog.text
    assert "private detail" not in json.dumps(error)


def test_a_read_only_token_reads_and_changes_nothing(connect, make_job):
    agent, job = connect(read_only=True), make_job()
    assert agent.call("jobs_wait", job_id=str(job.uuid), timeout_seconds=0)["remaining"] == [str(job.uuid)]
    for tool, arguments in [
        ("generate", PAID),
        ("generate_scenes", {"run_key": "k", "scenes": [scene("a")]}),
        ("jobs_cancel", {"job_id": str(job.uuid)}),
    ]:
        assert agent.refusal(tool, **arguments)["code"] == "read_only_token"
    assert [job.status for job in Job.objects.all()] == ["waiting"]


def test_a_token_for_one_project_reaches_no_other(connect, creator, project, make_job):
    job, autumn = make_job(), Project.objects.create(name="Autumn")
    Membership.objects.create(user=creator.user, project=autumn, role=Role.CREATOR)
    agent = connect(projects=[autumn])
    assert agent.refusal("generate", **PAID, project=project.pk)["fields"] == {"project": "There is no such project."}
    assert agent.refusal("jobs_result", job_id=str(job.uuid))["code"] == "not_found"
    assert agent.call("generate", **PAID)["project"] == autumn.pk
    assert [job["project"] for job in agent.call("jobs_search")["jobs"]] == [autumn.pk]


def test_a_token_revoked_during_a_wait_is_shown_nothing(agent, creator, make_job):
    job = make_job()
    waiting = agent.start("jobs_wait", job_id=str(job.uuid))
    until(lambda: any(watcher.waits for watcher in wait._watchers.values()), "the wait to open")
    revoke_token(creator, agent.token)
    cancel(creator, job.uuid)
    assert error_in(waiting.result())["code"] == "not_found"


def test_a_result_has_its_cost_links_and_a_small_preview_of_each_file(agent, engine, sandbox):
    sandbox.switches.small_media = False
    pictures = agent.generate("two kites", num_images=2)
    assert agent.call("jobs_result", job_id=pictures)["files"] == []
    engine.finish()
    assert agent.call("jobs_wait", job_id=pictures)["jobs"][0]["files"] is None
    assert len(agent.call("jobs_wait", job_id=pictures, include_results=True)["jobs"][0]["files"]) == 2

    result = agent.start("jobs_result", job_id=pictures).result()
    assert float(result.structured_content["cost_usd"]) * 100 == pytest.approx(sandbox.charges()[0].captured_cents)
    previews = [Image.open(io.BytesIO(base64.b64decode(block.data))) for block in result.content[1:]]
    assert [(preview.format, max(preview.size)) for preview in previews] == [("WEBP", 512)] * 2

    sandbox.switches.small_media = True
    first_frame = {"prompt": "they rise", "image_url": result.structured_content["files"][0]["handle"]}
    clip = agent.call("generate", model="daydream-3", input=first_frame, idempotency_key="clip")["id"]
    engine.finish()
    assert [block.type for block in agent.start("jobs_result", job_id=clip).result().content] == ["text", "image"]


def test_a_wait_explains_each_way_in_which_a_job_can_end(agent, engine):
    ids = [agent.generate(prompt) for prompt in ("a kite", "a boat #fail", "unwanted")]
    agent.call("jobs_cancel", job_id=ids[2])
    engine.finish()
    made, failed, canceled = agent.call("jobs_wait", job_ids=ids, include_results=True)["jobs"]
    assert (len(made["files"]), canceled["cost_usd"]) == (1, "0.00")
    assert "Nothing was charged" in failed["note"]


def test_scenes_and_single_jobs_under_one_key_never_stand_for_each_other(agent, engine, sandbox):
    agent.call("generate", **scene("single"), idempotency_key="first/scene/0")
    assert agent.refusal("generate_scenes", run_key="first", scenes=[scene("single")])["code"] == "idempotency_conflict"
    agent.call("generate_scenes", run_key="second", scenes=[scene("scene")])
    assert agent.refusal("generate", **scene("scene"), idempotency_key="second/scene/0")["http_status"] == 409
    engine.finish()
    assert sorted(charge.prompt for charge in sandbox.charges()) == ["scene", "single"]


def test_cancel_reports_the_truth(agent, engine, sandbox):
    unwanted, made = agent.generate("unwanted"), agent.generate("made")
    assert agent.call("jobs_cancel", job_id=unwanted)["job"]["cost_usd"] == "0.00"
    engine.finish()
    assert agent.refusal("jobs_cancel", job_id=made)["code"] == "too_late"
    assert [charge.prompt for charge in sandbox.charges()] == ["made"]


def test_search_finds_jobs_with_and_without_files(agent, make_job, engine):
    for prompt in ("red kite", "red boat #fail", "blue kite"):
        make_job(prompt)
    engine.finish()
    make_job("red lantern")

    def prompts(**filters):
        return [job["prompt"] for job in agent.call("jobs_search", **filters)["jobs"]]

    assert prompts(q="red") == ["red lantern", "red boat #fail", "red kite"]
    assert prompts(q="red", status="completed") == ["red kite"]
    assert prompts(status="unfinished", person="designer", kind="image", model="aurora-2") == ["red lantern"]
    assert prompts(kind="video") == prompts(until="2020-01-01") == []
    cursor = agent.call("jobs_search", q="red", limit=2)["next_cursor"]
    assert prompts(q="red", cursor=cursor) == ["red kite"]
    assert agent.call("jobs_search", limit=4)["next_cursor"] is None


def test_the_board_names_the_token_that_made_a_job(agent, client, creator):
    job = agent.generate("a kite")
    client.force_login(creator.user)
    for path in ("/", "/?view=list", agent.call("jobs_result", job_id=job)["page_url"]):
        assert "Storyboard agent (designer)" in client.get(path).text
