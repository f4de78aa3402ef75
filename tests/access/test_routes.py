"""Walks every route as each kind of visitor. A new route fails here until it has an expectation."""

import pytest

from tests.access.asks import EVERYONE, NOBODY, Ask
from tests.access.pages import PAGES
from tests.access.visits import ROUTES, Visitor, unknown
from tests.access.world import COST, NAME, WORK

HIDDEN_FROM = {"stranger": (NAME, WORK, COST), "outsider": (NAME, WORK, COST), "finance": (WORK,)}


def fault_in(visitor, role, name, ask, world):
    visit = visitor.ask(name, ask, world.ids)
    if visit.status == 500:
        return "crashes"
    if role in ask.who and (visit.is_refusal or visit.status == 400):
        return f"refuses with {visit.status}"
    if role not in ask.who and not (visit.is_refusal or visit.complains):
        return f"answers {visit.status}"
    if role not in ask.who and visit.written:
        return f"refuses, and yet writes to {visit.written}"
    if "secret" in ask.path:
        # Whoever has the link is meant to see what it leads to.
        return None
    if shown := visit.shows(HIDDEN_FROM.get(role, ())):
        return f"shows {shown}"
    if role == "outsider" and visit.gist != visitor.ask(name, ask, unknown(world.ids)).gist:
        return "tells what exists from what does not"
    return None


def walk(visitor, role, expectations, world):
    asks = [(name, ask) for name, asks in expectations.items() for ask in asks]
    found = [(name, ask, fault_in(visitor, role, name, ask, world)) for name, ask in asks]
    if faults := [f"{ask.method} {name} {fault}" for name, ask, fault in found if fault]:
        pytest.fail("\n".join(faults), pytrace=False)


def signed_in(world, role, **options):
    return Visitor(world.people[role].user if role in world.people else None, **options)


def test_every_route_has_an_expectation():
    assert {name for name in ROUTES if not name.startswith(("admin:", "api:"))} == set(PAGES)


def test_a_page_takes_no_method_that_has_no_expectation(world):
    visitor = signed_in(world, "administrator")
    unstated = [
        (name, method)
        for name, asks in PAGES.items()
        for method in {"GET", "POST"} - {ask.method for ask in asks}
        if visitor.ask(name, Ask(method, NOBODY, {}, asks[0].path), world.ids).status != 405
    ]
    assert unstated == []


def test_no_page_takes_a_post_without_its_csrf_token(world):
    visitor = signed_in(world, "administrator", checks_csrf=True)
    posts = [(name, ask) for name, asks in PAGES.items() for ask in asks if ask.method == "POST"]
    unguarded = {name for name, ask in posts if visitor.ask(name, ask, world.ids).status != 403}
    assert unguarded == {"sume-webhook"}


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_pages(world, role):
    walk(signed_in(world, role), role, PAGES, world)
