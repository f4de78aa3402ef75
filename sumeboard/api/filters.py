"""The filters that lists share, so that each has one name and one meaning."""

from datetime import UTC, date, datetime
from typing import Annotated

from django.db.models import Q
from ninja import Schema
from pydantic import AwareDatetime, Field, ValidationInfo, field_validator

from jobs.models.narrowing import made_by, made_on
from sumeboard.api.schemas import Id, Name
from sumeboard.spend.periods import YEARS

Day = Annotated[date, Field(ge=date(YEARS[0], 1, 1), le=date(YEARS[-1], 12, 31))]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(YEARS.start, 1, 1, tzinfo=UTC), lt=datetime(YEARS.stop, 1, 1, tzinfo=UTC))
]


class InProject(Schema):
    project: Id | None = Field(None, description="By default, all of yours.")

    def condition(self) -> Q:
        return given(project=self.project)


class Days(Schema):
    since: Day | None = Field(None, description="The first day, in the site's time zone.")
    until: Day | None = Field(None, description="The last day.")

    @field_validator("until")
    @classmethod
    def follows_since(cls, until: date | None, info: ValidationInfo) -> date | None:
        if until and until < (info.data.get("since") or until):
            raise ValueError("the range ends before it starts")
        return until


class WhoAndWhen(Days, InProject):
    user: Name | None = Field(None, description="A username.")

    def condition(self, made: str = "created_at") -> Q:
        return super().condition() & made_by(self.user) & made_on(self.since, self.until, made)


def given(**lookups: object) -> Q:
    """Those of `lookups` that have a value."""
    return Q(**{lookup: value for lookup, value in lookups.items() if value not in (None, [])})
