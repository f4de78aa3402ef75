"""Real threads and real commits. Set TEST_DATABASE_URL to run them on PostgreSQL."""

from functools import partial

import pytest

from jobs.actions.cancel import cancel
from jobs.models import Job
from tests.api.conftest import Api
from tests.spend.money import THIRTY_CENTS, limit, micros, order, signed_in
from tests.studio.pages import filled
from tests.threads import at_once

ADMIN = "/admin/jobs/job/"


def by_form(actor):
    client, options = signed_in(actor), {f"input.{name}": value for name, value in THIRTY_CENTS.input.items()}
    return partial(client.post, "/", filled(client, model=THIRTY_CENTS.model, **options), follow=True)


def by_api(actor):
    return partial(Api(actor).post, "/jobs", {"model": THIRTY_CENTS.model, "input": THIRTY_CENTS.input})


def by_admin(actor, job):
    client, chosen = signed_in(actor), {"action": "run_again", "_selected_action": job.pk}
    shown = client.post(ADMIN, chosen).context
    agreed = {"press": shown["press"], f"price-{job.pk}": shown["total"]}
    return partial(client.post, ADMIN, chosen | agreed, follow=True)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("scope", ["site", "project"])
def test_with_a_dollar_left_twenty_jobs_of_thirty_cents_admit_exactly_three(
    scope, administrator, creator, manager, project, engine, sandbox
):
    ended = cancel(creator, order(creator).uuid).job
    order(creator)
    budget = limit(administrator, "1.30", project=project if scope == "project" else None)
    ways = [partial(by_form, creator), partial(by_api, manager), partial(by_admin, administrator, ended)]

    answers = at_once([ways[number % 3]() for number in range(20)])

    assert sum("has $0.10 left of $1.30" in answer.text for answer in answers) == 17
    assert Job.objects.count() == 2 + 3
    engine.finish()
    assert [charge.captured_cents for charge in sandbox.charges()] == [30] * (1 + 3)
    assert budget.used_micros() == micros("1.20")
