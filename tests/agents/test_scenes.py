import pytest

from jobs.actions import wait
from jobs.actions.quote import Order, quote
from jobs.models import Job
from sumeboard.accounts.actions.tokens import Limits, issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role
from sumeboard.agents.actions import scenes
from sumeboard.web.problems import Conflict, Invalid

pytestmark = pytest.mark.usefixtures("catalogue")


def start(actor, *prompts, key="launch", project=None, max_micros=None):
    return scenes.Run(actor, key, [Order("aurora-2", {"prompt": one}) for one in prompts], project, max_micros, 45)


def outcomes(run):
    run.register()
    return [result.outcome for result in run.report()]


def charged(engine, sandbox):
    engine.finish()
    return sorted(charge.prompt for charge in sandbox.charges())


def while_pricing(monkeypatch, prompt, happening):
    """Something happens once, while Sume is being asked the price of the scene with this prompt."""

    def slow_quote(actor, orders):
        if orders[0].input["prompt"] == prompt:
            monkeypatch.setattr(scenes, "quote", quote)
            happening()
        return quote(actor, orders)

    monkeypatch.setattr(scenes, "quote", slow_quote)


def test_a_refused_scene_holds_back_no_other_and_can_be_corrected(creator, engine, sandbox):
    run = start(creator, "a", " ", "c")
    assert outcomes(run) == ["created", "refused", "created"]
    assert list(run.report()[1].refusal.fields) == ["prompt"]
    assert outcomes(start(creator, "a", "b", "c")) == ["existing", "created", "existing"]
    assert charged(engine, sandbox) == ["a", "b", "c"]


def test_like_scenes_are_separate_jobs_and_a_key_is_one_persons(creator, manager, engine, sandbox):
    for actor in (creator, manager):
        assert outcomes(start(actor, "a", "a")) == ["created", "created"]
    assert charged(engine, sandbox) == ["a"] * 4


@pytest.mark.parametrize(
    ("prompts", "named"),
    [(["a", "b", "x", "d"], [2]), (["a", "c"], [2]), (["c", "b", "a"], [0, 2]), (["new", "a", "b", "c"], [0, 2])],
)
def test_a_call_that_differs_is_refused_whole(creator, engine, sandbox, prompts, named):
    outcomes(start(creator, "a", " ", "c"))
    with pytest.raises(Conflict) as refusal:
        start(creator, *prompts).register()
    assert (refusal.value.code, list(refusal.value.fields)) == ("idempotency_conflict", [f"scenes.{n}" for n in named])
    assert charged(engine, sandbox) == ["a", "c"]


@pytest.mark.parametrize("cause", ["time", "shutdown"])
def test_a_run_cut_short_stores_nothing_after_its_answer(creator, engine, sandbox, monkeypatch, cause):
    run = start(creator, "a", "b", "c")
    while_pricing(monkeypatch, "b", run.stop if cause == "time" else wait.stopping.set)
    try:
        assert outcomes(run) == ["created", "not_reached", "not_reached"]
    finally:
        wait.stopping.clear()
    assert outcomes(start(creator, "a", "b", "c")) == ["existing", "created", "created"]
    assert charged(engine, sandbox) == ["a", "b", "c"]


def test_a_retry_that_overtakes_the_first_call_shares_its_jobs(creator, engine, sandbox, monkeypatch):
    while_pricing(monkeypatch, "b", start(creator, "a", "b", "c").register)
    assert outcomes(start(creator, "a", "b", "c")) == ["created", "existing", "existing"]
    assert charged(engine, sandbox) == ["a", "b", "c"]


def test_a_call_overtaken_by_a_different_one_goes_no_further(creator, engine, sandbox, monkeypatch):
    while_pricing(monkeypatch, "b", start(creator, "a", "x").register)
    with pytest.raises(Conflict):
        start(creator, "a", "b", "c").register()
    assert charged(engine, sandbox) == ["a", "x"]


def test_the_limit_covers_the_whole_run_however_often_it_is_called(creator):
    [one] = quote(creator, [Order("aurora-2", {"prompt": "a"})])
    assert outcomes(start(creator, "a", "b", "c", max_micros=2 * one.micros)) == ["created", "created", "refused"]
    assert outcomes(start(creator, "a", "b", "c", max_micros=2 * one.micros)) == ["existing", "existing", "refused"]
    assert outcomes(start(creator, "a", "b", "c", max_micros=3 * one.micros)) == ["existing", "existing", "created"]


def test_a_run_stays_in_its_project(creator, project):
    autumn = Project.objects.create(name="Autumn")
    Membership.objects.create(user=creator.user, project=autumn, role=Role.CREATOR)
    with pytest.raises(Invalid):
        start(creator, "a").register()
    outcomes(start(creator, "a", " ", project=autumn.pk))
    limited = Actor(creator.user, issue_token(creator, creator.user, "General only", Limits([project]))[0])
    for run in (start(creator, "a", "b", project=project.pk), start(limited, "a", "b")):
        with pytest.raises(Conflict):
            run.register()
    assert outcomes(start(creator, "a", "b")) == ["existing", "created"]
    assert [job.project for job in Job.objects.all()] == [autumn, autumn]


@pytest.mark.parametrize(("key", "count"), [("", 1), ("a\x00", 1), ("k" * 201, 1), ("k", 0), ("k", 51)])
def test_an_unusable_key_or_list_is_refused(creator, key, count):
    with pytest.raises(Invalid):
        start(creator, *["a"] * count, key=key)
