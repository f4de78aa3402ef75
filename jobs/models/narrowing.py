"""Conditions on who made a row and when, in the forms that keep a list by id from walking its whole table."""

from datetime import date, datetime, time
from typing import Any

from django.db import models
from django.db.models import Func, Max, Q
from django.utils import timezone

from sumeboard.accounts.models import User

IDS_PER_BLOCK = 1024
# The number is in the SQL itself, because SQLite matches no index to an expression that has a parameter.
BLOCK = Func("id", template=f"(%(expressions)s / {IDS_PER_BLOCK})", output_field=models.BigIntegerField())


class Likely(Func):
    """The same condition, with a hint to SQLite that it rules out little."""

    template = "%(expressions)s"
    output_field = models.BooleanField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="LIKELY(%(expressions)s)", **context)


def made_by(username: str | None) -> Q:
    # PostgreSQL can tell that a person has made little only if it is given their id.
    return Q(user__in=list(User.objects.filter(username=username).values_list("pk", flat=True))) if username else Q()


def made_on(since: date | None, until: date | None, field: str = "created_at") -> Q:
    """From the start of one day to the end of the other, in the site's time zone."""
    ends = [("gte", since, time.min), ("lte", until, time.max.replace(fold=1))]
    return Q(**{f"{field}__{how}": timezone.make_aware(datetime.combine(day, at)) for how, day, at in ends if day})


def ids_around(model: type[models.Model], since: date | None, until: date | None) -> Q:
    """A range of ids that holds all of `made_on`. The model needs an index on `BLOCK` and `created_at`.

    Ids only roughly follow dates, as an import shows. So each block of ids is asked, with one step in that index.
    """
    if not (since or until):
        return Q()
    rows = model._default_manager.annotate(block=BLOCK)
    every_block = range(rows.aggregate(last=Max("pk", default=0))["last"] // IDS_PER_BLOCK + 1)
    blocks = rows.filter(made_on(since, until), block__in=every_block).values_list("block", flat=True)
    first, last = blocks.order_by("block").first(), blocks.order_by("-block").first()
    if first is None or last is None:
        return Q(pk__in=[])
    # SQLite seeks by only one bound on each side, and where a page has a cursor, that is the closer one.
    return Q(Likely(Q(pk__gte=first * IDS_PER_BLOCK)), Likely(Q(pk__lt=(last + 1) * IDS_PER_BLOCK)))
