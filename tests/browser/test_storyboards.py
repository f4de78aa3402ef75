import zipfile
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.library.media import unlike_any_other
from tests.ops.helpers import charges
from tests.site import until

pytestmark = pytest.mark.browser

SHOTS = """The harbour wakes | a harbour at dawn | slow push in | 3
First coffee | a flask on deck | steam rises | 2
Casting off | a rope on a bollard | the rope slips | 3
Open water | a boat at sea | the boat recedes | 4"""
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def start(page, name, style):
    page.get_by_role("link", name="Storyboards").click()
    page.get_by_role("link", name="New storyboard").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Shot list").fill(SHOTS)
    page.get_by_label("Style").fill(style)


def scene(page, number):
    return page.get_by_role("article", name=f"Scene {number}")


def test_from_a_shot_list_to_approved_clips(page, browser, site, sume, prompt):
    def paid():
        ours = (charge for charge in charges(site) if charge["prompt"].endswith(prompt))
        return Counter((charge["prompt"].partition("\n")[0], charge["captured_cents"]) for charge in ours)

    start(page, "Harbour spot", prompt)
    page.locator("[data-references] [type=file]").set_input_files(
        {"name": "look.png", "mimeType": "image/png", "buffer": unlike_any_other()}
    )
    expect(page.get_by_role("button", name="look.png", exact=True)).to_be_visible()
    page.get_by_role("button", name="Create storyboard").click()
    page.get_by_role("link", name="Generate stills").click()
    page.get_by_role("button", name="Generate 4 for $0.12").dblclick()
    expect(page.get_by_role("heading", name="4 of 4 boarded")).to_be_visible()

    page.get_by_role("link", name="Share").click()
    page.get_by_role("button", name="Create link").click()
    address = page.get_by_label("Address").input_value()
    page.keyboard.press("Escape")

    phone = browser.new_page(**PHONE)

    def result(caption):
        return phone.locator("article.result", has_text=caption)

    def show_client(count):
        """The guest's page does not poll, and shows a result only once it has been copied."""
        until(lambda: phone.goto(address) and phone.get_by_text(count).is_visible(), count)

    phone.goto(address)
    phone.get_by_label("Your name").fill("Client")
    phone.get_by_role("button", name="Start reviewing").click()
    expect(result("The harbour wakes")).to_be_visible()
    show_client("0 of 4 decided")
    for decided, caption in enumerate(["The harbour wakes", "Casting off", "Open water"], start=1):
        result(caption).get_by_role("button", name="Approve", exact=True).click()
        expect(phone.get_by_text(f"{decided} of 4 decided")).to_be_visible()
    result("First coffee").get_by_role("textbox", name="Comment").fill("Make the flask red")
    result("First coffee").get_by_role("button", name="Ask for changes").click()
    expect(phone.get_by_text("4 of 4 decided")).to_be_visible()
    expect(phone.locator("body")).not_to_contain_text("a flask on deck")

    expect(scene(page, 2)).to_contain_text("Make the flask red")
    scene(page, 2).get_by_role("link").first.click()
    page.get_by_label("Prompt", exact=True).fill("a red flask on deck")
    page.get_by_label("Reply to the client").fill("On its way")
    page.get_by_role("button", name="Reply").click()
    expect(page.locator("#said")).to_contain_text("On its way")
    page.get_by_role("button", name="Redo the still for $0.03").dblclick()
    expect(page.locator(".scene-takes [aria-current]")).to_contain_text("Still 2")

    show_client("3 of 4 decided")
    result("First coffee").get_by_role("button", name="Approve", exact=True).click()
    expect(phone.get_by_text("4 of 4 decided")).to_be_visible()
    phone.get_by_role("button", name="Finish review").click()
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()

    page.get_by_role("link", name="Harbour spot").click()
    page.get_by_role("link", name="Animate approved").click()
    expect(page.get_by_text("Daydream 3 cannot make 2 s")).to_be_visible()
    expect(page.locator("#run")).to_be_disabled()
    page.get_by_label("Seconds of scene 2").fill("3")
    page.get_by_role("button", name="Change").click()
    expect(page.get_by_role("button", name="Animate 4 for $1.95")).to_be_enabled()
    page.get_by_label("Model", exact=True).select_option(label="Flipbook Mini")
    page.get_by_role("button", name="Animate 4 for $0.39").dblclick()
    expect(page.get_by_role("heading", name="4 of 4 animated")).to_be_visible()
    show_client("0 of 4 decided")
    expect(phone.locator("article.result video")).to_have_count(4)
    phone.close()

    scene(page, 3).get_by_role("link").first.click()
    expect(page.locator("#redo")).to_contain_text("puts this scene’s clip out of date")
    page.get_by_label("Upload a retouched still").set_input_files(
        {"name": "retouched.png", "mimeType": "image/png", "buffer": unlike_any_other("JPEG")}
    )
    expect(page.get_by_text("Clip out of date.")).to_be_visible()
    expect(page.locator("#redo")).not_to_contain_text("puts this scene’s clip out of date")
    page.get_by_role("link", name="Harbour spot").click()
    expect(page.get_by_role("article").filter(has_text="Clip out of date")).to_have_attribute("aria-label", "Scene 3")
    expect(page.locator("#summary")).to_contain_text("$0.54 spent")

    page.get_by_role("link", name="Play").click()
    page.get_by_role("button", name="Scene 2").click()
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("img", name="Scene 3")).to_be_visible()
    expect(page.locator("#elapsed")).to_have_text("0:13 / 0:13")

    page.go_back()
    page.get_by_text("Hand over").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Numbered ZIP").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert [name[:8] for name in archive.namelist() if name.startswith("clips")] == [f"clips/0{n}" for n in "124"]
    page.get_by_role("link", name="Printable board").click()
    expect(page.get_by_role("row").filter(has_text="Client")).to_have_count(5)
    page.emulate_media(media="print")
    expect(page.locator(".masthead")).to_be_hidden()

    stills = ["a harbour at dawn", "a flask on deck", "a red flask on deck", "a rope on a bollard", "a boat at sea"]
    clips = [("slow push in", 9), ("steam rises", 9), ("the rope slips", 9), ("the boat recedes", 12)]
    assert paid() == Counter([*((words, 3) for words in stills), *clips])


def test_scenes_are_moved_added_and_removed_without_losing_a_draft(page, open_page, prompt):
    def has_order(page, *captions):
        expect(page.locator(".scene-title")).to_contain_text(list(captions))

    start(page, prompt, "")
    page.get_by_role("button", name="Create storyboard").click()
    page.get_by_text("Add scenes").click()
    page.get_by_label("Shot list").fill("Home | a quay at dusk")
    colleague = open_page()
    colleague.goto(page.url)

    grip = colleague.get_by_role("button", name="Move scene 1")
    grip.focus()
    colleague.keyboard.press("ArrowRight")
    colleague.keyboard.press("ArrowRight")
    has_order(page, "coffee", "Casting", "harbour", "water")
    expect(colleague.get_by_role("button", name="Move scene 3")).to_be_focused()
    expect(page.get_by_label("Shot list")).to_be_focused()

    page.get_by_role("button", name="Add to the end").click()
    page.get_by_role("button", name="Move scene 5").drag_to(scene(page, 1))
    expect(scene(page, 1)).to_contain_text("Home")
    page.get_by_label("More for scene 2").click()
    page.get_by_role("link", name="Remove").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("article")).to_have_count(4)
    expect(page.get_by_label("Shot list")).to_be_empty()
    colleague.reload()
    has_order(colleague, "Home", "Casting", "harbour", "water")
