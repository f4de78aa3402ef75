"""Schemathesis against the API, in process. `TEST_FUZZ_EXAMPLES=300 TEST_FUZZ_SEED=7` makes a longer, other run."""

import asyncio
import io
import os
from urllib.parse import quote, urlsplit

import pytest
import requests
import schemathesis
import urllib3
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from jobs.models import Job
from sumeboard.web.handoff import HandOff
from tests.access.world import World
from tests.api.conftest import Api
from tests.api.document import document, operations
from tests.api.real_ids import RealIds

EXAMPLES = int(os.environ.get("TEST_FUZZ_EXAMPLES", "4"))
SEED = int(os.environ.get("TEST_FUZZ_SEED", "1"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# What schemas rule out too well for Schemathesis to try often.
AWKWARD = [
    *("", " ", "\0", "a\0b", "\ud800", "é" * 300, "x" * 30_000, "../..", "%", "{", "{0.x}", "\r\n", "\u202e", "１２"),
    *("0001-01-01", "9999-12-31", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "NaN", "1e999", "-0"),
    *(0, -1, 2**31, 2**53 - 1, 2**63, 10**30, 1e308, 1e-9, True, None, [], [[]], [None], {}, {"": {}}),
]

# A wait reads on a thread of its own, which sees only what is committed.
pytestmark = pytest.mark.django_db(transaction=True)


class InProcess(requests.adapters.HTTPAdapter):
    """Gives each request to Django, and then undoes it, so that the next still finds every real id."""

    def send(self, request, **_):
        url, headers = urlsplit(request.url), dict(request.headers)
        content_type, jobs = headers.pop("Content-Type", ""), Job.objects.count()
        with transaction.atomic():
            target = f"{url.path}?{url.query}"
            answer = Client().generic(request.method, target, request.body or b"", content_type, headers=headers)
            assert Job.objects.count() == jobs or "Idempotency-Key" in headers, "It spent without a key."
            transaction.set_rollback(True)
        status, headers, content = asyncio.run(finished(answer, headers))
        return self.build_response(
            request, urllib3.HTTPResponse(io.BytesIO(content), headers, status, preload_content=False)
        )


async def finished(answer, asked):
    if not isinstance(answer, HandOff):
        return answer.status_code, dict(answer.headers), answer.content
    messages = asyncio.Queue()
    sent = [(name.lower().encode(), value.encode("latin-1")) for name, value in asked.items()]
    await answer.response({"type": "http", "method": "GET", "headers": sent}, asyncio.Queue().get, messages.put)
    start, *parts = (messages.get_nowait() for _ in range(messages.qsize()))
    headers = {name.decode(): value.decode() for name, value in start["headers"]}
    return start["status"], headers, b"".join(part.get("body", b"") for part in parts)


class Fuzzer:
    def __init__(self, world):
        self.ids = RealIds(world)
        self.schema = schemathesis.openapi.from_dict(document())
        self.api = Api(world.people["administrator"])
        self.session = requests.Session()
        self.session.adapters = {"http://": InProcess()}
        self.faults = {}

    def call(self, operation, case):
        try:
            response = case.call("http://testserver", self.session, self.api.headers, allow_redirects=False)
        except (UnicodeEncodeError, requests.exceptions.InvalidHeader):
            return None  # HTTP has no way to say it.
        try:
            case.validate_response(response, checks=CHECKS)
        except BaseExceptionGroup as failures:
            sent = f"{response.request.url[:300]} {str(response.request.body)[:300]}"
            self.faults[str(operation)] = f"{sent}\n{failures.exceptions[0]}"[:1500]
        return response

    def example(self, operation, **changes):
        """The document's own example, made about things that exist."""
        return self.schema[operation.path][operation.method].Case(**self.ids.example(operation) | changes)

    def fuzz(self, operation):
        described, fields = self.schema[operation.path][operation.method], self.ids.fields(operation)
        valid, invalid = (described.as_strategy(mode) for mode in (GenerationMode.POSITIVE, GenerationMode.NEGATIVE))

        @seed(f"{SEED} {operation}")
        @settings(
            max_examples=EXAMPLES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(st.data())
        def run(data):
            for case in (data.draw(valid), data.draw(invalid)):
                self.call(operation, self.ids.put_into(case, operation))
            for _ in range(2 if fields else 0):
                field, value = data.draw(st.sampled_from(fields)), data.draw(st.sampled_from(AWKWARD))
                self.call(operation, self.spoiled(operation, field, value))

        run()

    def spoiled(self, operation, field, value):
        """The example, with one value replaced."""
        place, name = field
        if place == "path_parameters":
            value = quote(str(value) or "0", safe="", errors="surrogatepass")
        return self.example(operation, **{place: self.ids.example(operation).get(place, {}) | {name: value}})


@pytest.fixture
def fuzzer(project, engine, sandbox):
    return Fuzzer(World(engine, sandbox))


def test_every_list_gives_the_same_in_pages_of_one(fuzzer):
    for operation in (operation for operation in operations() if operation.is_list):
        path = operation.path.format(**fuzzer.ids.example(operation)["path_parameters"]).removeprefix("/api/v1")
        [whole], pages = fuzzer.api.pages(path, limit=200), fuzzer.api.pages(path, limit=1)
        assert pages == ([[item] for item in whole] or [[]]), operation


def test_no_request_gets_a_500_or_an_answer_outside_the_document(fuzzer):
    answers = {str(operation): fuzzer.call(operation, fuzzer.example(operation)) for operation in operations()}
    refused = {name: answer.text for name, answer in answers.items() if 400 <= answer.status_code != 409}
    assert refused == {}, "Fuzzing that starts from a refusal would reach nothing."

    for operation in operations():
        fuzzer.fuzz(operation)
    assert not fuzzer.faults, "\n\n".join(f"{name}: {fault}" for name, fault in fuzzer.faults.items())
