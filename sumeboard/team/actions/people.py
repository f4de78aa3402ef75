"""People's accounts: their details, site-wide roles, and ways in."""

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from jobs.models import Budget
from sumeboard.accounts import audit, passwords
from sumeboard.accounts.actions.saving import changed_fields, validate
from sumeboard.accounts.actions.tokens import revoke_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Role, User
from sumeboard.team.actions import invitations
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound

DETAILS = {"username": "username", "first_name": "name", "last_name": "last name", "email": "e-mail address"}
POWERS = {"is_superuser": "the administrator role", "is_finance": "the finance role", "is_staff": "Django admin"}


def roster(actor: Actor) -> QuerySet[User]:
    """The people whom the actor oversees, each with only the roles and caps that the actor may see."""
    roles = Membership.objects.filter(project__in=actor.projects(Role.MANAGER)).select_related("project")
    return (
        User.objects.visible_to(actor)
        .annotate(two_factor=Exists(Authenticator.objects.filter(user=OuterRef("pk"))))
        .prefetch_related(
            Prefetch("memberships", roles.order_by("project__name"), to_attr="roles"),
            Prefetch("budgets", Budget.objects.visible_to(actor).order_by("period"), to_attr="caps"),
        )
        .order_by("-is_active", "username")
    )


def find(actor: Actor, user_id: int) -> User:
    if not (person := roster(actor).filter(pk=user_id).first()):
        raise NotFound("There is no such person.")
    return person


@transaction.atomic
def add(actor: Actor, person: User) -> None:
    """Stores an unsaved User, with no invitation."""
    require_administrator(actor)
    person.save()
    _audit(actor, f"Made an account for {person}.")


@transaction.atomic
def edit(actor: Actor, edited: User) -> None:
    """Stores the details and site-wide roles that `edited` now has."""
    stored = _locked(actor, edited)
    if stored.is_superuser != edited.is_superuser:
        edited.is_staff = edited.is_superuser
    changed = changed_fields(stored, edited, DETAILS | POWERS)
    if "is_superuser" in changed and _is_last_administrator(stored):
        raise Invalid({"is_superuser": "This is the last administrator. Make someone else one first."})
    if "email" in changed and User.objects.with_address(edited.email).exclude(pk=edited.pk).exists():
        raise Invalid({"email": "Someone else has this address."})
    validate(edited)
    edited.save(update_fields=changed)
    for name in changed:
        value = getattr(edited, name)
        if name in DETAILS:
            _audit(actor, f"Changed the {DETAILS[name]} of {stored} to {f'“{value}”' if value else 'none'}.")
        elif name != "is_staff" or "is_superuser" not in changed:
            _audit(actor, f"Gave {edited} {POWERS[name]}." if value else f"Took {POWERS[name]} from {edited}.")


@transaction.atomic
def deactivate(actor: Actor, person: User) -> None:
    """Ends their sign-ins, tokens, reset links and invitations for good. Their work, spend and roles stay."""
    stored = _locked(actor, person)
    if not stored.is_active:
        return
    if _is_last_administrator(stored):
        raise Conflict("This is the last administrator. Make someone else one first.")
    for token in stored.tokens.filter(revoked_at=None):
        revoke_token(actor, token)
    for invitation in invitations.pending(actor).filter(invited_by=stored).select_for_update():
        invitations.revoke(actor, invitation.pk)
    stored.is_active = False
    stored.deactivations += 1
    stored.save(update_fields=["is_active", "deactivations"])
    _audit(actor, f"Deactivated {stored}.")


@transaction.atomic
def reactivate(actor: Actor, person: User) -> None:
    require_administrator(actor)
    if User.objects.filter(pk=person.pk, is_active=False).update(is_active=True):
        _audit(actor, f"Reactivated {person}.")


def reset_link(actor: Actor | None, person: User) -> str:
    """The path at which they can set a new password. With no actor, it was asked for on the server's command line."""
    require_administrator(actor)
    if not person.is_active:
        raise Conflict(f"{person} is deactivated. Reactivate them first.")
    _audit(actor, f"Made a password-reset link for {person}.")
    return passwords.reset_path(person)


@transaction.atomic
def turn_off_two_factor(actor: Actor | None, person: User) -> None:
    """For someone who has lost both their phone and their recovery codes."""
    require_administrator(actor)
    if actor and actor.user == person:
        raise Forbidden("Turn off your own on the Security page, which asks for your password.")
    removed, _ = Authenticator.objects.filter(user=person).delete()
    if removed:
        _audit(actor, f"Turned off two-factor sign-in for {person}.")


def require_administrator(actor: Actor | None) -> None:
    if actor and (actor.token or not actor.is_administrator):
        raise Forbidden("Only an administrator, signed in, may do that.")


def _locked(actor: Actor, person: User) -> User:
    """The stored row. Changes queue on the administrators, so that two cannot each remove the other."""
    require_administrator(actor)
    rows = User.objects.select_for_update(no_key=True)
    list(rows.filter(is_superuser=True).order_by("pk"))
    return rows.get(pk=person.pk)


def _is_last_administrator(person: User) -> bool:
    return list(User.objects.filter(is_superuser=True, is_active=True)[:2]) == [person]


def _audit(actor: Actor | None, what: str) -> None:
    audit.record(actor, audit.Topic.PEOPLE, what)
