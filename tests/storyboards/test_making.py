"""Generate stills, Animate approved and Redo. Charges are counted on the sandbox's side."""

from dataclasses import replace
from functools import partial

import pytest

from jobs.budgeting import OverBudget
from jobs.models import Batch, Job
from sumeboard.accounts.models import Project, Role
from sumeboard.library.actions.uploads import store_upload
from sumeboard.review import sources
from sumeboard.sheets.actions import redo
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.places import Places
from sumeboard.spend.actions.moves import move_jobs
from sumeboard.storyboards import orders
from sumeboard.storyboards.actions import boards, making, scenes
from sumeboard.storyboards.models import Kind, Take
from sumeboard.storyboards.panels import panels_of
from sumeboard.web.problems import Conflict, Forbidden, Invalid
from tests.library.media import uploaded
from tests.spend.money import limit
from tests.spend.test_budgets_at_once import at_once
from tests.storyboards.boards import CLIPS, STILLS, again, charged, decide, panel, run, share, start

THREE_STILLS = [("a flask", 3), ("a harbour", 3), ("the nets", 3)]


@pytest.fixture
def animated(creator, boarded, engine):
    decide(creator, boarded, 1, 2, 3)
    run(creator, boarded, CLIPS)
    engine.finish()
    return boarded


def test_stills_share_the_boards_look_and_scenes_that_read_alike_stay_apart(creator, engine, sandbox):
    reference = store_upload(creator, None, uploaded())
    board = start(creator, "a gull\na gull", ratio="9:16", style="Ink", references=[reference.handle])
    assert making.offer(creator, board.uuid, STILLS).micros == 60_000
    assert "doodle-flash" not in [model.pk for model in orders.models_for(board, Kind.STILL)]
    assert not Job.objects.exists()

    job = run(creator, board, STILLS).jobs.first()
    engine.finish()
    look = {"prompt": "a gull\n\nInk", "aspect_ratio": "9:16", "image_urls": [reference.handle]}
    assert job.input == look | {"resolution": "1K"}
    assert charged(sandbox) == [("a gull\n\nInk", 3)] * 2
    assert len({one.still.asset for one in panels_of(board)}) == 2


def test_generating_again_pays_only_for_a_scene_that_failed(creator, engine, sandbox):
    board = start(creator, "a gull\n#fail a net")
    run(creator, board, STILLS)
    engine.finish()
    assert panel(board, 2).stills.state == "Failed"
    for number, prompt in ((1, "a tern"), (2, "a net")):
        scenes.change_scene(creator, board.uuid, panel(board, number).scene.uuid, {"prompt": prompt})
    run(creator, board, STILLS)
    engine.finish()
    assert charged(sandbox) == [("#fail a net", 0), ("a gull", 3), ("a net", 3)]
    assert not panel(board, 2).stills.state


def test_a_repeated_press_finds_its_first_answer_and_another_finds_nothing(creator, manager, board, engine, sandbox):
    first = run(creator, board, STILLS, "press")
    engine.finish()
    repeat = run(creator, board, STILLS, "press")
    assert (repeat.repeated, repeat.submission) == (True, first.submission)
    with pytest.raises(Conflict, match="Every scene has a still"):
        run(manager, board, STILLS)
    with pytest.raises(Conflict, match="different request"):
        run(creator, board, again(board, 1), "press")
    assert charged(sandbox) == THREE_STILLS


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("what", ["stills", "clips", "redo"])
def test_people_pressing_at_once_are_charged_once(what, creator, manager, board, engine, sandbox):
    if what != "stills":
        run(creator, board, STILLS)
        engine.finish()
        decide(creator, board, 1, 2, 3)
    wish, before = {"stills": STILLS, "clips": CLIPS, "redo": again(board, 1)}[what], len(sandbox.charges())

    def press(actor, key):
        try:
            return run(actor, board, wish, key).repeated
        except Conflict:
            return None

    outcomes = at_once([partial(press, actor, key) for actor in (creator, manager) for key in "aab"])
    engine.finish()
    assert outcomes.count(False) == Batch.objects.count() == 1
    assert len(sandbox.charges()) - before == (1 if what == "redo" else 3)


def test_only_approved_scenes_are_animated_and_each_only_once(creator, boarded, engine, sandbox):
    with pytest.raises(Conflict, match="No scene with an approved still"):
        run(creator, boarded, CLIPS)
    decide(creator, boarded, 1, 2)
    decide(creator, boarded, 2, approved=False, text="Warmer")
    with pytest.raises(Conflict, match="needs an approved still"):
        run(creator, boarded, again(boarded, 2, CLIPS))
    assert run(creator, boarded, CLIPS).jobs.get().input["image_url"] == panel(boarded, 1).still.asset.handle

    decide(creator, boarded, 3)
    run(creator, boarded, CLIPS)
    engine.finish()
    assert charged(sandbox) == sorted([*THREE_STILLS, ("push in", 15), ("the nets", 15)])
    assert [one.shown.asset.is_video for one in panels_of(boarded)] == [True, False, True]


def test_a_scene_whose_still_is_being_redone_is_not_animated(creator, boarded):
    decide(creator, boarded, 1, 2)
    run(creator, boarded, again(boarded, 1))
    assert [job.prompt for job in run(creator, boarded, CLIPS).jobs] == ["steam rises"]


def test_lengths_and_ratios_that_the_model_cannot_take_are_flagged(creator, boarded):
    decide(creator, boarded, 1, 2)
    scenes.change_scene(creator, boarded.uuid, panel(boarded, 2).scene.uuid, {"seconds": 12})
    offer = making.offer(creator, boarded.uuid, CLIPS)
    assert offer.faults == {"scenes.1.duration": "Flipbook Mini cannot make 12 s. Give a number from 2 to 10."}
    assert offer.micros is None
    with pytest.raises(Invalid):
        run(creator, boarded, CLIPS)

    boards.change_board(creator, boarded.uuid, {"ratio": "21:9"})
    assert "cannot make 21:9" in making.offer(creator, boarded.uuid, CLIPS).faults["scenes.0.aspect_ratio"]
    with pytest.raises(Invalid, match="cannot make a clip from a still"):
        run(creator, boarded, replace(CLIPS, model="matinee-1"))
    assert Job.objects.count() == 3


def test_a_new_still_puts_only_its_own_clip_out_of_date(creator, animated, engine, sandbox):
    first = panel(animated, 2).still.asset
    run(creator, animated, again(animated, 2, prompt="a red flask"))
    engine.finish()
    assert [one.clip_is_out_of_date for one in panels_of(animated)] == [False, True, False]
    assert (panel(animated, 2).scene.prompt, panel(animated, 2).needs_clip) == ("a red flask", False)
    assert len(sandbox.charges()) == 7

    scenes.change_scene(creator, animated.uuid, panel(animated, 2).scene.uuid, {"still": first.uuid})
    assert panel(animated, 2).is_animated


def test_an_earlier_clip_can_be_chosen_if_it_starts_on_the_current_still(creator, animated, engine):
    first = panel(animated, 1)
    run(creator, animated, again(animated, 1, CLIPS, motion="pull out"))
    engine.finish()
    assert str(panel(animated, 1).clip) == "Clip 2"
    choose = partial(scenes.change_scene, creator, animated.uuid, first.scene.uuid, {"clip": first.clip.asset.uuid})
    choose()
    assert str(panel(animated, 1).clip) == "Clip 1"
    scenes.upload_still(creator, animated.uuid, first.scene.uuid, uploaded())
    with pytest.raises(Invalid, match="current still"):
        choose()


def test_a_link_shows_each_scenes_latest_result_unapproved(creator, boarded, engine):
    link = share(creator, boarded)
    decide(creator, boarded, 1, 2)
    run(creator, boarded, again(boarded, 2))
    run(creator, boarded, CLIPS)
    engine.finish()
    shown = [one.shown for one in panels_of(boarded)]
    assert [(str(result), result.decision) for result in shown] == [
        ("Clip 1", None),
        ("Still 2", None),
        ("Still 1", None),
    ]
    captions = ["Scene 1: Dawn", "Scene 2: Coffee", "Scene 3"]
    assert [(entry.asset, entry.caption) for entry in sources.offered_by(link)] == [
        (result.asset, caption) for result, caption in zip(shown, captions, strict=True)
    ]

    boards.delete_board(creator, boarded.uuid)
    link.refresh_from_db()
    assert link.state == "revoked"


def test_nothing_is_made_in_the_name_of_an_older_offer(creator, boarded, engine):
    decide(creator, boarded, 1)
    seen, seen_redo = (making.offer(creator, boarded.uuid, wish).digest for wish in (CLIPS, again(boarded, 3)))
    decide(creator, boarded, 2)
    run(creator, boarded, again(boarded, 3, prompt="as last typed"), shown=seen_redo)
    engine.finish()
    for wish, digest in ((CLIPS, seen), (again(boarded, 3), seen_redo)):
        with pytest.raises(Conflict, match="has changed"):
            run(creator, boarded, wish, shown=digest)
    assert Job.objects.count() == 4


def test_a_refused_run_leaves_nothing_behind(creator, administrator, member, board, project):
    with pytest.raises(Forbidden):
        run(member("viewer", Role.VIEWER), board, STILLS)
    with pytest.raises(Conflict, match="over"):
        making.run(creator, board.uuid, again(board, 1, prompt="a pier"), Payment("press", max_micros=1))
    with pytest.raises(Invalid, match="settings"):
        run(creator, board, replace(STILLS, settings={"num_images": 4}))
    limit(administrator, "0.05", project=project)
    with pytest.raises(OverBudget):
        run(creator, board, STILLS)
    assert (Job.objects.count(), Take.objects.count(), Batch.objects.count()) == (0, 0, 0)
    assert panel(board, 1).scene.prompt == "a harbour"


def test_a_retry_from_the_batchs_page_lands_in_its_scene(creator, engine):
    board = start(creator, "#fail a net")
    batch = run(creator, board, STILLS).submission.batch
    engine.finish()
    redo.run(creator, batch.uuid, redo.Redo(redo.Which.FAILED, prompt="a net"), Payment("retry"))
    assert not panel(board, 1).needs_still
    engine.finish()
    assert panel(board, 1).still.job.prompt == "a net"


def test_a_scene_that_was_retried_on_the_board_is_not_paid_for_again_from_the_batchs_page(creator, engine, sandbox):
    board = start(creator, "#fail a net")
    batch = run(creator, board, STILLS).submission.batch
    engine.finish()
    run(creator, board, again(board, 1, prompt="a net"))
    engine.finish()
    with pytest.raises(Conflict, match="No cell is failed"):
        redo.run(creator, batch.uuid, redo.Redo(redo.Which.FAILED, prompt="a net"), Payment("retry"))
    assert charged(sandbox) == [("#fail a net", 0), ("a net", 3)]


def test_a_failed_clips_retry_starts_on_the_still_that_is_current_by_then(creator, boarded, engine):
    decide(creator, boarded, 1)
    run(creator, boarded, again(boarded, 1, CLIPS, motion="#fail"))
    engine.finish()
    scenes.upload_still(creator, boarded.uuid, panel(boarded, 1).scene.uuid, uploaded())
    decide(creator, boarded, 1)
    run(creator, boarded, again(boarded, 1, CLIPS, motion="pull out"))
    engine.finish()
    assert panel(boarded, 1).is_animated


def test_a_job_moved_to_another_project_leaves_the_board(administrator, boarded):
    move_jobs(administrator, [panel(boarded, 1).still.job.uuid], Project.objects.create(name="Other").pk, "A slip")
    assert (panel(boarded, 1).results, panel(boarded, 1).stills.jobs) == ([], [])


def test_the_boards_batch_shows_the_work_of_every_press(creator, animated):
    run(creator, animated, again(animated, 1))
    places = Places.of(animated.batch)
    assert [place.job for place in places.in_rows(places.rows())] == list(Job.objects.order_by("pk"))
