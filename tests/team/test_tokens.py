import re
from datetime import timedelta

import pytest
from django.test import Client

from sumeboard.accounts.actions.tokens import Limits, authenticate_token, issue_token, revoke_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Token
from sumeboard.api.api import api
from sumeboard.web.problems import Forbidden, NotFound
from tests.team.visitors import audited, browser_of


def make(actor, **form):
    page = browser_of(actor).post("/tokens/new/", {"name": "Render farm"} | form)
    assert "no-store" in page["Cache-Control"]
    return re.search(r"smb_[\w-]{40,}", page.text)[0]


def script(secret):
    return Client(headers={"Authorization": f"Bearer {secret}", "Idempotency-Key": "first"})


def test_a_token_is_shown_once_and_a_reload_makes_no_second(creator):
    secret = make(creator)
    assert authenticate_token(secret).user == creator.user
    again = browser_of(creator).post("/tokens/new/", {"name": "Render farm"})
    assert Token.objects.count() == 1
    assert secret not in again.text + browser_of(creator).get("/tokens/").text + str(audited())


def test_limited_to_projects(creator, project):
    Membership.objects.create(user=creator.user, project=Project.objects.create(name="Spring"))
    listed = script(make(creator, projects=project.pk)).get("/api/v1/projects").json()["items"]
    assert [each["name"] for each in listed] == ["General"]


def test_expiry(creator, clock):
    secret = make(creator, days=7)
    clock.shift(timedelta(days=7, seconds=-1))
    assert authenticate_token(secret)
    clock.shift(1)
    assert authenticate_token(secret) is None


def test_a_cap_refuses_until_it_is_lifted(creator, catalogue):
    secret = make(creator, day="0")
    order = ("/api/v1/jobs", {"model": "aurora-2", "input": {"prompt": "a kite"}}, "application/json")
    assert script(secret).post(*order).json()["error"]["code"] == "budget_exceeded"
    browser_of(creator).post(f"/tokens/{Token.objects.get().pk}/caps/", {"day": "", "month": "25"})
    assert script(secret).post(*order).status_code == 202
    assert "left of $25.00 per month" in browser_of(creator).get("/tokens/").text


@pytest.mark.parametrize("amount", ["-1", "NaN", "1e40", "0.001"])
def test_a_bad_cap_makes_no_token(creator, amount):
    page = browser_of(creator).post("/tokens/new/", {"name": "Render farm", "total": amount})
    assert list(page.context["caps_form"].errors) == ["total"]
    assert not Token.objects.exists()


def test_a_read_only_token_is_refused_every_write(administrator):
    reader = script(make(administrator, read_only="on"))
    codes = {}
    for path, operations in api.get_openapi_schema()["paths"].items():
        for method in operations.keys() - {"get"}:
            tries = [re.sub(r"{\w+}", value, path) for value in ("1", "00000000-0000-0000-0000-000000000000")]
            answers = [reader.generic(method.upper(), url, "{}", "application/json").json() for url in tries]
            codes[method, path] = {answer["error"]["code"] for answer in answers} - {"not_found"}
    assert codes.pop(("post", "/api/v1/jobs/wait")) == {"invalid_input"}
    assert codes == {operation: {"read_only_token"} for operation in codes}
    assert reader.get("/api/v1/jobs").status_code == 200


def test_only_its_owner_or_an_administrator_revokes(creator, manager, administrator):
    token, secret = issue_token(creator, creator.user, "Old")
    assert browser_of(manager).post(f"/tokens/{token.pk}/revoke/").status_code == 404
    assert token.hint not in browser_of(manager).get("/tokens/?everyone=1").text
    assert token.hint in browser_of(administrator).get("/tokens/?everyone=1").text
    browser_of(administrator).post(f"/tokens/{token.pk}/revoke/")
    assert authenticate_token(secret) is None
    assert audited()[-1] == f"Revoked designer’s token “Old” ({token.hint}…)."


def test_a_token_manages_no_tokens(administrator, project):
    token, _ = issue_token(administrator, administrator.user, "Narrow", Limits(projects=[project]))
    with pytest.raises(Forbidden):
        issue_token(Actor(token.user, token), token.user, "Wide")
    with pytest.raises(NotFound):
        revoke_token(Actor(token.user, token), token)
