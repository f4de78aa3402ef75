from collections.abc import Callable
from dataclasses import dataclass, field, replace
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.studio.pages import HTMX


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Case:
    method: str
    route: str
    args: tuple = ()
    given: dict = field(default_factory=dict)
    label: str = ""
    arrange: Callable | None = None

    def after(self, arrange):
        """`arrange` runs before each request, untimed, and is rolled back with it."""
        return replace(self, arrange=arrange)

    def __str__(self):
        return f"{self.method} {self.route}{f', {self.label}' if self.label else ''}"

    def send(self, client, role):
        url, is_api = reverse(self.route, args=self.args), self.route.startswith(("api:", "mcp"))
        headers = {"Authorization": f"Bearer {role}", "Idempotency-Key": uuid4().hex} if is_api else {}
        files = {
            name: SimpleUploadedFile(one.name, one.content) for name, one in self.given.items() if type(one) is File
        }
        if self.method == "GET":
            return client.get(url, self.given, headers=headers)
        if files or not is_api:
            return client.post(url, self.given | files, headers=headers or HTMX)
        return getattr(client, self.method.lower())(url, self.given, content_type="application/json", headers=headers)


def _maker(method):
    return lambda route, *args, label="", **given: Case(method, route, args, given, label)


get, post, put, patch, delete = map(_maker, ["GET", "POST", "PUT", "PATCH", "DELETE"])
