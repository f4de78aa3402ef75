"""What someone with no account may do. The link takes the place of an `Actor`, and bounds all of it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.hashers import check_password
from django.db.models import Max, Q, QuerySet

from jobs.models import Asset
from sumeboard.accounts import inbox
from sumeboard.accounts.models import Role, User
from sumeboard.library.actions.uploads import LONGEST_SECONDS
from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.review.actions.words import add_remark, one_line
from sumeboard.review.models import Decision, Link
from sumeboard.review.models.feedback import LONGEST_NAME
from sumeboard.review.progress import Progress
from sumeboard.web.problems import Forbidden, Invalid, NotFound


@dataclass(frozen=True)
class Guest:
    link: Link
    name: str = ""


def open_link(secret: str) -> Link:
    return _if_open(Link.objects.filter(secret=secret).first())


def check_passphrase(link: Link, passphrase: str) -> None:
    given = links.as_typed_anywhere(passphrase)
    if link.passphrase_hash and not check_password(given, link.passphrase_hash):
        raise Invalid({"passphrase": "That is not the passphrase."})


def introduce(link: Link, name: str) -> Guest:
    return Guest(link, one_line("name", name, LONGEST_NAME))


def file_to_download(guest: Guest, asset_id: UUID) -> Asset:
    asset = sources.find_shown(guest.link, asset_id)
    if not guest.link.allows_downloads:
        raise Forbidden("This link does not allow downloads.")
    return asset


def comment(guest: Guest, asset_id: UUID, text: str, seconds: float | None = None) -> None:
    asset = sources.find_shown(guest.link, asset_id)
    with _writing(guest):
        _remark(guest, asset, text, seconds)


def decide(guest: Guest, asset_id: UUID, *, approved: bool, text: str = "", seconds: float | None = None) -> None:
    """A change of mind is a new decision, and the old one stays on record. `text` is a comment to go with it."""
    asset = sources.find_shown(guest.link, asset_id)
    with _writing(guest) as link:
        if text.strip():
            _remark(guest, asset, text, seconds)
        latest = asset.decisions.last()
        if not latest or (latest.link_id, latest.name, latest.approved) != (link.pk, guest.name, approved):
            link.decisions.create(asset=asset, name=guest.name, approved=approved)


def approve_rest(guest: Guest, seen: Collection[UUID]) -> list[UUID]:
    """Approves the undecided among `seen`, the results on the guest's page: never one that has appeared since."""
    with _writing(guest) as link:
        rest = [asset for asset in Progress(link).undecided() if asset.uuid in seen]
        Decision.objects.bulk_create(Decision(link=link, asset=asset, name=guest.name, approved=True) for asset in rest)
    return [asset.uuid for asset in rest]


def finish(guest: Guest) -> Progress:
    """Tells the team, once: finishing again tells them only if a guest has said more since."""
    with _writing(guest) as link:
        progress, comments = Progress(link), link.remarks.filter(user=None)
        up_to = "-".join(str(said.aggregate(last=Max("pk"))["last"] or 0) for said in (link.decisions, comments))
        finished, is_news = link.finishes.get_or_create(up_to=up_to, defaults={"name": guest.name})
        if is_news:
            inbox.notify(
                _team(link, progress),
                key=f"review-finished:{finished.pk}",
                title=f"{guest.name} finished reviewing “{link}”",
                body=f"{progress.summary}. Comments: {comments.count():,}.",
                path=link.get_absolute_url(),
                project_id=link.project_id,
            )
    return progress


def _if_open(link: Link | None) -> Link:
    """One answer for a wrong, an expired and a revoked link."""
    if link and link.is_open:
        return link
    raise NotFound("This link has expired, was withdrawn, or is incomplete. Ask whoever sent it for a new one.")


@contextmanager
def _writing(guest: Guest) -> Iterator[Link]:
    if not guest.name:
        raise Forbidden("Give your name first.")
    with links.locked(guest.link) as link:
        yield _if_open(link)


def _remark(guest: Guest, asset: Asset, text: str, seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds <= LONGEST_SECONDS:
        raise Invalid({"seconds": "That is not a moment in this clip."})
    add_remark(guest.link, asset, text, name=guest.name, seconds=None if asset.is_image else seconds)


def _team(link: Link, progress: Progress) -> QuerySet[User]:
    """Whoever shared the work, made it or manages it, while they may still see it."""
    members = link.project.memberships
    involved = Q(pk__in={link.user_id, *(result.asset.user_id for result in progress.results)})
    entitled = Q(is_superuser=True) | Q(pk__in=members.values("user"))
    manages = Q(pk__in=members.filter(role=Role.MANAGER).values("user"))
    return User.objects.filter((involved & entitled) | manages, is_active=True)
