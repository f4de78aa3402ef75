"""Reading one's inbox."""

from django.utils import timezone

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Notice
from sumeboard.web.problems import NotFound

MOST_COUNTED = 100


def count_unread(actor: Actor) -> int:
    """Every refresh asks, so counting stops at `MOST_COUNTED`."""
    return Notice.objects.visible_to(actor).unread()[:MOST_COUNTED].count()


def mark_read(actor: Actor, notice_id: int) -> Notice:
    found = Notice.objects.visible_to(actor).filter(pk=notice_id)
    found.unread().update(read_at=timezone.now())
    if not (notice := found.first()):
        raise NotFound("There is no such notice.")
    return notice


def mark_all_read(actor: Actor, *, newest_id: int) -> None:
    """Up to the newest that the person has been shown: what arrived since stays unread."""
    Notice.objects.visible_to(actor).unread().filter(pk__lte=newest_id).update(read_at=timezone.now())
