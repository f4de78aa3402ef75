"""One size's process. It makes a case's request through all of Django, times it and rolls it back."""

import html
import re
import time
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import connection, transaction
from django.test import Client

from tests.benchmarks import studios
from tests.studio.pages import HTMX, shown

ROLES = ("member", "administrator")
POLLED = re.compile(r'id="live".*?hx-get="([^"]+)"', re.DOTALL)
# PostgreSQL works in another process, so there only the wall clock sees it.
clock = time.perf_counter if studios.POSTGRESQL else time.process_time
requests = {}


@dataclass
class Sample:
    seconds: float
    queries: int
    status: int
    remark: str


def start(environment, pattern):
    """The names of the cases that match, and the routes that no case asks."""
    studios.enter(environment)
    settings.STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    settings.STATIC_ROOT = None
    from tests.benchmarks import cases, subjects

    subjects.make_ready()
    asked = set()
    for role in ROLES:
        about, client = subjects.Subjects(role), Client(raise_request_exception=False, SERVER_NAME="localhost")
        client.force_login(about.user)
        for case in cases.every_case(about):
            asked.add(case.route)
            if re.search(pattern, name := f"{case} ({role})"):
                requests[name] = partial(case.send, client, role)
                if case.method == "GET" and (refresh := _refresh_of(client, _rolled_back(requests[name]))):
                    requests[f"unchanged refresh of {name}"] = refresh
                    asked.add(refresh().resolver_match.view_name)
    return list(requests), sorted(cases.routes() - asked)


def sample(name):
    seconds, statements, response = _record(name)
    remark = " ".join(re.sub("<[^>]+>", " ", response.text).split())[-200:] if response.status_code >= 400 else ""
    return Sample(seconds, len(statements), response.status_code, remark)


def slowest_queries(name, count=2):
    """Each with its milliseconds and its plan."""
    timed, explain = [], connection.ops.explain_query_prefix()
    with connection.cursor() as cursor:
        for sql, parameters in _record(name)[1]:
            if sql.startswith("SELECT"):
                began = clock()
                cursor.execute(sql, parameters)
                cursor.fetchall()
                timed.append((clock() - began, sql, parameters))
        for index, (seconds, sql, parameters) in enumerate(timed := sorted(timed, key=lambda one: -one[0])[:count]):
            cursor.execute(f"{explain} {sql}", parameters)
            brief = re.sub(r"SELECT [^()]{80,}? FROM", "SELECT … FROM", sql).replace('"', "")[:700]
            timed[index] = "\n      ".join([f"    {seconds * 1000:.1f} ms: {brief}", *(row[-1] for row in cursor)])
    return "\n".join(timed)


def _record(name):
    statements = []

    def note(execute, sql, parameters, many, context):
        statements.append((sql, parameters))
        return execute(sql, parameters, many, context)

    def timed():
        with connection.execute_wrapper(note):
            began = clock()
            response = requests[name]()
            return clock() - began, statements, response

    return _rolled_back(timed)


def _rolled_back(work):
    with transaction.atomic():
        result = work()
        transaction.set_rollback(True)
    return result


def _refresh_of(client, page):
    if page.status_code == 200 and "text/html" in page["Content-Type"] and (polled := POLLED.search(page.text)):
        url = html.unescape(polled[1])
        if url != "/refresh/" or page.request["PATH_INFO"] == "/projects/":  # Pages with no live part all ask this.
            versions = "&".join(f"{region}={pieces}" for region, pieces in shown(page).items())
            return partial(client.get, f"{url}{'&' if '?' in url else '?'}{versions}", headers=HTMX)
    return None
