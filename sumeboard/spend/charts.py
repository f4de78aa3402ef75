"""The geometry of the Spend page's charts, in percent. Templates draw it as SVG attributes, which the CSP allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from jobs import money
from sumeboard.spend.reports import Report, Row
from sumeboard.spend.scopes import Grouping

MOST_DAYS_DRAWN = 62
MOST_LABELS = 7
MOST_STEPS = 4
# So that a cent beside a thousand dollars still shows.
THINNEST = 0.8


@dataclass(frozen=True)
class Bar:
    row: Row
    spent: str
    used: str
    tick: str = ""


@dataclass(frozen=True)
class Chart:
    grouping: Grouping
    bars: Sequence[Bar]
    scale: Sequence[int] = ()


def over_time(report: Report) -> Chart:
    """A column for each day, or in a long period each month, under a scale of round amounts."""
    by_day = len(report.scope.period.days) <= MOST_DAYS_DRAWN
    grouping = Grouping.DAY if by_day else Grouping.MONTH
    rows = report.by(grouping)
    scale = _scale(max(row.figures.used for row in rows))
    every = -(-len(rows) // MOST_LABELS)
    ticks = {row.key: f"{row.key:%d %b}".lstrip("0") if by_day else f"{row.key:%b ’%y}" for row in rows[::every]}
    return Chart(grouping, [_bar(row, scale[0], ticks.get(row.key, "")) for row in rows], scale)


def ranking(report: Report, grouping: Grouping) -> Chart:
    rows = report.by(grouping)
    return Chart(grouping, [_bar(row, rows[0].figures.used) for row in rows])


def _scale(largest: int) -> list[int]:
    """From the top down, in steps of 1, 2 or 5 times a power of ten."""
    steps = (digit * 10**power * money.CENT for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * MOST_STEPS >= largest)
    return [step * number for number in range(max(-(-largest // step), 1), -1, -1)]


def _bar(row: Row, full: int, tick: str = "") -> Bar:
    def length(micros: int) -> str:
        return f"{max(100 * micros / full, THINNEST) if micros > 0 else 0:.2f}%"

    return Bar(row, length(row.figures.spent), length(row.figures.used), tick)
