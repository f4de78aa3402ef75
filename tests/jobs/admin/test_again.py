import re

import pytest

from jobs.models import Job

JOBS = "/admin/jobs/job/"


@pytest.fixture
def ended(client, administrator, make_job, engine):
    client.force_login(administrator.user)
    job = make_job()
    engine.finish(job)
    return job


def ask(client, *jobs):
    page = client.post(JOBS, {"action": "run_again", "_selected_action": [job.pk for job in jobs]})
    return page, dict(re.findall(r'type="hidden" name="([\w-]+)" value="([\w-]+)"', page.text))


def test_it_shows_the_price_first_and_a_double_click_pays_once(client, ended, make_job, engine, sandbox):
    page, agreed = ask(client, ended, make_job("still waiting"))
    assert "Run 1 job for $0.11" in page.text
    assert "Left out. This job has not ended." in page.text
    assert Job.objects.count() == 2
    client.post(JOBS, agreed)
    assert "not sent twice" in client.post(JOBS, agreed, follow=True).text
    engine.finish()
    assert [charge.prompt for charge in sandbox.charges()].count(ended.prompt) == 2


def test_a_price_that_rose_since_it_was_shown_is_refused(client, ended, sandbox, clock):
    _, agreed = ask(client, ended)
    sandbox.switches.price_factor = 2
    clock.shift(120)
    assert "The price is $0.22, which is over $0.11." in client.post(JOBS, agreed, follow=True).text
    assert Job.objects.count() == 1


def test_a_job_whose_price_was_not_shown_is_not_ordered(client, ended):
    _, agreed = ask(client, ended)
    del agreed[f"price-{ended.pk}"]
    assert "No price was confirmed" in client.post(JOBS, agreed, follow=True).text
    assert Job.objects.count() == 1
