import uuid
from decimal import Decimal

import pytest

from jobs import upstream
from jobs.sume.client import submit_body
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Membership, Project, Role, User
from sumeboard.spend.periods import Period, today


@pytest.fixture
def acme(project):
    project.client, project.reference = Client.objects.create(name="Acme", markup_percent=Decimal("37.5")), "PO-1"
    project.save()
    return project.client


@pytest.fixture
def other(manager):
    """A second project that the manager manages."""
    other = Project.objects.create(name="Autumn")
    Membership.objects.create(user=manager.user, project=other, role=Role.MANAGER)
    return other


@pytest.fixture
def finance(db):
    return Actor(User.objects.create_user("accountant", is_finance=True))


@pytest.fixture
def month(clock):
    return Period.month_of(today())


@pytest.fixture
def paid_job(make_job, engine, sandbox):
    sandbox.switches.update({"small_media": True, "render_seconds": 1})

    def make(prompt="a paper boat", cents=None):
        engine.finish(job := make_job(prompt))
        if cents is not None:
            with job.locked():
                job.book(cents * 10_000)
        return job

    return make


@pytest.fixture
def elsewhere(catalogue, sandbox):
    """Makes a job at Sume as another program on the same key would."""
    sandbox.switches.update({"small_media": True, "render_seconds": 1})

    def make(prompt="made by a script", key=None):
        return upstream.sume().submit("image", submit_body("aurora-2", {"prompt": prompt}, ""), key or uuid.uuid4().hex)

    return make
