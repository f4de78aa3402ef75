import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.models import Job, Workspace
from sumeboard.accounts.models import Project
from sumeboard.studio import board
from sumeboard.web.live import BUSY_SECONDS, IDLE_SECONDS
from tests.studio.pages import jobs_on, pulse, shown

REFRESH = "/refresh/board/"


def test_an_unchanged_refresh_is_a_cheap_204_that_says_when_jobs_were_checked(
    designer, make_job, engine, django_assert_max_num_queries
):
    job = make_job("#slow")
    engine.run(3)
    seen = shown(designer.get("/"))
    engine.clock.shift(5)
    Job.objects.update(checked_at=timezone.now())

    with django_assert_max_num_queries(6):
        response = designer.get(REFRESH, seen)

    assert (response.status_code, response.templates) == (204, [])
    assert pulse(response)["clocks"] == {f"checked-{job.pk}": int(timezone.now().timestamp())}
    assert pulse(response)["again_in"] == BUSY_SECONDS


def test_a_refresh_brings_only_changed_rows_and_colleagues_new_ones(designer, make_job, engine, manager):
    engine.finish(make_job("unchanged"))
    changing = make_job("changing")
    seen = shown(designer.get("/"))
    new = make_job("a colleague's", actor=manager)
    engine.finish()

    response = designer.get(REFRESH, seen)

    assert jobs_on(response) == [str(new.uuid), str(changing.uuid)]
    assert pulse(response)["again_in"] == IDLE_SECONDS


def test_a_waiting_row_follows_what_it_waits_for(designer, make_job):
    make_job()
    seen = shown(designer.get("/"))

    Workspace.row().update(paused_at=timezone.now(), pause_code="insufficient_funds")

    assert "Waiting for sending to be resumed." in designer.get(REFRESH, seen).text


def test_a_held_board_only_offers_new_jobs(designer, make_job):
    first = make_job()
    seen = shown(designer.get("/"))
    make_job()

    response = designer.get(REFRESH, seen | {"hold": first.pk})

    assert jobs_on(response) == []
    assert "New work" in response.text


def test_paging_neither_skips_nor_repeats_when_jobs_arrive(designer, make_job, monkeypatch):
    monkeypatch.setitem(board.PAGE_SIZE, "grid", 2)
    made = [str(make_job().uuid) for _ in range(3)]

    newest = designer.get("/")
    make_job()
    older = designer.get("/", {"from": newest.context["board"].older})

    assert jobs_on(newest) + jobs_on(older) == made[::-1]
    assert "Older</a>" not in older.text


@pytest.mark.parametrize("cursor", ["x", "-1", "9" * 5000, "\x00", "²"])
def test_a_broken_cursor_shows_the_newest_page(designer, make_job, cursor):
    job = make_job()

    assert jobs_on(designer.get("/", {"from": cursor})) == [str(job.uuid)]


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

    assert jobs_on(outsider.get("/")) == jobs_on(outsider.get(REFRESH)) == []
    pages = [f"/jobs/{job.uuid}/{page}" for page in ("", "timeline/", "again/", "consent/")]
    files = [f"/files/{asset.uuid}/{form}" for form in ("", "preview/", "download/")]
    for url in (*pages, *files, f"/refresh/jobs/{job.uuid}/", f"/?reuse={job.uuid}"):
        assert outsider.get(url).status_code == 404, url
    for url in (f"/jobs/{job.uuid}/check/", f"/jobs/{job.uuid}/cancel/", f"/files/{asset.uuid}/retry/"):
        assert outsider.post(url).status_code == 404, url
    outsider.logout()
    assert all(outsider.get(url).url.startswith("/sign-in/") for url in (*pages, *files))
