import pytest
from playwright.sync_api import expect

from tests.library.media import ROTATED_HEIC, unlike_any_other
from tests.site import until

pytestmark = pytest.mark.browser


def files(*named):
    return [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in named]


def test_references_are_added_ordered_and_never_missed(page, sume, prompt, console_errors):
    field = page.locator('[data-references="input.image_urls"]')
    tiles, chooser = field.locator("li[data-title]"), field.locator("[type=file]")
    page.get_by_label("Prompt").fill(prompt)

    def order():
        return tiles.evaluate_all("tiles => tiles.map((tile) => tile.dataset.asset)")

    chooser.set_input_files(files(("phone.heic", ROTATED_HEIC.read_bytes()), ("empty.png", b"")))
    expect(field.get_by_role("alert")).to_have_text("“empty.png” is empty.")
    assert "422" in console_errors.pop()
    expect(tiles.locator("img")).to_have_js_property("naturalHeight", 128)

    held = []
    page.route("**/references/drop/", lambda route: held.append(route))
    chooser.set_input_files(files((f"{prompt}.jpg", unlike_any_other("JPEG"))))
    page.get_by_role("button", name="Generate").click()
    expect(page.locator("#toasts")).to_contain_text("still uploading")
    held[0].continue_()
    expect(tiles).to_have_count(2)

    phone, other = order()
    tiles.first.get_by_role("button").first.press("ArrowRight")
    assert order() == [other, phone]
    tiles.last.drag_to(tiles.first)
    assert order() == [phone, other]
    tiles.last.get_by_role("button").first.press("Delete")
    assert order() == [phone]

    field.get_by_role("button", name="Library").click()
    page.locator("#dialog").get_by_label("Search the library").fill(prompt)
    expect(page.locator("[data-pick]")).to_have_count(1)
    page.locator("[data-pick]").click()
    page.get_by_role("button", name="Done").click()
    expect(tiles).to_have_count(2)

    sent = page.evaluate("new FormData(document.getElementById('composer')).getAll('input.image_urls')")
    assert sent == [f"asset:{phone}", f"asset:{other}"]
    page.get_by_role("button", name="Generate").click()
    until(lambda: sume.charges(prompt), "Sume to take the job")
    assert len(sume.charges(prompt)) == 1
