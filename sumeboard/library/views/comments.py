from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions.comments import add_comment, comments_on, delete_comment
from sumeboard.library.models import Comment
from sumeboard.web.live import Region
from sumeboard.web.problems import Invalid, Problem
from sumeboard.web.replies import done


@login_required
@require_POST
def add(request: HttpRequest, asset_id: UUID) -> HttpResponse:
    try:
        comment = add_comment(Actor.of(request), asset_id, request.POST.get("text", ""))
    except Invalid as invalid:  # With one field, its name would be noise.
        raise Problem(invalid.fields["text"]) from None
    return done(request, "Comment added.", then=_url(comment), level="success")


@login_required
@require_POST
def delete(request: HttpRequest, comment_id: int) -> HttpResponse:
    return done(request, "Comment deleted.", then=_url(delete_comment(Actor.of(request), comment_id)))


def comments_region(request: HttpRequest, asset: Asset) -> Region:
    actor = Actor.of(request)
    comments = {str(comment.pk): comment for comment in comments_on(actor, asset)}

    def draw(keys: Sequence[str]) -> dict[str, str]:
        manages = actor.has(Role.MANAGER, asset.project_id)
        return {
            key: render_to_string("library/item/comment.html", {"comment": comments[key], "manages": manages}, request)
            for key in keys
        }

    return Region("thread", dict.fromkeys(comments, "1"), draw)


def _url(comment: Comment) -> str:
    return f"{reverse('item', args=[comment.asset.uuid])}#comments"
