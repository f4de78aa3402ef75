import os
import signal
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.library.media import unlike_any_other
from tests.ops.helpers import charges, children_of
from tests.site import until

pytestmark = pytest.mark.browser

FIRST = "SKU;Product;Colour\n00417;mug;sage\n00418;teapot;\n00419;jug #fail;slate\n00420;bowl;rust\n"
SECOND = "SKU;Product;Colour\n00421;vase;ink\n00420;bowl;plum\n00419;jug;slate\n00418;teapot;\n00417;mug;sage\n"


def send_sheet(page, name, text):
    page.locator(".drop input").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#checkout")).to_be_visible()


def restart_workers(site):
    clusters = [pid for pid in children_of(site.process.pid) if len(children_of(pid)) > 0]
    assert len(clusters) == 2
    for pid in clusters:
        os.kill(pid, signal.SIGKILL)


def test_from_a_clients_sheet_to_its_second_version(page, site, sume, prompt):
    def ours():
        return [charge for charge in charges(site) if charge["prompt"].endswith(prompt)]

    page.goto("/batches/new/")
    send_sheet(page, f"{prompt}.csv", FIRST)
    page.get_by_role("button", name="Product").click()
    page.keyboard.type(" on")
    page.get_by_role("button", name="Colour").click()
    page.keyboard.type(f", {prompt}")
    page.get_by_label("Linocut").check()
    page.get_by_label("1:1", exact=True).check()
    page.get_by_label("16:9", exact=True).check()

    page.get_by_role("link", name="Errors 1").wait_for()
    expect(page.locator("#checkout")).to_contain_text("4 × 2 = 8 images")
    expect(page.locator("#run")).to_be_disabled()
    cell = page.locator("#row-list li", has_text="Cell C3 (Colour)").get_by_label("Colour", exact=True)
    cell.click()
    page.keyboard.type("och")
    expect(page.locator("#rows")).to_contain_text("teapot on och,")
    page.keyboard.type("re")
    expect(page.locator("#rows")).to_contain_text("teapot on ochre,")
    page.reload()
    expect(page.locator("#checkout")).to_contain_text("4 × 2 = 8 images, $0.32")
    assert not ours()

    sume.switch(render_seconds=3, running_limit=2)
    page.get_by_role("button", name="Run 8 for $0.32").dblclick()
    until(ours, "the first job to be sent")
    restart_workers(site)
    sume.switch(render_seconds=0.2, running_limit=10)
    expect(page.get_by_role("heading", name="2 failed")).to_be_visible(timeout=120_000)
    expect(page.locator(".tile")).to_have_count(6, timeout=120_000)

    for rejected, tile in enumerate(page.get_by_role("group", name="Row 00417").locator(".tile-link").all(), start=1):
        tile.focus()
        page.keyboard.press("x")
        expect(page.locator(".batch-summary")).to_contain_text(f"{rejected} rejected")
    page.get_by_role("link", name="Redo rejected").click()
    page.get_by_role("button", name="Redo 2 for $0.08").click()
    expect(page.locator(".batch-summary")).to_contain_text("$0.32 spent")

    page.get_by_role("link", name="New version").click()
    send_sheet(page, "renamed.csv", SECOND)
    expect(page.get_by_role("navigation", name="Rows to show")).to_have_text("All 5 New 1 Changed 2 Unchanged 2")
    page.get_by_role("button", name="Run 6 for $0.24").click()
    expect(page.locator(".batch-summary")).to_contain_text("$0.56 spent")

    assert Counter((charge["prompt"].removesuffix(f", {prompt}"), charge["captured_cents"]) for charge in ours()) == {
        ("mug on sage", 4): 4,
        ("teapot on ochre", 4): 2,
        ("jug #fail on slate", 0): 2,
        ("bowl on rust", 4): 2,
        ("jug on slate", 4): 2,
        ("bowl on plum", 4): 2,
        ("vase on ink", 4): 2,
    }


def test_photos_are_matched_and_a_pilot_comes_back_to_the_recipe(page, sume, prompt):
    page.goto("/batches/new/")
    page.get_by_label("Or paste").fill(f"SKU\tPrompt\nA1\t{prompt} one\nA2\t{prompt} two\nA3\t{prompt} three\n")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Retouch 1").check()
    photo = unlike_any_other()
    photos = [{"name": name, "mimeType": "image/png", "buffer": photo} for name in ("a1.png", "A2_x.png", "B.png")]
    page.locator("#photo-files").set_input_files(photos)
    expect(page.locator("#missing-photos p")).to_have_text("A3")
    expect(page.locator("#spare-photos p")).to_have_text("B.png")
    page.get_by_role("button", name="Leave out rows with errors").click()

    page.get_by_role("button", name="Pilot a few rows").click()
    page.get_by_role("dialog").get_by_label("A2").first.wait_for()
    page.get_by_role("dialog").get_by_role("checkbox").last.uncheck()
    page.get_by_role("button", name="Run the pilot for $0.03").click()
    expect(page.locator(".pilot-frame img")).to_have_count(1)
    page.get_by_role("button", name="Run the rest for $0.03").click()

    expect(page.locator(".tile")).to_have_count(2)
    assert [len(sume.charges(f"{prompt} {word}")) for word in ("one", "two", "three")] == [1, 1, 0]
