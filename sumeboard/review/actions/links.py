"""Making, changing and revoking links, which any creator of the project may do."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.review.actions.words import one_line
from sumeboard.review.models import Link, Selected
from sumeboard.review.models.links import LONGEST_TITLE, SWITCHES
from sumeboard.review.sources import Source
from sumeboard.web.problems import Conflict, Invalid, NotFound

USUAL_DAYS = 14
MOST_DAYS = 365
SHORTEST_PASSPHRASE = 6
LONGEST_PASSPHRASE = 200


@dataclass(frozen=True)
class Terms:
    """What is None stays as it is. A new link has no passphrase, and every switch off."""

    title: str | None = None
    days: int | None = None
    """From now until it expires."""
    passphrase: str | None = None
    """Empty for none."""
    shows_prompts: bool | None = None
    shows_costs: bool | None = None
    shows_comments: bool | None = None
    allows_downloads: bool | None = None


def links(actor: Actor) -> QuerySet[Link]:
    return Link.objects.visible_to(actor).select_related("user", "project")


def find_link(actor: Actor, link_id: UUID) -> Link:
    if link := links(actor).filter(uuid=link_id).first():
        return link
    raise NotFound("There is no such link.")


def link_to_change(actor: Actor, link_id: UUID) -> Link:
    link = find_link(actor, link_id)
    actor.require(Role.CREATOR, link.project_id)
    return link


def open_links_to(actor: Actor, source: Source) -> QuerySet[Link]:
    """Newest first. Each selection is a source of its own, so a new one has none."""
    same = links(actor).filter(kind=source.kind, source=source.pk, source__isnull=False)
    return same.filter(revoked_at=None, expires_at__gt=timezone.now()).order_by("-pk")


def sharing_projects(actor: Actor) -> set[int]:
    """Where the actor may see links' addresses. Whoever has one can approve work, so viewers may not."""
    return set(actor.projects(Role.CREATOR).values_list("pk", flat=True))


def share(actor: Actor, source: Source, terms: Terms | None = None) -> Link:
    actor.require(Role.CREATOR, source.project_id)
    link = Link(
        project_id=source.project_id,
        user=actor.user,
        title=source.title[:LONGEST_TITLE],
        kind=source.kind,
        source=source.pk,
        expires_at=timezone.now() + timedelta(days=USUAL_DAYS),
    )
    changes = _changes(terms or Terms())
    with transaction.atomic():
        _save(actor, link, changes, "Made")
        Selected.objects.bulk_create(Selected(link=link, asset=asset) for asset in source.selected)
    return link


def change(actor: Actor, link_id: UUID, terms: Terms) -> Link:
    """More days reopen a link that has expired. A new passphrase shuts out those who gave the old one."""
    found, changes = link_to_change(actor, link_id), _changes(terms)
    with locked(found) as link:
        if link.revoked_at:
            raise Conflict("This link was revoked. Share the work again for a new one.", code="revoked")
        _save(actor, link, changes, "Changed")
    return link


def revoke(actor: Actor, link_id: UUID) -> None:
    """For good. What was decided and said through it stays."""
    with locked(link_to_change(actor, link_id)) as link:
        if Link.objects.filter(pk=link.pk).revoke():
            _audit(actor, link, "Revoked")


@contextmanager
def locked(link: Link) -> Iterator[Link]:
    """The link as it now is, in a transaction during which nothing else is done through it or to it."""
    with transaction.atomic():
        yield Link.objects.select_for_update().get(pk=link.pk)


def as_typed_anywhere(passphrase: str) -> str:
    """A phone's keyboard adds spaces, and may encode an accent differently."""
    return unicodedata.normalize("NFKC", passphrase).strip()


def _changes(terms: Terms) -> dict[str, object]:
    """Worked out before any transaction, as hashing is slow."""
    changes = {switch: value for switch in SWITCHES if (value := getattr(terms, switch)) is not None}
    if terms.title is not None:
        changes["title"] = one_line("title", terms.title, LONGEST_TITLE)
    if terms.days is not None:
        if not 1 <= terms.days <= MOST_DAYS:
            raise Invalid({"days": f"Give from 1 to {MOST_DAYS} days."})
        changes["expires_at"] = timezone.now() + timedelta(days=terms.days)
    if terms.passphrase is not None:
        changes["passphrase_hash"] = terms.passphrase and _hashed(as_typed_anywhere(terms.passphrase))
    return changes


def _hashed(passphrase: str) -> str:
    if not (SHORTEST_PASSPHRASE <= len(passphrase) <= LONGEST_PASSPHRASE and passphrase.isprintable()):
        raise Invalid({"passphrase": f"Use {SHORTEST_PASSPHRASE} to {LONGEST_PASSPHRASE} ordinary characters."})
    return make_password(passphrase)


def _save(actor: Actor, link: Link, changes: dict[str, object], verb: str) -> None:
    for name, value in changes.items():
        setattr(link, name, value)
    link.save()
    terms = [
        f"open until {timezone.localdate(link.expires_at)}",
        f"{'a new' if changes.get('passphrase_hash') else 'a' if link.passphrase_hash else 'no'} passphrase",
        *(f"with {extra}" for extra in link.extras),
    ]
    _audit(actor, link, verb, *terms)


def _audit(actor: Actor, link: Link, verb: str, *terms: str) -> None:
    """By id, since finance reads the log and may not see a title."""
    what = ", ".join([f"{verb} review link {link.uuid} to a {link.kind}", *terms])
    audit.record(actor, audit.Topic.REVIEWS, what, project_id=link.project_id)
