import json
import re
from datetime import UTC, datetime

from django.utils.html import escape

from sumeboard.web.live import BUSY_SECONDS, Region, changes


def region(drawn, **versions):
    def render(keys):
        drawn.extend(keys)
        return {key: escape(f"<{key}>") for key in keys}

    return Region("rows", versions, render)


def test_nothing_is_drawn_when_nothing_changed(rf):
    drawn = []
    moment = datetime(2030, 1, 1, tzinfo=UTC)

    response = changes(rf.get("/", {"rows": "a.1 b.2"}), [region(drawn, a="1", b="2")], busy=True, clocks={"t": moment})

    assert (response.status_code, response.content, drawn) == (204, b"", [])
    pulse = json.loads(response["HX-Trigger"])["pulse"]
    assert (pulse["again_in"], pulse["clocks"]) == (BUSY_SECONDS, {"t": moment.timestamp()})


def test_pieces_are_removed_added_in_place_and_morphed(rf):
    drawn = []
    rows = region(drawn, first="1", same="1", between="1", changed="2")

    response = changes(rf.get("/", {"rows": "same.1 changed.1 gone.1"}), [rows])

    swaps = re.findall(r'hx-swap-oob="(.*?)"', response.content.decode())
    assert swaps == ["delete", "afterbegin:#rows", "afterend:#rows-same", "morph"]
    assert drawn == ["first", "between", "changed"]


def test_what_a_page_reports_cannot_become_markup(rf):
    response = changes(rf.get("/", {"rows": '"><script>x.1 \x00'}), [region([])])

    assert response.content == b'<div id="rows-x" hx-swap-oob="delete"></div>'
