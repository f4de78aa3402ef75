import re
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from playwright.sync_api import expect

from tests.site import PASSWORD

pytestmark = pytest.mark.browser


def test_a_freelancer_joins_turns_on_two_factor_and_is_let_go(page, open_page):
    page.goto("/people/")
    page.get_by_role("link", name="Invite someone").click()
    page.get_by_label("Name", exact=True).fill("Retoucher")
    page.get_by_label("Cap in dollars").fill("20")
    page.get_by_role("button", name="Create invitation").click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()

    guest = open_page(storage_state=None)
    guest.goto(page.get_by_label("Invitation link").input_value())
    expect(guest.get_by_text("up to $20.00 per month")).to_be_visible()
    guest.get_by_label("Username").fill("retoucher")
    guest.get_by_label("Password", exact=True).fill(PASSWORD)
    guest.get_by_label("Password again").fill(PASSWORD)
    guest.get_by_role("button", name="Create account").click()
    expect(guest.get_by_label("Account menu")).to_be_visible()

    guest.goto("/security/")
    guest.get_by_role("link", name="Turn on").click()
    guest.get_by_label("Password").fill(PASSWORD)
    guest.get_by_role("button", name="Confirm").click()
    key = guest.locator("#totp-key").inner_text()
    guest.get_by_label("Code", exact=True).fill(format_hotp_value(hotp_value(key, int(time.time()) // 30)))
    guest.get_by_role("button", name="Turn on").click()
    expect(guest.locator(".recovery-codes li")).to_have_count(10)

    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name="Retoucher").click()
    page.get_by_role("link", name="Deactivate").click()
    page.get_by_role("button", name="Deactivate").click()
    expect(page.get_by_role("button", name="Reactivate")).to_be_visible()
    expect(guest).to_have_url(re.compile("/sign-in/"))
