"""The OpenAPI document, as a client reads it."""

import json
from dataclasses import dataclass
from functools import cache

from django.test import Client


@cache
def document():
    return json.loads(Client().get("/api/v1/openapi.json").content)


def resolved(part):
    [part] = part.get("allOf", [part])
    while "$ref" in part:
        kind, name = part["$ref"].split("/")[-2:]
        part = document()["components"][kind][name]
    return part


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    described: dict

    def __repr__(self):
        return f"{self.method} {self.path.removeprefix('/api/v1')}"

    def parameters(self, place):
        return {each["name"]: each for each in self.described["parameters"] if each["in"] == place}

    def body(self, content_type="application/json"):
        content = self.described.get("requestBody", {}).get("content", {})
        return resolved(content[content_type]["schema"]) if content_type in content else {}

    def answer(self, status="200"):
        content = resolved(self.described["responses"].get(status, {})).get("content", {})
        return resolved(content.get("application/json", {}).get("schema", {}))

    @property
    def takes_key(self):
        return self.parameters("header").get("Idempotency-Key", {}).get("required", False)

    @property
    def is_list(self):
        return self.method == "GET" and "items" in self.answer().get("properties", {})


def operations():
    return [
        Operation(method.upper(), path, described)
        for path, methods in document()["paths"].items()
        for method, described in methods.items()
    ]
