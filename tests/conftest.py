"""Fixtures for tests that run the real actions and engine against the sandbox, in process."""

import uuid

import httpx
import pytest
import time_machine
from django.utils import timezone

from jobs import upstream
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.engine.workers import refresh_catalogue
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role, User
from sumeboard.sandbox import Sandbox
from tests.engine import Engine


@pytest.fixture
def sandbox(monkeypatch):
    """The Sume that the code under test talks to."""
    sandbox = Sandbox()
    with httpx.Client(transport=sandbox.transport()) as client:
        monkeypatch.setattr(upstream, "http", lambda: client)
        yield sandbox


@pytest.fixture
def catalogue(db, sandbox):
    refresh_catalogue()


@pytest.fixture
def clock():
    """Time stands still, for Sumeboard and the sandbox alike, until `clock.shift(seconds)`."""
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


@pytest.fixture
def engine(catalogue, clock):
    return Engine(clock)


@pytest.fixture
def project(db):
    return Project.objects.get_or_create(name="General")[0]


@pytest.fixture
def member(project):
    """Makes the Actor of a new person with a role in a project."""

    def add(username, role=Role.CREATOR, project=project):
        user = User.objects.create_user(username)
        Membership.objects.create(user=user, project=project, role=role)
        return Actor(user)

    return add


@pytest.fixture
def creator(member):
    return member("designer")


@pytest.fixture
def manager(member):
    return member("producer", Role.MANAGER)


@pytest.fixture
def administrator(project):
    return Actor(User.objects.create_superuser("administrator"))


@pytest.fixture
def make_job(catalogue, creator):
    """Stores a waiting job through the real action."""

    def make(prompt="a paper boat", *, model="aurora-2", actor=creator, **inputs):
        order = Order(model, {"prompt": prompt, **inputs})
        return create_jobs(actor, [order], key=uuid.uuid4().hex).jobs.get()

    return make
