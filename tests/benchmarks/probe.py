"""One size's process. It makes a case's request through all of Django, times it and rolls it back."""

import html
import logging
import re
import time
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import connection, transaction
from django.db.backends.signals import connection_created

from tests.benchmarks import studios
from tests.studio.pages import HTMX, shown

ROLES = ("member", "administrator")
POLLED = re.compile(r'id="live".*?hx-get="([^"]+)"', re.DOTALL)
# PostgreSQL works in another process, so there only the wall clock sees it.
clock = time.perf_counter if studios.POSTGRESQL else time.process_time
requests, arrangements, statements = {}, {}, []


@dataclass
class Sample:
    seconds: float
    queries: int
    status: int
    remark: str


def enter(environment):
    studios.enter(environment)
    logging.disable(logging.INFO)
    settings.STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    settings.STATIC_ROOT = None


def start(environment, pattern):
    """The names of the cases that match, and the routes that no case asks, by why not."""
    connection_created.connect(_listen)
    enter(environment)
    from tests.benchmarks import cases, subjects

    subjects.make_ready()
    asked = set()
    # Listing cases adds rows, so all of that comes before any page is read.
    for role, of_role in {role: list(cases.every_case(subjects.Subjects(role))) for role in ROLES}.items():
        client, _ = studios.signed_in(role)
        for case in of_role:
            asked.add(case.route)
            if re.search(pattern, name := f"{case} ({role})"):
                requests[name] = partial(case.send, client, role)
                if case.arrange:
                    arrangements[name] = case.arrange
                elif case.method == "GET" and (refresh := refresh_of(client, rolled_back(requests[name]))):
                    requests[f"unchanged refresh of {name}"] = refresh
                    asked.add(refresh().resolver_match.view_name)
    return sorted(requests, key=_keeps_its_writes), cases.routes_besides(asked)


def sample(name):
    def timed():
        if name in arrangements:
            arrangements[name]()
        statements.clear()
        began = clock()
        response = requests[name]()
        return clock() - began, len(statements), response

    seconds, queries, response = timed() if _keeps_its_writes(name) else rolled_back(timed)
    remark = " ".join(re.sub("<[^>]+>", " ", response.text).split())[-200:] if response.status_code >= 400 else ""
    return Sample(seconds, queries, response.status_code, remark)


def slowest_queries(name, count=2):
    """Each with its milliseconds and its plan."""
    sample(name)
    timed, lines = [], []
    with connection.cursor() as cursor:
        for sql, parameters in [one for one in statements if one[0].startswith("SELECT")]:
            began = clock()
            cursor.execute(sql, parameters)
            cursor.fetchall()
            timed.append((clock() - began, sql, parameters))
        for seconds, sql, parameters in sorted(timed, key=lambda one: -one[0])[:count]:
            cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}", parameters)
            brief = re.sub(r"SELECT [^()]{80,}? FROM", "SELECT … FROM", sql).replace('"', "")[:700]
            lines += [f"    {seconds * 1000:.1f} ms: {brief}", *(f"      {row[-1]}" for row in cursor)]
    return "\n".join(lines)


def rolled_back(work):
    with transaction.atomic():
        result = work()
        transaction.set_rollback(True)
    return result


def refresh_of(client, page):
    if page.status_code == 200 and "text/html" in page["Content-Type"] and (polled := POLLED.search(page.text)):
        url = html.unescape(polled[1])
        if url != "/refresh/" or page.request["PATH_INFO"] == "/projects/":  # Pages with no live part all ask this.
            versions = "&".join(f"{region}={pieces}" for region, pieces in shown(page).items())
            return partial(client.get, f"{url}{'&' if '?' in url else '?'}{versions}", headers=HTMX)
    return None


def _keeps_its_writes(name):
    return name.startswith("MCP")


def _listen(connection, **signal):
    if _note not in connection.execute_wrappers:
        connection.execute_wrappers.append(_note)


def _note(execute, sql, parameters, many, context):
    statements.append((sql, parameters))
    return execute(sql, parameters, many, context)
