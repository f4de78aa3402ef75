import pytest
from playwright.sync_api import expect

from tests.browser.board import compose, generate, jobs, reaches
from tests.site import PASSWORD, until

pytestmark = pytest.mark.browser


def charged(sume, prompt, times):
    until(lambda: len(sume.charges(prompt)) >= times, "Sume to take the job")
    assert len(sume.charges(prompt)) == times


def test_the_first_run_link_signs_in_once(page, first_run):
    expect(page.get_by_role("button", name="Generate")).to_be_visible()
    assert page.request.get(first_run["link"]).status == 404


def test_an_image_finishes_without_a_reload_and_downloads(page, sume, prompt):
    page.evaluate("window.sameDocument = true")
    expect(page.locator("#price")).to_contain_text("$")

    job = generate(page, prompt)

    expect(job.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert page.evaluate("window.sameDocument")
    expect(page.get_by_label("Prompt")).to_have_value(prompt)
    job.get_by_text(prompt).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    page.get_by_text("Details").click()
    expect(page.locator("pre")).to_contain_text(prompt)
    expect(page.locator(".timeline")).to_contain_text("Sumeboard")
    charged(sume, prompt, 1)


def test_a_clip_and_a_draft_survive_redraws_and_a_colleagues_job(page, open_page, sume, prompt):
    video = generate(page, prompt, "Video").locator("video")
    video.evaluate("video => { video.muted = true; return video.play(); }")
    video.evaluate("video => { window.clip = video; video.onloadstart = video.onpause = () => (window.clip = null); }")
    page.get_by_label("Prompt").fill("half a thou")

    piece = page.locator("#jobs > *", has_text=prompt)
    piece.evaluate("piece => (piece.dataset.version = 'stale')")
    expect(piece).not_to_have_attribute("data-version", "stale")
    generate(open_page(), "From a colleague")
    expect(page.get_by_role("link", name="New work")).to_be_visible()

    expect(page.get_by_label("Prompt")).to_be_focused()
    expect(page.get_by_label("Prompt")).to_have_value("half a thou")
    page.get_by_role("link", name="New work").click()
    expect(jobs(page, "From a colleague")).to_be_visible()
    assert video.evaluate("video => video === window.clip && !video.paused && video.played.end(0) > 0")
    charged(sume, prompt, 1)


def test_check_status_reports_and_a_late_cancel_says_so(page, sume, prompt, console_errors):
    sume.switch(render_seconds=600)
    job = generate(page, prompt)
    reaches(job, "processing")

    job.get_by_role("button", name="Check status").click()
    expect(page.locator(".toast")).to_contain_text("Sume")
    expect(job.get_by_role("button", name="Check status")).to_be_focused()
    job.get_by_role("button", name="Cancel").click()

    expect(page.locator(".toast")).to_contain_text("late")
    console_errors[:] = [error for error in console_errors if "409" not in error]
    charged(sume, prompt, 1)


def test_a_cancel_in_time_is_free(page, sume, prompt):
    sume.switch(running_limit=0)
    job = generate(page, prompt)
    reaches(job, "queued")

    job.get_by_role("button", name="Cancel").click()

    reaches(job, "canceled")
    assert [(charge["status"], charge["captured_cents"]) for charge in sume.charges(prompt)] == [("canceled", 0)]


def test_a_double_click_is_one_job_and_each_later_press_another(page, sume, prompt):
    compose(page, prompt).dblclick(delay=100)
    reaches(jobs(page, prompt), "completed")
    charged(sume, prompt, 1)

    compose(page, prompt).click()
    expect(jobs(page, prompt)).to_have_count(2)
    jobs(page, prompt).last.get_by_text(prompt).click()
    page.get_by_role("link", name="Run again").click()
    page.get_by_role("button", name="Run again for $").dblclick()
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.goto("/")
    page.goto("/?view=grid")
    page.go_back()
    compose(page, prompt).click()

    expect(jobs(page, prompt)).to_have_count(4)
    charged(sume, prompt, 4)


def test_pressing_again_after_a_lost_answer_repeats_until_the_job_is_seen(page, site, sume, prompt, console_errors):
    def lose_answer(route):
        route.fetch()
        route.abort()

    page.route("**/refresh/**", lambda route: route.abort())
    page.route(f"{site.url}/", lose_answer)
    for _ in range(2):
        with page.expect_event("requestfailed", lambda request: request.url == f"{site.url}/"):
            compose(page, prompt).click()
    expect(page.get_by_text("Connection lost")).to_be_visible()

    page.unroute_all(behavior="wait")
    reaches(jobs(page, prompt), "completed")
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    charged(sume, prompt, 1)

    compose(page, prompt).click()
    charged(sume, prompt, 2)
    console_errors[:] = [error for error in console_errors if "ERR_FAILED" not in error and "htmx:" not in error]


def test_an_expired_sign_in_opens_the_sign_in_page_and_keeps_the_draft(page, prompt):
    page.get_by_label("Prompt").fill(prompt)

    page.context.clear_cookies(name="sessionid")

    expect(page).to_have_title("Sign in · Sumeboard")
    page.get_by_label("Username").fill("producer")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_label("Prompt")).to_have_value(prompt)


def test_an_empty_balance_pauses_until_someone_resumes(page, sume, prompt):
    balance = sume.switch()["balance_usd_micros"]
    sume.switch(balance_usd_micros=0)
    job = generate(page, prompt)
    reaches(job, "held")
    expect(page.locator("#banners")).to_contain_text("paused")

    sume.switch(balance_usd_micros=balance)
    page.locator("#banners").get_by_role("link", name="Resume").click()
    page.get_by_role("dialog").get_by_role("button", name="Resume", exact=True).click()

    reaches(job, "completed")
    expect(page.locator("#banners .banner")).to_have_count(0)
    charged(sume, prompt, 1)


def test_the_composer_works_without_javascript(open_page, sume, prompt):
    page = open_page(java_script_enabled=False)
    page.get_by_role("radiogroup").get_by_text("Video").click()
    page.get_by_role("button", name="Update options and price").click()
    expect(page.locator("#price")).to_contain_text("$")

    generate(page, prompt, "Video")
    page.reload()

    expect(jobs(page, prompt)).to_have_count(1)
    charged(sume, prompt, 1)


def test_the_theme_is_remembered_and_a_phone_needs_no_sideways_scrolling(open_page, sume, prompt):
    page = open_page(viewport={"width": 360, "height": 740}, color_scheme="light")
    job = generate(page, prompt + "W" * 120)
    page.get_by_label("Account menu").click()
    page.get_by_role("button", name="Dark").click()

    for path in (job.locator(".job-title").get_attribute("href"), "/?view=list", "/?view=grid"):
        page.goto(path)
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_page_whose_scripts_arrive_slowly_still_refreshes(page):
    held = []
    page.clock.install()
    page.route("**/js/once*.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    until(lambda: page.evaluate("!!window.Idiomorph") and held, "the first scripts to run")
    page.evaluate("import(document.querySelector('script[src*=\"/live.\"]').src).then(() => true)")
    page.clock.run_for(5000)

    with page.expect_request("**/refresh/board/*"):
        held[0].continue_()
