import re

import pytest

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role, User
from tests.team.visitors import browser_of, finance

EVERYONES = {"/inbox/", "/projects/", "/tokens/"}
WORK = {"/library", "/spend/"}
LIMITED = {*WORK, "/people/", "/audit/", "/admin/", "/admin/jobs/cataloguemodel/", "/admin/jobs/workspace/"}


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("newcomer", set()),
        ("viewer", WORK),
        ("manager", {*WORK, "/people/", "/audit/"}),
        ("finance", {"/spend/", "/audit/"}),
        ("administrator", LIMITED),
    ],
)
def test_the_header_offers_what_works_for_each_person(who, expected, member, manager, administrator, catalogue):
    people = {
        "newcomer": Actor(User.objects.create_user("newcomer")),
        "viewer": member("reviewer", Role.VIEWER),
        "manager": manager,
        "finance": finance(),
        "administrator": administrator,
    }
    browser = browser_of(people[who])
    header = re.search(r'<header class="masthead">.*?</header>', browser.get("/tokens/").text, re.DOTALL)[0]
    links = set(re.findall(r'<a [^>]*href="([^"]+)"', header))
    assert links >= EVERYONES
    assert links & LIMITED == expected
    assert {link: browser.get(link, follow=True).status_code for link in links} == dict.fromkeys(links, 200)
