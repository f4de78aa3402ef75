import uuid

import httpx
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_set_up_a_project_and_a_token_for_it(site, open_page):
    name = f"Spring {uuid.uuid4().hex[:8]}"
    page = open_page(viewport={"width": 360, "height": 740})
    page.get_by_label("Account menu").click()
    page.get_by_role("link", name="Projects", exact=True).click()
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Create project").click()
    page.get_by_label("Username").fill("producer")
    page.get_by_role("button", name="Add member").click()
    page.get_by_role("button", name="Manager").click()
    expect(page.get_by_role("button", name="Manager", pressed=True)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    project_page = page.url

    page.goto("/tokens/new/")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("checkbox", name=name).check()
    page.get_by_label("Per day").fill("5")
    page.get_by_role("button", name="Make token").click()
    bearer = {"Authorization": f"Bearer {page.get_by_label('Token', exact=True).input_value()}"}
    page.get_by_role("link", name="Done").click()
    expect(page.get_by_text("$5.00 left of $5.00 per day")).to_be_visible()
    with httpx.Client(base_url=site.url, headers=bearer, trust_env=False) as script:
        assert [each["name"] for each in script.get("/api/v1/projects").json()["items"]] == [name]
        page.locator(".row", has_text=name).get_by_role("link", name="Revoke").click()
        page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
        expect(page.get_by_text(f"Revoked “{name}”.")).to_be_visible()
        assert script.get("/api/v1/projects").status_code == 401

    page.goto(project_page)
    page.get_by_role("button", name="Archive").click()
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text(f"Archived project “{name}”.")).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("harbour\n")
    page.wait_for_url("/library?q=harbour*")
