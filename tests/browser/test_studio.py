import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.board import compose, generate, jobs, priced, reaches
from tests.library import media

pytestmark = pytest.mark.browser

SAMPLES = Path(__file__).parents[1] / "library" / "samples"


def choose(page, key, words):
    page.locator("#board-title").click()
    page.keyboard.press(key)
    page.keyboard.type(f"{words}\n")
    priced(page)


def test_from_a_phone_photo_to_an_animated_pick(page, sume, prompt):
    compose(page, prompt)
    page.locator(".references [type=file]").first.set_input_files(SAMPLES / "rotated.heic")
    photo = page.locator(".reference img")
    expect(photo).not_to_have_js_property("naturalWidth", 0)
    assert photo.evaluate("image => image.naturalHeight > image.naturalWidth")
    page.get_by_label("Takes").select_option("4")
    choose(page, "Shift+M", "gouache edit")
    expect(page.locator("#price")).to_contain_text("for 8")
    page.get_by_role("button", name="Generate").click()

    takes = page.locator(".group", has_text=prompt)
    expect(takes.locator(".job[data-status=completed] img")).to_have_count(8)
    expect(page.locator("[role=group][aria-label=Recent]")).to_contain_text("Gouache Pro")
    with page.expect_download() as download:
        takes.get_by_role("link", name="ZIP").click()
    assert sum(name.endswith(".png") for name in zipfile.ZipFile(download.value.path()).namelist()) == 8

    takes.get_by_role("link", name="Compare").click()
    pick = page.get_by_role("group", name="Verdict on item 2").get_by_role("button", name="Pick")
    pick.click()
    expect(pick).to_have_attribute("aria-pressed", "true")
    page.locator(".pane-title").nth(1).click()
    page.get_by_role("link", name="Animate").click()
    expect(page.get_by_role("group", name="First frame").locator("img")).to_be_visible()
    clip = generate(page, f"{prompt}, drifting", "Video")

    expect(clip.locator("video")).to_be_visible()
    assert [len(sume.charges(words)) for words in (prompt, f"{prompt}, drifting")] == [8, 1]
    clip.locator(".job-title").click()
    assert "image_url" in json.loads(page.locator("pre").text_content())


def test_a_clip_fills_in_its_own_length(page, tmp_path):
    (tmp_path / "take.mp4").write_bytes(media.clip(seconds=2.5))
    page.locator("#choose-model").click()
    page.keyboard.type("captions\n")
    expect(page.get_by_label("Prompt")).to_be_hidden()

    page.locator(".references [type=file]").set_input_files(tmp_path / "take.mp4")

    expect(page.get_by_label("Seconds")).to_have_value("3")
    priced(page)


def test_a_dear_clip_asks_first_and_its_preset_comes_back(page, sume, prompt):
    compose(page, prompt, "Video")
    choose(page, "m", "daydream")
    page.get_by_label("Takes").select_option("8")
    page.get_by_label("Seconds").select_option("10")
    page.get_by_text("Style", exact=True).click()
    page.get_by_label("Style text").fill("on 16 mm film")
    expect(page.locator("#final-prompt")).to_contain_text(f"{prompt} on 16 mm film")
    priced(page)

    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="Generate for $")).to_be_visible()
    page.get_by_label("Takes").select_option("1")
    expect(page.locator("#question")).to_have_count(0)

    page.get_by_role("link", name="Presets").click()
    page.get_by_label("Save the current settings as").fill(prompt)
    page.get_by_role("button", name="Save preset").click()
    expect(page.locator(".toast")).to_contain_text("Saved")
    page.get_by_label("Style text").fill("")
    compose(page, "Another idea")
    page.get_by_role("link", name="Presets").click()
    page.get_by_role("dialog").get_by_role("link", name=prompt).click()

    expect(page.get_by_label("Seconds")).to_have_value("10")
    expect(page.locator("#final-prompt")).to_contain_text("Another idea on 16 mm film")
    expect(jobs(page, prompt)).to_have_count(0)


def test_the_tab_and_a_notification_say_when_work_has_finished(open_page, sume, prompt):
    page = open_page()
    page.evaluate("""() => {
        window.Notification = class {
            static permission = "granted";
            static requestPermission = async () => "granted";
            constructor(title, { body }) { window.told = body; }
        };
    }""")
    page.get_by_role("button", name="Notify me").click()
    running_limit = sume.switch()["running_limit"]
    sume.switch(running_limit=0)
    reaches(generate(page, prompt), "queued")

    with page.expect_response("**/refresh/unfinished/"):
        page.evaluate("dispatchEvent(new Event('blur'))")
    sume.switch(running_limit=running_limit)

    page.wait_for_function("words => window.told === words", arg=prompt)
    assert "Finished" in page.title()
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page).to_have_title("Create · Sumeboard")
