"""Telling people what needs them: in their inbox, and by e-mail where that is set up.

A notice is marked as e-mailed only after the mail server has taken it, so none is lost. Only a crash between those two
steps can repeat one.
"""

import logging
import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Min
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import Truncator

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Notice, User

logger = logging.getLogger(__name__)

# With one more message under way, a run still ends well inside a worker's minute.
RUN_SECONDS = 15
SERVER_PATIENCE_SECONDS = 5
SOONEST_RETRY = timedelta(minutes=2)
LATEST_RETRY = timedelta(hours=6)
NOTICES_SPELLED_OUT = 20
SUBJECT_LENGTH = 120


def notify(
    people: Iterable[User], *, key: str, title: str, body: str = "", path: str, project_id: int | None = None
) -> None:
    """Tell each of `people` who has not yet been told what `key` names."""
    # Decided now, so that setting up e-mail later sends no backlog.
    due = timezone.now() if settings.EMAIL_CONFIGURED else None
    notices = [
        Notice(user=user, key=key, title=title, body=body, path=path, project_id=project_id, email_due_at=due)
        for user in people
    ]
    Notice.objects.bulk_create(notices, ignore_conflicts=True)


def send_emails() -> None:
    """Sends each person one message about all their notices that are due."""
    if not settings.EMAIL_CONFIGURED:
        return
    due = User.objects.filter(notices__email_due_at__lte=timezone.now())
    if not (people := list(due.annotate(since=Min("notices__email_due_at")).order_by("since"))):
        return
    deadline = time.monotonic() + RUN_SECONDS
    try:
        with mail.get_connection(timeout=SERVER_PATIENCE_SECONDS) as server:
            for person in people:
                if time.monotonic() < deadline:
                    _email(person, server)
    except OSError as error:
        logger.warning("The mail server failed, so notices will be e-mailed later: %s", error)


def _email(person: User, server: BaseEmailBackend) -> None:
    claimed = Notice.objects.filter(pk__in=_claim(person))
    news = list(claimed.visible_to(Actor(person)).unread().order_by("pk"))
    if news and person.is_active and person.email:
        try:
            server.send_messages([_message(person, news)])
        except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
            logger.warning("Notices for %s could not be e-mailed, and will be tried again: %s", person.username, error)
            return
    claimed.update(email_due_at=None)


@transaction.atomic
def _claim(person: User) -> list[int]:
    """Puts off the next try before this one begins, so that runs which overlap cannot both send a notice."""
    now = timezone.now()
    due = dict(person.notices.filter(email_due_at__lte=now).select_for_update().values_list("pk", "created_at"))
    if due:
        wait = min(max(now - max(due.values()), SOONEST_RETRY), LATEST_RETRY)
        Notice.objects.filter(pk__in=due).update(email_due_at=now + wait)
    return list(due)


def _message(person: User, news: Sequence[Notice]) -> mail.EmailMessage:
    headline = " ".join("".join(letter if letter.isprintable() else " " for letter in news[0].title).split())
    others = f" (and {len(news) - 1:,} more)" if news[1:] else ""
    context = {
        "notices": news[:NOTICES_SPELLED_OUT],
        "more": len(news[NOTICES_SPELLED_OUT:]),
        "origin": settings.PUBLIC_URL,
    }
    return mail.EmailMessage(
        subject=f"[Sumeboard] {Truncator(headline).chars(SUBJECT_LENGTH)}{others}",
        body=render_to_string("accounts/notices.txt", context),
        to=[person.email],
        headers={"Auto-Submitted": "auto-generated"},
    )
