import httpx
import pytest

from tests.site import PASSWORD, Site

PUBLIC = {"SUMEBOARD_PUBLIC_URL": "https://board.example.com", "SUME_WEBHOOK_SECRET": "whsec_1"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("https"), PUBLIC) as site:
        yield site


@pytest.fixture
def plain(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as client:
        yield client


def test_the_deployment_check_is_clean(site):
    assert "no issues (0 silenced)" in site.manage("check", "--deploy", "--fail-level", "WARNING")


def test_pages_move_to_https_while_programs_are_answered_behind_the_proxy(plain):
    assert plain.get("/sign-in/").headers["Location"] == "https://board.example.com/sign-in/"
    assert plain.get("/healthz").json()["status"]
    assert plain.post("/webhooks/sume", json={}).status_code in (400, 401)
    assert plain.get("/api/v1/jobs").status_code == 401


def test_behind_the_proxy_a_visitor_cannot_choose_their_address(site, plain):
    site.create_administrator("owner")
    proxied = {"Host": "board.example.com", "X-Forwarded-Proto": "https", "Origin": "https://board.example.com"}
    page = plain.get("/sign-in/", headers=proxied)
    token = page.cookies["csrftoken"]
    assert "Secure" in page.headers["Set-Cookie"]
    assert "max-age" in page.headers["Strict-Transport-Security"]

    def attempt(password, forwarded_for):
        headers = proxied | {"X-Forwarded-For": forwarded_for, "Cookie": f"csrftoken={token}", "X-CSRFToken": token}
        return plain.post("/sign-in/", data={"login": "owner", "password": password}, headers=headers)

    for claimed in range(5):
        attempt("wrong", f"198.51.100.{claimed}, 192.0.2.1")

    assert "Too many wrong tries" in attempt(PASSWORD, "198.51.100.99, 192.0.2.1").text
    assert attempt(PASSWORD, "192.0.2.2").status_code == 302
