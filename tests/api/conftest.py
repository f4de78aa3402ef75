import uuid

import pytest
from django.test import Client

from sumeboard.accounts.actions.tokens import issue_token


class Api:
    """The API as one person's script sees it."""

    def __init__(self, actor):
        self.headers = {"Authorization": f"Bearer {issue_token(actor, actor.user, 'Script')[1]}"}
        self.client = Client(headers=self.headers, enforce_csrf_checks=True)

    def get(self, path, query=None):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, body="", key=None):
        headers = {"Idempotency-Key": uuid.uuid4().hex if key is None else key}
        return self.client.post(f"/api/v1{path}", body, "application/json", headers=headers)

    def pages(self, path, **query):
        """The items of each page of a list."""
        page = self.get(path, query).json()
        rest = self.pages(path, **query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [page["items"], *rest]

    def send(self, method, path, body=""):
        return getattr(self.client, method.lower())(f"/api/v1{path}", body, "application/json")


@pytest.fixture
def api(creator):
    return Api(creator)
