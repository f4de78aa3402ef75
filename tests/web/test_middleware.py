import uuid

import pytest
from django.template.loader import render_to_string
from django.test import Client

from sumeboard.accounts.models import User

pytestmark = pytest.mark.django_db

HTMX = {"HX-Request": "true"}


@pytest.fixture
def signed_in(client):
    client.force_login(User.objects.create_user("designer"))
    return client


def test_pages_forbid_inline_scripts_and_eval(client):
    response = client.get("/sign-in/")

    assert "default-src 'self';" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "HX-Request" in response["Vary"]


@pytest.mark.parametrize(
    ("page", "then"), [("http://testserver/?view=list", "/%3Fview%3Dlist"), ("https://elsewhere.example/x", "/")]
)
def test_an_expired_sign_in_opens_the_sign_in_page_and_returns_to_the_page(client, page, then):
    response = client.get("/refresh/", headers=HTMX | {"HX-Current-URL": page})

    assert (response.status_code, response["HX-Redirect"]) == (200, f"/sign-in/?next={then}")


def test_a_problem_is_a_page_or_for_htmx_a_sentence(signed_in):
    url = f"/jobs/{uuid.uuid4()}/cancel/"

    page, sentence = signed_in.post(url), signed_in.post(url, headers=HTMX)

    assert page.status_code == sentence.status_code == 404
    assert sentence["Content-Type"].startswith("text/plain")
    assert f"<p>{sentence.text}</p>" in page.text
    assert "<h1>Not found</h1>" in page.text


def test_error_pages_are_our_own(signed_in):
    assert "There is nothing at this address" in signed_in.get("/nowhere/").text
    assert "This form has expired" in Client(enforce_csrf_checks=True).post("/sign-in/").text


def test_the_crash_page_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in render_to_string("500.html")


@pytest.mark.parametrize("page", ["400.html", "500.html", "review/guest/base.html"])
@pytest.mark.parametrize("is_sandbox", [True, False])
def test_even_pages_with_no_context_say_when_it_is_the_sandbox(page, is_sandbox, settings):
    settings.SUME_SANDBOX = is_sandbox
    assert ("Sandbox" in render_to_string(page)) == is_sandbox
