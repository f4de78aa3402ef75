import pytest

from jobs.prices import FRESH_SECONDS, Pricer, fingerprint

pytestmark = pytest.mark.usefixtures("db", "clock")


def price(resolution="1K", pricer=None, prompt="a kite"):
    return (pricer or Pricer()).price("aurora-2", {"prompt": prompt, "resolution": resolution})


@pytest.mark.parametrize(
    ("change", "same_price"),
    [
        ({"prompt": "other"}, True),
        ({"image_urls": ["c"]}, True),
        ({"image_urls": ["a", "c"]}, False),
        ({"video_url": "longer"}, False),
        ({"duration": 5}, False),
    ],
)
def test_only_the_prompt_and_which_images_leave_the_price_alone(change, same_price):
    inputs = {"prompt": "a kite", "image_urls": ["a"], "video_url": "b"}
    assert (fingerprint("m", inputs) == fingerprint("m", inputs | change)) is same_price


def test_a_price_is_asked_once_and_again_when_stale(sandbox, clock):
    assert price() == 30_000
    sandbox.switches.price_factor = 2
    assert (price(prompt="a boat"), sandbox.calls["estimate"]) == (30_000, 1)
    clock.shift(FRESH_SECONDS)
    assert price() == 60_000


def test_while_sume_is_down_it_is_asked_once_and_the_last_price_stands(sandbox, clock):
    price()
    clock.shift(FRESH_SECONDS)
    sandbox.inject("estimate", "timeout", times=9)
    pricer = Pricer()
    assert [price(resolution, pricer) for resolution in ("2K", "1K", "4K")] == [None, 30_000, None]
    assert sandbox.calls["estimate"] == 2


def test_a_refused_estimate_leaves_only_that_price_unknown(sandbox):
    sandbox.inject("estimate", "media_unreadable")
    pricer = Pricer()
    assert [price(resolution, pricer) for resolution in ("1K", "2K")] == [None, 50_000]


def test_quotes_do_not_overdraw_the_write_budget(sandbox):
    sandbox.switches.writes_per_minute = 1
    pricer = Pricer()
    assert [price(resolution, pricer) for resolution in ("1K", "2K")] == [30_000, None]
    assert sandbox.calls["estimate"] == 1
