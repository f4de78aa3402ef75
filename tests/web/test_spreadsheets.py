import csv
import io
from decimal import Decimal

import pytest

from sumeboard.web.spreadsheets import csv_text


def read(text, **dialect):
    return list(csv.reader(io.StringIO(text.encode().decode("utf-8-sig"), newline=""), **dialect))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " \r\n=1", "＝1"])
def test_text_never_becomes_a_formula(text):
    assert read(csv_text([[text]])) == [[f"'{text}"]]


def test_other_text_and_numbers_are_unchanged():
    text = csv_text([['가을, "룩북"\n둘째 줄', Decimal("-1.50"), -3, None]])
    assert text.startswith("\ufeff")
    assert read(text) == [['가을, "룩북"\n둘째 줄', "-1.50", "-3", ""]]


def test_a_semicolon_does_not_start_a_new_cell():
    assert read(csv_text([["a;=1+1"]]), delimiter=";") == [["a;=1+1"]]
