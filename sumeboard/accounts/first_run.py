"""The one-time link that creates the first administrator, so that there is never a default password."""

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Max
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import User
from sumeboard.web.problems import NotFound


def is_pending() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link_path() -> str | None:
    """Where to create the first administrator, or None once there is one."""
    return reverse("first-run", args=[_secret()]) if is_pending() else None


def require_link(secret: str) -> None:
    if not (is_pending() and constant_time_compare(secret, _secret())):
        raise NotFound("This set-up link has been used or is not the one that Sumeboard printed.")


def create_administrator(secret: str, user: User) -> None:
    """Saves `user` as the first administrator."""
    with transaction.atomic():
        # There is no user row to lock yet, so racing requests queue on the row that describes users.
        ContentType.objects.select_for_update().get(pk=ContentType.objects.get_for_model(User).pk)
        require_link(secret)
        user.is_staff = user.is_superuser = True
        user.save()
        audit.record(Actor(user), audit.Topic.PEOPLE, "Became the first administrator.")


def _secret() -> str:
    # Each new account changes the secret, so a used link stays dead even if its administrator is demoted.
    newest = User.objects.aggregate(newest=Max("pk"))["newest"]
    return salted_hmac(__name__, str(newest), algorithm="sha256").hexdigest()[:32]
