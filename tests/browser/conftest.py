"""One real `sumeboard up` and one Chromium for all browser tests. Each test has a fresh, signed-in browser context."""

import os
import re
import shutil
import uuid

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site import PASSWORD, Site

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# What htmx logs when a newer request, or leaving the page, cuts one short.
ABANDONED_REQUEST = ("htmx:sendAbort", "htmx:afterRequest")
# Only ends a test that would otherwise hang.
PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "The browser tests need Chromium, which is not installed."
        )
    return path


@pytest.fixture(scope="session")
def site(chromium, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture(scope="module")
def browser(chromium):
    # Not for the whole session: Django refuses queries on a thread where Playwright's event loop is running.
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def first_run():
    """What the browser kept from following the first-run link, which can be done only once."""
    return {}


@pytest.fixture
def signed_in(site, browser, first_run):
    """A browser's storage state, signed in as the administrator `producer`."""
    if not first_run:
        page = browser.new_page()
        link = re.search(r"http://\S+/first-run/\S+", site.output())[0]
        page.goto(link)
        page.get_by_label("Username").fill("producer")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        expect(page.locator("#choose-model")).to_be_visible()
        first_run.update(link=link, state=page.context.storage_state())
        page.close()
    clear_draft(site, first_run["state"])
    return first_run["state"]


def clear_draft(site, state):
    """The composer's draft belongs to the sign-in, which all tests share."""
    cookies = {cookie["name"]: cookie["value"] for cookie in state["cookies"]}
    blank = {"project": 1, "model": "aurora-2", "csrfmiddlewaretoken": cookies["csrftoken"]}
    httpx.post(f"{site.url}/compose/", data=blank, cookies=cookies, trust_env=False).raise_for_status()


@pytest.fixture
def console_errors():
    """Script errors, policy violations and failed requests. A test that expects some removes them."""
    errors = []
    yield errors
    assert [error for error in errors if not error.startswith(ABANDONED_REQUEST)] == []


@pytest.fixture
def open_page(site, browser, signed_in, console_errors):
    contexts = []

    def open_page(**options):
        context = browser.new_context(**{"base_url": site.url, "storage_state": signed_in} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
        context.on("weberror", lambda error: console_errors.append(str(error.error)))
        page = context.new_page()
        page.goto("/")
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(open_page, sume):
    return open_page()


class RemoteSandbox:
    def __init__(self, client):
        self.client = client

    def switch(self, **switches):
        return self.client.post("/sandbox/switches", json=switches).raise_for_status().json()

    def charges(self, prompt):
        return [charge for charge in self.client.get("/sandbox/charges").json() if charge["prompt"] == prompt]


@pytest.fixture
def sume(site):
    """The site's sandbox, made quick for this test."""
    with httpx.Client(base_url=site.sandbox_url, trust_env=False) as client:
        sandbox = RemoteSandbox(client)
        usual = sandbox.switch()
        sandbox.switch(render_seconds=0.2, capture_seconds=0, poll_hint=1, small_media=True)
        yield sandbox
        sandbox.switch(**usual)


@pytest.fixture
def prompt():
    """Tells this test's jobs from the others on the shared board."""
    return f"A harbour at dawn {uuid.uuid4().hex[:8]}"
