"""axe-core looks at every page that has an expectation, in both themes."""

import socket
import threading
from contextlib import contextmanager
from functools import cache

import pytest
import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from sumeboard.asgi import application
from tests.access.pages import PAGES
from tests.access.visits import Visitor
from tests.browser.conftest import QUIET, chromium  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

# A theme changes only colours.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}


@contextmanager
def serving():
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", ws="none", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def pages_of(world):
    """Each page's address, with the visitor who is shown it. Of pages drawn by the same templates, one is enough."""
    visitors = [Visitor(world.people["administrator"].user), Visitor(world.creator.user), Visitor()]
    found = {}
    for name, ask in ((name, ask) for name, asks in PAGES.items() for ask in asks if ask.method == "GET"):
        for visitor in visitors:
            visit = visitor.ask(name, ask, world.ids)
            if visit.status in (200, 404) and "<html" in visit.text:
                found.setdefault(frozenset(each.name for each in visit.response.templates), (visit.url, visitor))
                if visit.status == 200:
                    break
    return list(found.values())


def violations(page, theme):
    page.emulate_media(color_scheme=theme)
    found = Axe().run(page, options={"resultTypes": ["violations"], **RULES[theme]}).response["violations"]
    grave = [each for each in found if each["impact"] in ("serious", "critical")]
    return [f"{page.url} in {theme}: {each['id']} at {each['nodes'][0]['target']}" for each in grave]


def test_no_page_has_a_serious_violation(world, chromium):  # noqa: F811
    pages, found = pages_of(world), []
    with serving() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)

        @cache
        def tab_of(visitor):
            page = browser.new_page(base_url=url, reduced_motion="reduce")
            page.context.add_cookies(
                [{"name": name, "value": value, "url": url} for name, value in visitor.cookies.items()]
            )
            return page

        for path, visitor in pages:
            (page := tab_of(visitor)).goto(path)
            found += [violation for theme in RULES for violation in violations(page, theme)]

    assert len(pages) > 50
    assert found == []
