import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.models import Job, Workspace
from sumeboard.accounts.models import Project
from sumeboard.studio import board
from sumeboard.web.live import BUSY_SECONDS, IDLE_SECONDS
from tests.studio.pages import jobs_on, pulse, shown


def refresh(client, seen):
    project = client.get("/").context["board"].project
    return client.get("/refresh/board/", {"project": project.pk, "whose": "all"} | seen)


def test_an_unchanged_refresh_is_a_cheap_204_that_says_when_jobs_were_checked(
    designer, make_job, engine, project, django_assert_max_num_queries
):
    job = make_job("#slow")
    engine.run(3)
    seen = shown(designer.get("/"))
    engine.clock.shift(5)
    Job.objects.update(checked_at=timezone.now())

    with django_assert_max_num_queries(9):
        response = designer.get("/refresh/board/", seen | {"project": project.pk})

    assert (response.status_code, response.templates) == (204, [])
    assert pulse(response)["clocks"] == {f"checked-{job.pk}": int(timezone.now().timestamp())}
    assert pulse(response)["again_in"] == BUSY_SECONDS


def test_a_refresh_brings_only_changed_rows_and_colleagues_new_ones(designer, make_job, engine, manager):
    engine.finish(make_job("unchanged"))
    changing = make_job("changing")
    seen = shown(designer.get("/"))
    new = make_job("a colleague's", actor=manager)
    engine.finish()

    response = refresh(designer, seen)

    assert jobs_on(response) == [str(new.uuid), str(changing.uuid)]
    assert pulse(response)["again_in"] == IDLE_SECONDS


def test_a_waiting_row_follows_what_it_waits_for(designer, make_job):
    make_job()
    seen = shown(designer.get("/"))

    Workspace.row().update(paused_at=timezone.now(), pause_code="insufficient_funds")

    assert "Waiting for sending to be resumed." in refresh(designer, seen).text


def test_a_held_board_only_offers_new_jobs(designer, make_job):
    first = make_job()
    seen = shown(designer.get("/"))
    make_job()

    response = refresh(designer, seen | {"hold": first.submission_id})

    assert jobs_on(response) == []
    assert "New work" in response.text


def test_paging_neither_skips_nor_repeats_when_jobs_arrive(designer, make_job, monkeypatch):
    monkeypatch.setitem(board.PAGE_SIZE, "grid", 2)
    made = [str(make_job().uuid) for _ in range(3)]

    newest = designer.get("/")
    make_job()
    older = designer.get("/", {"start": newest.context["board"].older})

    assert jobs_on(newest) + jobs_on(older) == made[::-1]
    assert "Older</a>" not in older.text


@pytest.mark.parametrize("cursor", ["x", "-1", "9" * 5000, "\x00", "²"])
def test_a_broken_cursor_is_called_a_damaged_link(designer, cursor):
    page = designer.get("/", {"start": cursor})

    assert page.status_code == 400
    assert "This link is damaged." in page.text


@pytest.mark.parametrize("view", board.PAGE_SIZE)
def test_more_jobs_take_no_more_queries(designer, make_job, engine, view):
    def queries():
        engine.finish(make_job(), make_job(model="flipbook-mini"), make_job("#fail"))
        make_job()
        designer.get("/", {"view": view})
        with CaptureQueriesContext(connection) as captured:
            assert f"as-{view}" in designer.get("/").text
        return len(captured)

    assert queries() == queries()


def test_another_projects_work_is_nowhere_to_be_seen(browse, member, make_job, engine):
    job = make_job()
    engine.finish(job)
    outsider = browse(member("outsider", project=Project.objects.create(name="Elsewhere")))
    asset = job.outputs[0]

    assert jobs_on(outsider.get("/?whose=all")) == jobs_on(refresh(outsider, {})) == []
    for url in (
        f"/?from={asset.uuid}&as=reuse",
        *(f"/{page}/?project={job.project_id}" for page in ("refresh/board", "presets")),
    ):
        assert outsider.get(url).status_code == 404, url
    pages = [f"/jobs/{job.uuid}/{page}" for page in ("", "timeline/", "again/", "consent/")]
    files = [f"/files/{asset.uuid}/{form}" for form in ("", "preview/", "download/")]
    for url in (*pages, *files, f"/refresh/jobs/{job.uuid}/", f"/?reuse={job.uuid}"):
        assert outsider.get(url).status_code == 404, url
    for url in (f"/jobs/{job.uuid}/check/", f"/jobs/{job.uuid}/cancel/", f"/files/{asset.uuid}/retry/"):
        assert outsider.post(url).status_code == 404, url
    outsider.logout()
    assert all(outsider.get(url).url.startswith("/sign-in/") for url in (*pages, *files))


def test_the_board_shows_my_work_until_i_ask_for_everyones(designer, make_job, manager):
    mine, theirs = str(make_job().uuid), str(make_job(actor=manager).uuid)

    assert jobs_on(designer.get("/")) == [mine]
    assert jobs_on(designer.get("/?whose=all")) == jobs_on(designer.get("/")) == [theirs, mine]


def test_a_batch_is_one_card_that_shows_its_progress(designer, creator, make_job, engine):
    earlier = make_job()
    orders = [Order("aurora-2", {"prompt": prompt}) for prompt in ("one", "two", "#fail")]
    create_jobs(creator, orders, key=uuid.uuid4().hex, as_batch=True)
    page = designer.get("/")
    assert jobs_on(page) == [str(earlier.uuid)]
    assert "0 of 3 ended" in page.text

    engine.finish()

    assert "3 of 3 ended · 2 done · 1 failed" in refresh(designer, shown(page)).text
    assert refresh(designer, shown(designer.get("/"))).status_code == 204


def test_only_my_own_unfinished_work_is_watched(designer, make_job, manager, engine):
    job = make_job("mine")
    make_job("theirs", actor=manager)

    assert designer.get("/refresh/unfinished/").json() == {str(job.submission_id): "mine"}
    engine.finish()
    assert designer.get("/refresh/unfinished/").json() == {}
