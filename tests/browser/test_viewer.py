import io
import uuid
import zipfile

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.site import until

pytestmark = pytest.mark.browser


@pytest.fixture
def api(site, signed_in):
    headers = {"Authorization": f"Bearer {site.token('producer')}"}
    with httpx.Client(base_url=f"{site.url}/api/v1", headers=headers, trust_env=False, timeout=60) as client:
        yield client


def results(api, model, *prompts):
    """The ids of their stored files, in the library's order."""
    found = []
    for prompt in prompts:
        body = {"model": model, "input": {"prompt": prompt}, "project": 1}
        job = api.post("/jobs", json=body, headers={"Idempotency-Key": uuid.uuid4().hex}).raise_for_status().json()

        def stored(path=f"/jobs/{job['id']}"):
            return [output["id"] for output in api.get(path).json()["outputs"] if output["archived"]]

        found = until(stored, "a stored result") + found
    return found


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_judging_comparing_and_downloading_by_keyboard(page, sume, api, prompt):
    sume.switch(small_media=False)
    first, second = results(api, "aurora-2", f"{prompt} in rain", f"{prompt} in snow")
    page.goto(f"/library/{first}/?q={prompt}")
    picture, pressed = page.locator(".viewer-stage img"), page.locator(".verdicts [aria-pressed=true]")

    fitted = picture.bounding_box()
    press(page, "+ + +")
    zoomed = picture.bounding_box()
    assert zoomed["width"] > 2 * fitted["width"]
    page.mouse.move(400, 300)
    page.mouse.down()
    page.mouse.move(360, 300)
    page.mouse.up()
    assert picture.bounding_box()["x"] == pytest.approx(zoomed["x"] - 40, abs=1)
    press(page, "z")
    assert picture.bounding_box() == fitted

    # A change of mind and a step, all before the first answer.
    with page.expect_navigation(url=f"**/{second}/?q=*"):
        press(page, "p x ArrowRight")
    press(page, "Delete")
    expect(page.get_by_text("This item is in the trash.")).to_be_visible()
    press(page, "r a")
    page.keyboard.type("xup\n")
    expect(page.get_by_role("link", name="xup", exact=True)).to_be_visible()
    expect(page.get_by_text("This item is in the trash.")).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as JPEG").click()
    assert Image.open(download.value.path()).format == "JPEG"

    page.goto(f"/library/compare/?asset={first}&asset={second}")
    expect(page.locator("mark")).to_have_text(["snow", "rain"])
    expect(pressed).to_have_text(["Reject", "Undecided"])
    press(page, "2")
    expect(pressed).to_have_text(["Reject", "Pick"])
    with page.expect_download() as download:
        page.get_by_role("link", name="ZIP").click()
    with zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())) as archive:
        assert len(archive.namelist()) == 3
        assert f"{prompt} in snow" in archive.read("manifest.csv").decode()


def tick_five_through_ten_redraws(page, api, stills):
    for still in stills:
        page.locator(f".tile[data-asset='{still}']").get_by_role("checkbox").check()
    for verdict in ["picked", "rejected"] * 5:
        api.post("/library/verdict", json={"ids": stills, "verdict": verdict}).raise_for_status()
        page.locator("body").dispatch_event("refresh")
        expect(page.locator(f".tile[data-verdict={verdict}]:has(:checked)")).to_have_count(5)


def test_ticks_a_playing_clip_and_a_half_typed_comment_outlive_refreshes(page, api, prompt):
    [clip], stills = results(api, "daydream-3", prompt), results(api, "aurora-2", *[prompt] * 5)
    page.goto(f"/library?q={prompt}&project=1")
    tick_five_through_ten_redraws(page, api, stills)

    page.goto(f"/library/{clip}/")
    box, video = page.get_by_role("textbox", name="Comment"), page.locator("video").element_handle()
    press(page, "Space m")
    page.keyboard.type("Hold the last")

    for number in range(1, 11):
        api.post(f"/files/{clip}/comments", json={"text": f"Note {number}"}).raise_for_status()
        page.locator("body").dispatch_event("refresh")
        expect(page.locator(".comment")).to_have_count(number)
    assert video.evaluate("clip => clip.isConnected && !clip.paused && clip.played.length > 0")
    page.keyboard.type(" frame")

    page.reload()
    expect(box).to_have_value("Hold the last frame")
    box.press("Control+Enter")
    expect(page.locator(".comment").last).to_contain_text("Hold the last frame")
    expect(box).to_have_value("")
    page.locator(".comment").last.get_by_role("button", name="Delete").click()
    expect(page.locator(".comment")).to_have_count(10)

    page.go_back()
    expect(page.locator(".tile:has(:checked)")).to_have_count(5)
