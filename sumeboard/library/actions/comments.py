from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.text import Truncator

from jobs.actions.validate import UNSTORABLE
from jobs.models import Asset
from sumeboard.accounts import inbox
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Notice, Role, User
from sumeboard.library.actions.items import find_item
from sumeboard.library.models import Comment
from sumeboard.library.models.comments import MAX_LENGTH, MAX_PER_ASSET, CommentQuerySet
from sumeboard.library.tiles import title_of
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound

LONGEST_TITLE = 60


def comments_on(actor: Actor, asset: Asset) -> CommentQuerySet:
    """Oldest first."""
    return Comment.objects.visible_to(actor).filter(asset=asset).select_related("user")


def add_comment(actor: Actor, asset_id: UUID, text: str) -> Comment:
    """Anyone who sees an item may comment. Sending its latest comment again, as after a lost answer, adds nothing."""
    asset = find_item(actor, asset_id)
    _require_writing(actor)
    text = cleaned_comment(text)
    with transaction.atomic():
        Asset.objects.select_for_update().get(pk=asset.pk)
        latest = asset.comments.last()
        if latest and (latest.user_id, latest.text) == (actor.user.pk, text):
            return latest
        if asset.comments.count() >= MAX_PER_ASSET:
            raise Conflict(f"An item holds at most {MAX_PER_ASSET} comments.", code="too_many")
        comment = asset.comments.create(user=actor.user, text=text)
        inbox.notify(
            _followers(asset).exclude(pk=actor.user.pk),
            key=comment.notice_key,
            title=f"{actor.user} commented on “{Truncator(title_of(asset)).chars(LONGEST_TITLE)}”",
            body=text,
            path=f"{reverse('item', args=[asset.uuid])}#comments",
            project_id=asset.project_id,
        )
    return comment


def delete_comment(actor: Actor, comment_id: int) -> Comment:
    """People delete their own, and managers anyone's. Its words leave the inboxes too."""
    comment = Comment.objects.visible_to(actor).select_related("asset").filter(pk=comment_id).first()
    if not comment:
        raise NotFound("There is no such comment.")
    _require_writing(actor)
    if comment.user_id != actor.user.pk and not actor.has(Role.MANAGER, comment.asset.project_id):
        raise Forbidden("Only its writer or a manager may delete a comment.")
    with transaction.atomic():
        # Not by project, as the item may have moved since. Naming the people lets the search use their index.
        Notice.objects.filter(user__in=User.objects.all(), key=comment.notice_key).delete()
        comment.delete()
    return comment


def _require_writing(actor: Actor) -> None:
    if actor.read_only:
        raise Forbidden("This token may only read.")


def cleaned_comment(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise Invalid({"text": "Write something first."})
    if len(text) > MAX_LENGTH:
        raise Invalid({"text": f"Use at most {MAX_LENGTH:,} characters; this has {len(text):,}."})
    if UNSTORABLE.search(text):
        raise Invalid({"text": "This holds a character that is not text."})
    return text


def _followers(asset: Asset) -> QuerySet[User]:
    """Its maker and those who have commented, while they may still see it."""
    involved = Q(pk=asset.user_id) | Q(pk__in=asset.comments.values("user"))
    entitled = Q(is_superuser=True) | Q(pk__in=asset.project.memberships.values("user"))
    return User.objects.filter(involved, entitled, is_active=True)
