import re

import pytest
from playwright.sync_api import expect

from tests.browser.board import compose, jobs, reaches
from tests.site import PASSWORD

pytestmark = pytest.mark.browser


def set_up_a_clients_project(page):
    page.goto("/clients/new/")
    page.get_by_label("Name").fill("Linen Co")
    page.get_by_label("Markup").fill("50")
    page.get_by_role("button", name=re.compile("Add|Save|Create")).click()
    page.goto("/projects/new/")
    page.get_by_label("Name").fill("Linen launch")
    page.get_by_label("Client").select_option(label="Linen Co")
    page.get_by_label("Reference").fill("PO-2041")
    page.get_by_role("button", name="Create project").click()


def invite_with_a_cap(page, dollars):
    page.goto("/people/invite/")
    page.get_by_label("Name", exact=True).fill("Freelancer")
    for tick in page.get_by_role("checkbox", checked=True).all():
        tick.uncheck()
    page.get_by_role("checkbox", name="Linen launch").check()
    page.get_by_label("Cap in dollars").fill(dollars)
    page.get_by_role("button", name="Create invitation").click()
    return page.get_by_label("Invitation link").input_value()


def test_a_freelancer_reaches_their_cap_and_the_client_is_billed(page, open_page, sume, prompt):
    set_up_a_clients_project(page)
    freelancer = open_page(storage_state=None)
    freelancer.goto(invite_with_a_cap(page, "0.05"))
    freelancer.get_by_label("Username").fill("freelancer")
    freelancer.get_by_label("Password", exact=True).fill(PASSWORD)
    freelancer.get_by_label("Password again").fill(PASSWORD)
    freelancer.get_by_role("button", name="Create account").click()

    expect(freelancer.locator("#composer")).to_contain_text("Billed to Linen launch · $0.05 left")
    compose(freelancer, prompt).click()
    reaches(jobs(freelancer, prompt), "completed")
    compose(freelancer, prompt).click()
    expect(freelancer.locator("#composer")).to_contain_text("the monthly cap on Freelancer has $0.02 left of $0.05")
    assert len(sume.charges(prompt)) == 1

    page.goto("/spend/budgets/")
    page.get_by_role("link", name="Change the monthly cap on Freelancer").click()
    page.get_by_label("Limit in US dollars").fill("1")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Set the monthly cap on Freelancer to $1.00.")).to_be_visible()

    freelancer.get_by_role("button", name="Generate").click()
    expect(jobs(freelancer, prompt).and_(freelancer.locator("[data-status=completed]"))).to_have_count(2)
    expect(jobs(freelancer, prompt).filter(has_text="about $")).to_have_count(0)
    assert [charge["captured_cents"] for charge in sume.charges(prompt)] == [3, 3]

    page.goto("/spend/statements/")
    page.get_by_label("Client").select_option(label="Linen Co")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Issue statement").click()
    page.get_by_role("link", name="Client’s copy").click()
    page.evaluate("addEventListener('beforeprint', () => document.body.dataset.printed = 'yes')")
    page.get_by_role("button", name="Print").click()
    expect(page.locator("body")).to_have_attribute("data-printed", "yes")
    page.emulate_media(media="print")
    printed = page.locator("body").inner_text()
    assert "Linen launch" in printed
    assert "PO-2041" in printed
    assert re.findall(r"\$[\d.]+", printed) == ["$0.09", "$0.09"]
    assert "Markup" not in printed
    assert "Library" not in printed
