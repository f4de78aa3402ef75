import uuid

import httpx
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def make(site, prompt, count):
    headers = {"Authorization": f"Bearer {site.token('producer')}", "Idempotency-Key": uuid.uuid4().hex}
    body = {"jobs": [{"model": "aurora-2", "input": {"prompt": prompt}}] * count, "project": 1}
    httpx.post(f"{site.url}/api/v1/batches", json=body, headers=headers, trust_env=False).raise_for_status()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_culling_by_keyboard(site, page, prompt):
    make(site, prompt, 6)
    page.goto(f"/library?q={prompt}&project=1")
    tiles, ticked = page.locator(".tile"), page.locator(".tile:has(:checked)")
    expect(tiles).to_have_count(6)

    # Quick keys each land on their own tile.
    press(page, "ArrowRight p ArrowRight x ArrowRight p u")
    for index, verdict in enumerate(["picked", "rejected", ""]):
        expect(tiles.nth(index)).to_have_attribute("data-verdict", verdict)

    # A range outlives its tiles' redrawing, and a visit to the viewer.
    press(page, "Shift+ArrowRight Shift+ArrowRight Shift+ArrowRight Shift+ArrowLeft p")
    expect(page.locator(".tile[data-verdict=picked]")).to_have_count(4)
    expect(ticked).to_have_count(3)
    with page.expect_navigation():
        press(page, "Enter")
    page.go_back()
    expect(ticked).to_have_count(3)

    # Letters typed as a name are not shortcuts.
    press(page, "a")
    page.keyboard.type(f"xup {prompt}\n")
    expect(page.get_by_role("link", name=f"xup {prompt}")).to_be_visible()

    press(page, "Delete")
    expect(tiles).to_have_count(3)
    expect(ticked).to_have_count(0)

    page.get_by_label("Status").select_option("In the trash")
    expect(page.get_by_role("heading", name="Trash")).to_be_visible()
    tiles.first.get_by_role("checkbox").check()
    tiles.last.click(modifiers=["Shift"])
    page.get_by_role("button", name="Restore").click()
    expect(tiles).to_have_count(0)

    page.get_by_role("link", name=f"xup {prompt}").click()
    expect(page.locator(".tile[data-verdict=picked]")).to_have_count(3)
