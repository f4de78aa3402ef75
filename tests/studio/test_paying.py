from decimal import Decimal

import pytest

from jobs.actions.budgets import set_budget
from jobs.models import Budget, Job, Quote
from jobs.money import CENT
from sumeboard.accounts.models import AuditEntry
from tests.spend.money import limit
from tests.studio.pages import HTMX, as_posted, filled, toast


def press(client, form, **changes):
    return client.post("/", form | changes, headers=HTMX)


def test_a_price_above_the_one_shown_is_asked_about(designer, sandbox, engine):
    form = filled(designer)
    sandbox.switches.price_factor = 2
    Quote.objects.all().delete()

    asked = press(designer, form).context["question"].micros
    assert asked == 2 * int(form["shown_micros"])
    assert press(designer, form, agreed=asked - 1).context["question"].micros == asked
    assert not Job.objects.exists()

    assert toast(press(designer, form, agreed=asked)) == "Started."
    assert "not sent twice" in toast(press(designer, form, shown_micros=asked))
    engine.finish()
    assert len(sandbox.charges()) == 1


def test_nothing_is_charged_before_a_price_has_been_shown(designer):
    assert "Generate for $" in press(designer, filled(designer), shown_micros="").text
    assert not Job.objects.exists()


def test_a_large_total_needs_consent(designer, settings):
    form = filled(designer, takes=2)
    settings.CONFIRM_ABOVE_USD = Decimal(int(form["shown_micros"]) - 1) / 1_000_000

    assert "Generate for $" in press(designer, form).text
    assert not Job.objects.exists()

    press(designer, form, agreed=form["shown_micros"])
    assert (Job.objects.count(), AuditEntry.objects.filter(topic="consents").count()) == (2, 1)


def test_an_unknown_price_needs_consent_and_cannot_pass_a_budget(designer, sandbox, administrator):
    sandbox.inject("estimate", "html", times=100)
    form = filled(designer)

    assert "Generate at an unknown price" in press(designer, form).text
    assert not Job.objects.exists()
    assert toast(press(designer, form, agreed="unknown")) == "Started."

    set_budget(administrator, Budget(micros=500 * CENT))
    assert "cannot be kept within" in press(designer, filled(designer), agreed="unknown").text
    assert Job.objects.count() == 1


def test_the_composer_says_what_is_left_and_a_refusal_keeps_the_draft(designer, administrator, project):
    set_budget(administrator, Budget(project=project, micros=CENT))

    page = designer.post("/", filled(designer, prompt="worth keeping", takes=8))

    assert "Billed to <strong>General</strong>" in page.text
    assert "A manager of the project can raise it." in page.text
    assert "$0.01 left" in designer.get("/").text
    assert as_posted(page).items() >= {"prompt": "worth keeping", "takes": "8"}.items()
    assert not Job.objects.exists()


@pytest.mark.parametrize("view", ["grid", "list"])
def test_one_consent_from_a_card_continues_all_jobs_whose_price_rose(designer, engine, sandbox, view):
    designer.post("/", filled(designer, takes=2))
    engine.clock.shift(3600)
    sandbox.switches.price_factor = 2
    engine.finish()
    assert "/new-prices/" in designer.get("/", {"view": view}).text
    total = designer.get("/new-prices/").context["rise"].to_micros

    assert designer.post("/new-prices/").status_code == 409
    assert designer.post("/new-prices/", {"agreed": total - 1}).status_code == 409
    assert sandbox.charges() == []
    designer.post("/new-prices/", {"agreed": total})
    engine.finish()

    assert len(sandbox.charges()) == 2


def test_a_clip_is_priced_once_sume_has_it(designer, upload, engine, monkeypatch):
    monkeypatch.setattr("jobs.upstream.PATIENCE_SECONDS", 0.1)
    form = filled(designer, model="subtitler", **{"input.video_url": upload("video").handle}) | {"input.duration": 3}

    assert designer.post("/compose/", form).context["price"].is_coming
    engine.finish()
    assert designer.post("/compose/", form).context["price"].micros > 0


def test_nobody_is_asked_to_agree_to_what_their_budget_refuses(designer, administrator, project):
    limit(administrator, "2", project=project)
    form = filled(designer, model="daydream-3", takes=8)

    assert "only $2.00 left" in designer.post("/compose/", form, headers=HTMX).text
    answer = designer.post("/", form, headers=HTMX)
    assert answer.context["question"] is None
    assert "has $2.00 left" in answer.text
