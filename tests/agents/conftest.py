"""Agents that reach the real ASGI application in process."""

from contextlib import ExitStack

import httpx2
import pytest
from django.db import connection

from sumeboard.accounts.actions.tokens import Limits, issue_token
from sumeboard.asgi import application
from tests.agents.agent import over_http


@pytest.fixture
def connect(transactional_db, catalogue, creator, monkeypatch):
    """Connects an agent with a new token, which it keeps as `token` and `secret`."""
    # Or the application's threads would keep the test database from being dropped.
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    with ExitStack() as stack:

        def connect(actor=creator, *, name="Storyboard agent", **limits):
            token, secret = issue_token(actor, actor.user, name, Limits(**limits))
            transport = httpx2.ASGITransport(application)
            agent = stack.enter_context(over_http("http://testserver", secret, transport=transport))
            agent.token, agent.secret = token, secret
            return agent

        yield connect


@pytest.fixture
def agent(connect):
    return connect()
