"""Invitations: how everyone but the first administrator gets an account."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from jobs import money
from jobs.actions.budgets import LARGEST_MICROS, set_budget
from jobs.models import Budget
from sumeboard.accounts import audit, mail
from sumeboard.accounts.actions.projects import set_member
from sumeboard.accounts.actions.saving import validate
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, ProjectQuerySet, Role, Token, User
from sumeboard.team.models import Invitation
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound


@dataclass(frozen=True)
class Issued:
    invitation: Invitation
    path: str
    """The link, which cannot be shown again."""
    mailed: bool | None
    """None when there was no address or no mail server to try."""


def require_may_invite(actor: Actor) -> None:
    if actor.token or not (actor.is_administrator or actor.projects(Role.MANAGER).exists()):
        raise Forbidden("Only an administrator or a project’s manager, signed in, may see and invite people.")


def invitable_projects(actor: Actor) -> ProjectQuerySet:
    return actor.projects(Role.MANAGER).filter(archived_at=None)


def invite(actor: Actor, invitation: Invitation, projects: Collection[Project]) -> Issued:
    """Stores an unsaved Invitation, and e-mails its link if that is possible."""
    require_may_invite(actor)
    if not set(projects) <= set(invitable_projects(actor)) or not (projects or actor.is_administrator):
        raise Invalid({"projects": "Choose one or more of the projects that you manage."})
    if (invitation.cap_micros or 0) > LARGEST_MICROS:
        raise Invalid({"usd": f"Give an amount from $0 to {money.as_text(LARGEST_MICROS)}."})
    validate(invitation)
    if User.objects.with_address(invitation.email).exists():
        raise Invalid({"email": "Someone already has an account with this address. Add them on the project’s page."})
    secret = secrets.token_urlsafe(32)
    invitation.digest = Token.digest_of(secret)
    invitation.invited_by = actor.user
    invitation.expires_at = timezone.now() + Invitation.LIFETIME
    with transaction.atomic():
        invitation.save()
        invitation.projects.set(projects)
        role = f" as a {invitation.get_role_display().lower()}" if projects else ""
        cap = f"a cap of {invitation.cap}" if invitation.cap else "no cap"
        _audit(actor, invitation, f"Invited {invitation}{role}, with {cap}.")
    path = reverse("invitation", args=[secret])
    return Issued(invitation, path, _mail(invitation, path))


def pending(actor: Actor) -> QuerySet[Invitation]:
    return Invitation.objects.visible_to(actor).pending().prefetch_related("projects").order_by("-pk")


@transaction.atomic
def revoke(actor: Actor, invitation_id: int) -> None:
    if not (invitation := Invitation.objects.visible_to(actor).filter(pk=invitation_id).first()):
        raise NotFound("There is no such invitation.")
    if not Invitation.objects.pending().filter(pk=invitation_id).update(revoked_at=timezone.now()):
        raise Conflict("That invitation has already been used or revoked, or has expired.")
    _audit(actor, invitation, f"Revoked the invitation of {invitation}.")


def find_by_link(secret: str) -> Invitation:
    return _usable(Invitation.objects.filter(digest=Token.digest_of(secret)).first())


@transaction.atomic
def accept(invitation_id: int, user: User) -> None:
    """Saves `user` with what the invitation promised. It is all done in the name of whoever invited them."""
    invitation = _usable(Invitation.objects.select_for_update().filter(pk=invitation_id).first())
    if User.objects.with_address(invitation.email).exists():
        raise Conflict("Someone already has an account with this invitation’s e-mail address. Sign in instead.")
    user.first_name, user.email = invitation.name, invitation.email
    try:
        user.save()
    except IntegrityError as error:
        raise Invalid({"username": "That username is taken."}) from error
    invitation.accepted_by = user
    invitation.save(update_fields=["accepted_by"])
    inviter = Actor(invitation.invited_by)
    _audit(Actor(user), invitation, f"Accepted the invitation from {inviter}, as {user.username}.")
    for project in invitation.projects.order_by("pk"):
        set_member(inviter, project, user, invitation.role)
    if invitation.cap_micros is not None:
        set_budget(inviter, Budget(user=user, period=invitation.cap_period, micros=invitation.cap_micros))


def _usable(invitation: Invitation | None) -> Invitation:
    """An invitation lasts only while whoever made it could still make it."""
    if invitation and invitation.invited_by.is_active:
        standing = Invitation.objects.visible_to(Actor(invitation.invited_by)).pending()
        if standing.filter(pk=invitation.pk).exists():
            return invitation
    raise NotFound("This invitation has been used or withdrawn, or has expired. Ask whoever sent it for a new one.")


def _mail(invitation: Invitation, path: str) -> bool | None:
    if not (settings.EMAIL_CONFIGURED and invitation.email):
        return None
    context = {"invitation": invitation, "link": settings.PUBLIC_URL + path}
    return mail.send(invitation.email, "You are invited to Sumeboard", "team/people/invitation_mail.txt", context)


def _audit(actor: Actor, invitation: Invitation, what: str) -> None:
    """One entry for each project, so that its managers see theirs and learn of no other."""
    project_ids: list[int | None] = [project.pk for project in invitation.projects.all()]
    for project_id in project_ids or [None]:
        audit.record(actor, audit.Topic.PEOPLE, what, project_id=project_id)
