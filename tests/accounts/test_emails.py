from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core.mail.backends.locmem import EmailBackend

from sumeboard.accounts.actions.notices import mark_read
from sumeboard.accounts.inbox import notify, send_emails
from sumeboard.accounts.models import Notice


@pytest.fixture(autouse=True)
def email(settings, creator, manager, clock):
    settings.EMAIL_CONFIGURED, settings.PUBLIC_URL = True, "https://board.example.com"
    for user in (creator.user, manager.user):
        user.email = f"{user.username}@example.com"
        user.save()


def tell(actor, key="held", title="A job is held", **more):
    notify([actor.user], key=key, title=title, path=f"/{key}/", **more)


def test_notices_go_once_in_one_message_with_absolute_links(creator, clock, mailoutbox):
    tell(creator, body="Salt & <pepper>")
    tell(creator, "budget")
    for _ in range(2):
        send_emails()
        clock.shift(3600)
    [message] = mailoutbox
    assert (message.to, message.subject) == (["designer@example.com"], "[Sumeboard] A job is held (and 1 more)")
    assert "Salt & <pepper>\nhttps://board.example.com/held/" in message.body
    assert "https://board.example.com/budget/" in message.body


def test_a_title_stays_one_header(creator, mailoutbox):
    tell(creator, title="Look\r\nBcc: other@example.com\u2028" + "é" * 999)
    send_emails()
    assert mailoutbox[0].subject.startswith("[Sumeboard] Look Bcc: other@example.com é")
    assert "Bcc" not in mailoutbox[0].message()


def test_switching_e_mail_on_sends_no_backlog(creator, settings, mailoutbox):
    settings.EMAIL_CONFIGURED = False
    tell(creator)
    settings.EMAIL_CONFIGURED = True
    send_emails()
    assert mailoutbox == []


def test_nothing_goes_that_was_read_or_is_no_longer_theirs(creator, manager, project, mailoutbox):
    tell(creator)
    mark_read(creator, Notice.objects.get().pk)
    tell(manager, project_id=project.pk)
    manager.user.memberships.all().delete()
    send_emails()
    assert mailoutbox == []
    assert not Notice.objects.exclude(email_due_at=None)


@pytest.mark.parametrize("step", ["open", "send_messages"])
def test_a_dead_server_is_tried_once_a_run_and_loses_nothing(creator, manager, clock, monkeypatch, mailoutbox, step):
    tell(creator)
    tell(manager)
    tries = []

    def fail(*args):
        tries.append(step)
        raise SMTPServerDisconnected

    with monkeypatch.context() as outage:
        outage.setattr(EmailBackend, step, fail)
        send_emails()
    assert len(tries) == 1
    clock.shift(3 * 24 * 3600)
    send_emails()
    assert len(mailoutbox) == 2


def test_a_refused_address_does_not_hold_up_others(creator, manager, clock, monkeypatch, mailoutbox):
    deliver = EmailBackend.send_messages

    def refuse_designer(server, messages):
        if messages[0].to == [creator.user.email]:
            raise SMTPRecipientsRefused({})
        return deliver(server, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", refuse_designer)
    tell(creator)
    clock.shift(1)
    tell(manager)
    send_emails()
    assert [message.to for message in mailoutbox] == [[manager.user.email]]


def test_a_run_that_overlaps_another_repeats_nothing(creator, monkeypatch, mailoutbox):
    deliver = EmailBackend.send_messages
    monkeypatch.setattr(EmailBackend, "send_messages", lambda *args: send_emails() or deliver(*args))
    tell(creator)
    send_emails()
    assert len(mailoutbox) == 1
