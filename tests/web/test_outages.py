"""A database that is locked or gone is worth another try, and every door says so."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.db import OperationalError, connection

from jobs.models import Job
from sumeboard.web.problems import fault_of
from tests.api.conftest import Api
from tests.studio.pages import HTMX

ORDER = {"model": "aurora-2", "input": {"prompt": "A kite"}}
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one lock for all writers.")


@contextmanager
def locked():
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other, connection.cursor() as cursor:
        other.execute("BEGIN IMMEDIATE")
        cursor.execute("PRAGMA busy_timeout=0")
        yield
    connection.close()


def unreachable():
    def refuse(*query):
        raise OperationalError("connection refused")

    return connection.execute_wrapper(refuse)


@on_sqlite
def test_a_submit_that_met_the_lock_is_sent_again_and_paid_for_once(transactional_db, creator, engine, sandbox):
    api = Api(creator)
    with locked():
        refused = api.post("/jobs", ORDER, key="kite")

    assert (refused.status_code, refused["Retry-After"]) == (503, "5")
    assert (refused.json()["error"]["code"], Job.objects.count()) == ("database_unavailable", 0)
    assert api.post("/jobs", ORDER, key="kite").status_code == 202
    engine.finish()
    assert len(sandbox.charges()) == 1


def test_pages_the_api_and_mcp_say_when_the_database_is_gone(creator, client):
    api, client.raise_request_exception = Api(creator), False
    client.force_login(creator.user)
    with unreachable():
        answers = [client.get("/"), client.get("/admin/"), client.get("/refresh/", headers=HTMX), api.get("/jobs")]
        answers.append(api.client.post("/mcp"))

    kinds = [answer["Content-Type"].partition(";")[0] for answer in answers]
    assert kinds == ["text/html", "text/html", "text/plain", "application/json", "application/json"]
    assert {(answer.status_code, answer["Retry-After"]) for answer in answers} == {(503, "5")}
    assert all("The database is busy or cannot be reached" in answer.text for answer in answers)


def test_a_faulty_query_is_no_outage(db):
    with pytest.raises(Exception, match="nowhere") as raised, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM nowhere")
    assert fault_of(raised.value).status == 500
