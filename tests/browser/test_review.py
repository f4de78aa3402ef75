import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.test_viewer import api, results  # noqa: F401

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True, "storage_state": None}


def violations(page):
    """The route walk's check cannot reach what a guest sees once they have given a name."""
    found = []
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        found += [(each["id"], each["nodes"][0]["target"]) for each in Axe().run(page).response["violations"]]
    return found


def test_a_client_reviews_on_a_phone(page, open_page, site, api, prompt, console_errors):  # noqa: F811
    results(api, "daydream-3", prompt)
    results(api, "aurora-2", f"{prompt} in rain", f"{prompt} in snow")
    page.goto(f"/library?q={prompt}")
    expect(page.locator(".tile")).to_have_count(3)
    page.keyboard.press("Control+a")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("SUMEBOARD_PUBLIC_URL is not set")).to_be_visible()
    page.get_by_label("Title").fill(prompt[-8:])
    page.get_by_label("Passphrase").fill("by the sea")
    page.get_by_role("button", name="Create link").click()
    address = page.get_by_label("Address", exact=True).input_value()

    # A new tab, as the first may still be fetching the site's own icon.
    phone, fetched = open_page(**PHONE).context.new_page(), []
    phone.on("request", lambda request: fetched.append(request.url))
    phone.goto(address)
    phone.get_by_label("Passphrase").fill("by the sea")
    phone.get_by_role("button", name="Open").tap()
    phone.get_by_label("Your name").fill("Client")
    phone.get_by_role("button", name="Start reviewing").tap()
    still, clip = phone.locator(".result").first, phone.locator(".result:has(video)")
    still.get_by_role("button", name="Approve", exact=True).tap()
    expect(phone.get_by_text("1 of 3 decided")).to_be_visible()

    video = clip.locator("video")
    video.evaluate("clip => clip.play().then(() => new Promise(played => (clip.ontimeupdate = played)))")
    assert video.evaluate("clip => clip.played.length") == 1
    clip.get_by_role("textbox", name="Comment").fill("Hold here")
    video.evaluate("clip => new Promise(sought => Object.assign(clip, {onseeked: sought, currentTime: 2.5}))")
    phone.get_by_role("button", name="Finish review").tap()
    expect(clip.get_by_role("alert")).to_have_text("Send or clear this comment, then finish.")
    clip.get_by_role("button", name="Ask for changes").tap()
    expect(clip.locator(".remark")).to_contain_text("0:02.5 Hold here")
    assert violations(phone) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == 360

    phone.reload()
    clip.get_by_role("link", name="0:02.5").tap()
    expect(video).to_have_js_property("readyState", 4)
    expect(video).to_have_js_property("currentTime", 2.5)
    phone.once("dialog", lambda question: question.accept())
    phone.get_by_role("button", name="Approve the rest").tap()
    expect(phone.get_by_text("3 of 3 decided")).to_be_visible()
    phone.get_by_role("button", name="Finish review").tap()
    expect(phone.get_by_role("dialog")).to_contain_text("2 approved, 1 with changes requested")
    assert [url for url in fetched if not url.startswith((f"{site.url}/review/", "data:"))] == []

    page.goto("/inbox/")
    page.get_by_role("button", name=f"Client finished reviewing “{prompt[-8:]}”").click()
    thread = page.get_by_role("article").filter(has_text="Hold here")
    thread.get_by_label("Reply to the client").fill("We will")
    thread.get_by_role("button", name="Reply").click()
    expect(thread.locator(".remark.ours")).to_contain_text("We will")
    expect(thread.get_by_label("Reply to the client")).to_have_value("")
    phone.reload()
    expect(clip.locator(".remark.ours")).to_contain_text("We will")

    page.get_by_role("link", name="Revoke…").click()
    page.get_by_role("button", name="Revoke", exact=True).click()
    expect(page.get_by_text("This link is revoked")).to_be_visible()
    still.get_by_role("textbox", name="Comment").fill("One more thing")
    still.get_by_role("button", name="Send").tap()
    expect(still.get_by_role("alert")).to_contain_text("was withdrawn")
    expect(still.get_by_role("textbox", name="Comment")).to_have_value("One more thing")
    console_errors[:] = [error for error in console_errors if "404" not in error]
