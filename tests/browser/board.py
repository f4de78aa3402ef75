"""What a person does on the Create page."""

from playwright.sync_api import expect


def compose(page, prompt, kind="Image"):
    """Fills in the composer, and returns the Generate button once it is ready."""
    page.get_by_role("radiogroup").get_by_text(kind).click()
    expect(page.get_by_label("Seconds")).to_have_count(1 if kind == "Video" else 0)
    page.get_by_label("Prompt").fill(prompt)
    priced(page)
    expect(page.locator("#composer[data-resting]")).to_have_count(0)
    return page.get_by_role("button", name="Generate")


def priced(page):
    expect(page.locator("#price:not([aria-busy])")).to_contain_text("$")


def jobs(page, prompt):
    return page.locator(".job", has_text=prompt)


def generate(page, prompt, kind="Image"):
    compose(page, prompt, kind).click()
    expect(jobs(page, prompt)).to_have_count(1)
    return jobs(page, prompt)


def reaches(job, status):
    expect(job).to_have_attribute("data-status", status)
