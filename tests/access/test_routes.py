"""Walks every route as each kind of visitor. A new route fails here until it has an expectation."""

from dataclasses import replace

from sumeboard.accounts.actions.tokens import Limits, issue_token
from tests.access.asks import EVERYONE, NOBODY, SIGNED_IN, Ask
from tests.access.operations import OPERATIONS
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
    if name.startswith("refresh") and visit.written:
        return f"writes to {visit.written}, which its snapshot would undo"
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
    return [f"As {role}, {ask.method} {name} {fault}" for name, ask, fault in found if fault]


def signed_in(world, role, **options):
    return Visitor(world.people[role].user if role in world.people else None, **options)


def with_token(world, role, **limits):
    actor = world.people[role]
    return Visitor(secret=issue_token(actor, actor.user, "Walk", Limits(**limits))[1])


def test_every_route_has_an_expectation():
    assert {name for name in ROUTES if not name.startswith("admin:")} == {*PAGES, *OPERATIONS}


def test_pages_answer_each_role_as_stated(world):
    faults = [fault for role in sorted(EVERYONE) for fault in walk(signed_in(world, role), role, PAGES, world)]
    assert not faults, "\n".join(faults)


def test_the_api_answers_each_role_as_stated(world):
    faults = [fault for role in sorted(SIGNED_IN) for fault in walk(with_token(world, role), role, OPERATIONS, world)]
    assert not faults, "\n".join(faults)


def test_a_page_takes_no_other_method_and_no_post_without_its_csrf_token(world):
    visitor, careless = signed_in(world, "administrator"), signed_in(world, "administrator", checks_csrf=True)
    for name, asks in PAGES.items():
        stated = {ask.method: ask for ask in reversed(asks)}
        for method in {"GET", "POST"} - stated.keys():
            assert visitor.ask(name, Ask(method, NOBODY, {}, asks[0].path), world.ids).status == 405, name
        if "POST" in stated and name != "sume-webhook":
            assert careless.ask(name, stated["POST"], world.ids).status == 403, name


def test_a_sign_in_opens_nothing_of_the_api_and_a_token_no_page(world):
    assert walk(signed_in(world, "administrator"), "stranger", OPERATIONS, world) == []
    assert walk(with_token(world, "administrator"), "stranger", PAGES, world) == []


def test_a_token_does_no_more_than_its_limits_allow(world):
    # MCP refuses tool by tool. Prices are for those who may generate, and markups for those who may bill.
    reading_posts = {"api:wait_for_jobs", "mcp"}
    withheld = {"api:quote_redo", "api:preview_version", "api:preview_statement", "api:list_clients"}
    reading = {
        name: [
            ask if name in reading_posts or (ask.method == "GET" and name not in withheld) else replace(ask, who=NOBODY)
            for ask in asks
        ]
        for name, asks in OPERATIONS.items()
    }
    faults = [
        *walk(with_token(world, "administrator", read_only=True), "administrator", reading, world),
        *walk(with_token(world, "administrator", projects=[world.elsewhere]), "outsider", OPERATIONS, world),
    ]
    assert not faults, "\n".join(faults)
