"""Periods are whole days in the site's time zone, as the ledger's are, so a clock change cannot split or repeat one."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from django.utils import timezone

from sumeboard.web.problems import Invalid

DAY = timedelta(days=1)
YEARS = range(2000, 2100)


def today() -> date:
    return timezone.localdate(timezone=timezone.get_default_timezone())


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    start: date
    end: date

    @classmethod
    def month_of(cls, day: date) -> Self:
        return cls(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))

    @classmethod
    def asked(cls, month: str | None = None, start: date | None = None, end: date | None = None) -> Self:
        """A month such as "2027-01", or a range, or else this month."""
        if month and (start or end):
            raise Invalid({"month": "Give a month or a range, not both."})
        if month:
            try:
                period = cls.month_of(date.fromisoformat(f"{month}-01"))
            except ValueError:
                raise Invalid({"month": "Give a month as YYYY-MM."}) from None
        elif start and end:
            period = cls(start, end)
        elif start or end:
            raise Invalid({"end" if start else "start": "Give both ends of the range."})
        else:
            period = cls.month_of(today())
        if period.end < period.start:
            raise Invalid({"end": "The range ends before it starts."})
        if period.start.year not in YEARS or period.end.year not in YEARS:
            raise Invalid({"month" if month else "start": f"Keep to the years {YEARS[0]} to {YEARS[-1]}."})
        return period

    def __str__(self) -> str:
        if self.is_month:
            return f"{self.start:%B %Y}"
        start, end = (f"{day.day} {day:%b %Y}" for day in (self.start, self.end))
        return start if start == end else f"{start} – {end}"

    @property
    def is_month(self) -> bool:
        return self == self.month_of(self.start)

    @property
    def days(self) -> list[date]:
        return [self.start + DAY * number for number in range((self.end - self.start).days + 1)]

    @property
    def before(self) -> Self:
        """The month before, or as many days as this has."""
        last = self.start - DAY
        return self.month_of(last) if self.is_month else type(self)(last - (self.end - self.start), last)

    @property
    def after(self) -> Self:
        first = self.end + DAY
        return self.month_of(first) if self.is_month else type(self)(first, first + (self.end - self.start))

    def within(self, other: Self) -> Self:
        return type(self)(max(self.start, other.start), min(self.end, other.end))

    def query(self) -> dict[str, str]:
        return {"month": f"{self.start:%Y-%m}"} if self.is_month else {"start": f"{self.start}", "end": f"{self.end}"}
