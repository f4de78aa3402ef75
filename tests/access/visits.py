"""Makes an expectation's request as one visitor, and undoes whatever it changed."""

import json
import re
import uuid
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.contrib.messages import ERROR, get_messages
from django.core.files import File
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

WRITE = re.compile(r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "(?!django_|\w*cache)(\w+)"')
REFUSALS = {401, 403, 404, 422}


def _routes(patterns=None, namespace="", parameters=()):
    """Each route's name, with the parameters in its path."""
    found = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            found |= _routes(each.url_patterns, f"{each.namespace}:" if each.namespace else namespace, names)
        elif each.name:
            found[f"{namespace}{each.name}"] = names
    return found


ROUTES = _routes()


def unknown(ids):
    """Ids of the same kinds, which name nothing."""
    others = {uuid.UUID: uuid.uuid4, int: lambda: 987_654, str: lambda: "unknown"}
    return {name: others[type(value)]() for name, value in ids.items()}


@dataclass(frozen=True)
class Visit:
    url: str
    response: object
    written: set

    @property
    def status(self):
        return self.response.status_code

    @property
    def text(self):
        return f"{self.response.getvalue().decode(errors='replace')} {self.response.headers} {self.response.cookies}"

    def shows(self, secrets):
        return [secret for secret in secrets if secret in self.text]

    @property
    def gist(self):
        """The answer without the ids and random values that differ between any two."""
        return self.status, re.sub(
            r"[\w%/=?-]*\d[\w%-]*|\w{32,}", "", self.response.getvalue().decode(errors="replace")
        )

    @property
    def is_refusal(self):
        return self.status in REFUSALS or self.response.get("Location", "").startswith(("/sign-in/?", "/admin/login/?"))

    @property
    def complains(self):
        """A form comes back with its errors, or the next page will show one."""
        form = self.response.context and self.response.context.get("form")
        return bool(form and form.errors) or any(
            each.level == ERROR for each in get_messages(self.response.wsgi_request)
        )


class Visitor:
    def __init__(self, user=None, secret=None, *, checks_csrf=False):
        headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": "walk"} if secret else {}
        self.client = Client(checks_csrf, raise_request_exception=False, headers=headers)
        if user:
            self.client.force_login(user)
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}

    def ask(self, name, ask, ids):
        path = {each: f"{{{each.removesuffix('_id')}}}" for each in ROUTES[name]} | ask.path
        return self.visit(ask.method, reverse(name, kwargs=_filled(path, ids)), _filled(ask.data, ids))

    def visit(self, method, url, data=None):
        client, written, data = self.client, set(), data or {}
        client.cookies = SimpleCookie(self.cookies)

        def note_writes(execute, sql, parameters, many, context):
            result = execute(sql, parameters, many, context)
            if sql.startswith("INSERT") or context["cursor"].rowcount > 0:
                written.update(WRITE.findall(sql))
            return result

        with transaction.atomic(), connection.execute_wrapper(note_writes):
            if method in ("GET", "DELETE"):
                response = client.generic(method, url := f"{url}?{urlencode(data, doseq=True)}".removesuffix("?"))
            elif method == "POST" and (isinstance(data.get("file"), File) or not url.startswith("/api/")):
                response = client.post(url, data)
            else:
                response = client.generic(method, url, json.dumps(data), "application/json")
            transaction.set_rollback(True)
        return Visit(url, response, written)


def _filled(value, ids):
    match value:
        case dict():
            return {name: _filled(each, ids) for name, each in value.items()}
        case list():
            return [_filled(each, ids) for each in value]
        case str() if isinstance(ids.get(value[1:-1]), int):
            return ids[value[1:-1]]
        case str():
            return value.format_map(ids)
    return value() if callable(value) else value
