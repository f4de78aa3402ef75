"""The conventions that hold for every operation, checked against the document itself."""

import re
from collections import Counter
from pathlib import Path

import jsonschema_rs
import schemathesis
from ninja.openapi.schema import OpenAPISchema

from sumeboard.api.api import api
from sumeboard.api.errors import MEANINGS
from tests.api.document import document, operations, resolved

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def those(condition):
    return [operation for operation in operations() if condition(operation)]


def test_it_is_valid_openapi():
    schemathesis.openapi.from_dict(document()).validate()
    assert document()["openapi"] == "3.1.0"


def test_no_two_schemas_or_operations_share_a_name(monkeypatch):
    """ninja would keep only the last."""
    clashes = set()

    def add(self, definitions):
        clashes.update(name for name, schema in definitions.items() if self.schemas.get(name, schema) != schema)
        self.schemas.update(definitions)

    monkeypatch.setattr(OpenAPISchema, "add_schema_definitions", add)
    api.get_openapi_schema()
    assert clashes == set()
    assert [
        name for name, uses in Counter(one.described["operationId"] for one in operations()).items() if uses > 1
    ] == []


def test_every_list_is_paged_the_same_way():
    def is_paged(operation):
        query = operation.parameters("query")
        limits = query.get("limit", {}).get("schema", {})
        takes = "cursor" in query and (limits.get("default"), limits.get("maximum")) == (50, 200)
        return takes and {"items", "next_cursor"} <= set(operation.answer()["required"])

    assert those(lambda operation: operation.is_list != ("limit" in operation.parameters("query"))) == []
    assert those(lambda operation: operation.is_list and not is_paged(operation)) == []
    assert those(lambda operation: operation.answer().get("type") == "array") == []


def test_a_filter_has_one_name_and_one_type():
    types = {"project": "integer", "user": "string", "model": "string", "since": "string", "until": "string"}
    other_names = {"project_id", "person", "username", "start", "end", "created_after", "offset", "page"}
    for operation in operations():
        query = operation.parameters("query")
        assert not other_names & query.keys(), operation
        assert all(query[name]["schema"]["type"] == types[name] for name in types.keys() & query.keys()), operation


def test_whatever_starts_work_takes_a_key_and_a_limit_and_can_be_repeated():
    def is_paying(operation):
        has_limit = "max_usd" in operation.body().get("properties", {})
        return operation.takes_key and has_limit and operation.answer("200") == operation.answer("202")

    starting = those(lambda operation: operation.takes_key or "202" in operation.described["responses"])
    assert {"POST /jobs", "POST /batches"} < set(map(str, starting))
    assert [operation for operation in starting if not is_paying(operation)] == []


def test_every_operation_needs_a_token_and_documents_its_refusals():
    refusal = document()["components"]["schemas"]["Refusal"]
    assert those(lambda operation: operation.described["security"] != [{"BearerToken": []}]) == []
    assert those(lambda operation: any(operation.answer(str(status)) != refusal for status in MEANINGS)) == []


def test_a_success_says_what_it_sends():
    def is_silent(operation):
        responses = operation.described["responses"]
        return any("content" not in responses[status] for status in {"200", "201", "202"} & responses.keys())

    assert those(is_silent) == []


def test_every_body_has_an_example_and_takes_no_unknown_field():
    assert those(lambda operation: operation.body() and not operation.body().get("examples")) == []
    assert those(lambda operation: operation.body() and operation.body().get("additionalProperties") is not False) == []


def test_every_example_fits_its_schema():
    components = document()["components"]
    examples = [(schema, each) for schema in components["schemas"].values() for each in schema.get("examples", [])]
    for response in components["responses"].values():
        content = response["content"]["application/json"]
        examples.append((resolved(content["schema"]), content["example"]))
    for schema, example in examples:
        jsonschema_rs.validate(schema | {"components": components}, example, validate_formats=True)
    assert len(examples) > len(MEANINGS)


def test_the_manual_names_only_calls_that_exist():
    def shape(call):
        return re.sub(r"{[^}]*}", "{}", call).replace("/api/v1", "")

    manual = MANUAL.read_text()
    named = re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) /[^`? ]*)", manual)
    assert {shape(call) for call in named} - {shape(str(operation)) for operation in operations()} == set()
