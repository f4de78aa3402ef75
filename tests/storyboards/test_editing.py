"""Shot lists, scenes and takes: all that costs nothing."""

import pytest
from django.utils import timezone

from jobs.models import Asset, Job
from sumeboard.accounts.models import Project, Role
from sumeboard.library.actions.trash import restore, trash
from sumeboard.library.actions.uploads import UnusableFile, store_upload
from sumeboard.storyboards import shot_lists
from sumeboard.storyboards.actions import boards, scenes
from sumeboard.storyboards.models import MOST_SCENES, Storyboard
from sumeboard.storyboards.panels import panels_of
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound
from tests.library.media import sound, uploaded
from tests.storyboards.boards import again, panel, run, start


def prompts(board):
    return [(scene.number, scene.prompt) for scene in board.scenes.all()]


def change(actor, board, of, **values):
    return scenes.change_scene(actor, board.uuid, panel(board, of).scene.uuid, values)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('1. A "quiet" harbour\r\n\r\n- 2 gulls', [("", 'A "quiet" harbour', "", 5), ("", "2 gulls", "", 5)]),
        ("3) Dawn | a harbour | push in | 8s", [("Dawn", "a harbour", "push in", 8)]),
        ('Caption\tPrompt\tMotion\tSeconds\n새벽\t"a | b\nc"\t\t4\t\n', [("새벽", "a | b\nc", "", 4)]),
        ("No.\tPrompt\tNotes\tDuration\n1\ta harbour\ttoo dear?\t4", [("", "a harbour", "", 4)]),
        ("1.\ta harbour\n•\ta gull", [("", "a harbour", "", 5), ("", "a gull", "", 5)]),
    ],
)
def test_shot_lists_are_read_as_typed_or_as_pasted(text, expected):
    assert [(one.caption, one.prompt, one.motion, one.seconds) for one in shot_lists.read(text)] == expected


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (" \n", "Give from 1 to 100"),
        ("a\n" * 101, "Give from 1 to 100"),
        ("a" * 100_001, "at most 100,000"),
        ("a\nb | c | d | soon", "Line 2: Give the seconds"),
        ("a | b | c | 61", "from 1 to 60"),
        ("a | b | c | 0", "from 1 to 60"),
        ("a | b | c | 4 | e", "at most these columns"),
        ("Dawn | ", "Line 1, prompt"),
        ("a" * 4001, "4000"),
        ("a\0b", "NUL"),
        ('a\t"b" c', "quotation marks"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_shot_list_is_refused_with_its_line(text, fault):
    with pytest.raises(Invalid, match=fault):
        shot_lists.read(text)


def test_scenes_stay_numbered_through_moving_adding_and_removing(creator, board):
    change(creator, board, 1, number=3)
    boards.add_scenes(creator, board.uuid, shot_lists.read("a gull"))
    change(creator, board, 4, number=2)
    scenes.remove_scene(creator, board.uuid, panel(board, 1).scene.uuid)
    assert prompts(board) == [(1, "a gull"), (2, "the nets"), (3, "a harbour")]


def test_a_refused_change_changes_nothing(creator, board):
    before = prompts(board)
    for bad in ({"number": 4}, {"number": 0}, {"number": 2, "prompt": " "}, {"seconds": 61}):
        with pytest.raises(Invalid):
            change(creator, board, 1, **bad)
    with pytest.raises(Invalid, match="already has 3"):
        boards.add_scenes(creator, board.uuid, shot_lists.read("a\n" * (MOST_SCENES - 2)))
    with pytest.raises(Invalid, match="ratio"):
        start(creator, ratio="5:1")
    assert (prompts(board), Storyboard.objects.count()) == (before, 1)


def test_an_upload_becomes_the_current_take_and_a_version_of_the_still(creator, boarded):
    first = panel(boarded, 1)
    scenes.upload_still(creator, boarded.uuid, first.scene.uuid, uploaded())
    assert (str(panel(boarded, 1).still), panel(boarded, 1).still.asset.version_of) == ("Still 2", first.still.asset)
    with pytest.raises(UnusableFile):
        scenes.upload_still(creator, boarded.uuid, first.scene.uuid, uploaded(sound(), "hum.wav"))
    assert Job.objects.count() == 3


def test_a_chosen_take_stays_until_a_later_order_arrives(creator, boarded, engine):
    first = panel(boarded, 1).still.asset
    run(creator, boarded, again(boarded, 1))
    change(creator, boarded, 1, still=first.uuid)
    engine.finish()
    assert str(panel(boarded, 1).still) == "Still 1"

    run(creator, boarded, again(boarded, 1))
    assert str(panel(boarded, 1).still) == "Still 1"
    engine.finish()
    assert str(panel(boarded, 1).still) == "Still 3"


def test_a_trashed_take_gives_way_until_it_is_restored(creator, boarded, engine):
    run(creator, boarded, again(boarded, 1))
    engine.finish()
    second = panel(boarded, 1).still.asset
    trash(creator, [second.uuid])
    assert str(panel(boarded, 1).still) == "Still 1"
    restore(creator, [second.uuid])
    assert panel(boarded, 1).still.asset == second


def test_another_projects_picture_is_neither_a_take_nor_a_reference(administrator, board):
    foreign = store_upload(administrator, Project.objects.create(name="Other").pk, uploaded())
    with pytest.raises(Invalid, match="another project"):
        change(administrator, board, 1, still=foreign.uuid)
    with pytest.raises(Invalid, match="another project"):
        boards.change_board(administrator, board.uuid, {"references": [foreign.handle]})


def test_who_may_change_and_delete(boarded, member, manager, project):
    with pytest.raises(NotFound):
        change(member("outsider", project=Project.objects.create(name="Other")), boarded, 1, seconds=3)
    with pytest.raises(Forbidden):
        change(member("viewer", Role.VIEWER), boarded, 1, seconds=3)
    with pytest.raises(Forbidden):
        boards.delete_board(member("colleague"), boarded.uuid)
    Project.objects.filter(pk=project.pk).update(archived_at=timezone.now())
    with pytest.raises(Conflict, match="archived"):
        change(manager, boarded, 1, seconds=3)
    Project.objects.update(archived_at=None)

    boards.delete_board(manager, boarded.uuid)
    assert (Storyboard.objects.count(), Asset.objects.in_library().count()) == (0, 3)


def test_reading_a_board_takes_the_same_queries_at_any_size(creator, boarded, engine, django_assert_num_queries):
    for number in (1, 2, 3):
        run(creator, boarded, again(boarded, number))
    engine.finish()
    with django_assert_num_queries(6):
        assert all(one.current and one.scene.get_absolute_url() for one in panels_of(boarded))
