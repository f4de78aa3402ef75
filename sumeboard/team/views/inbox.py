from collections.abc import Sequence

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET, require_POST

from sumeboard.accounts.actions import notices
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Notice
from sumeboard.shell import shell_regions
from sumeboard.web.live import Region, changes, refresh_view
from sumeboard.web.paging import page_of
from sumeboard.web.replies import done


@login_required
@require_GET
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "team/inbox.html", {region.name: region for region in _regions(request)})


@refresh_view
def refresh(request: HttpRequest) -> HttpResponse:
    return changes(request, [*shell_regions(request), *_regions(request)])


@login_required
@require_POST
def open_notice(request: HttpRequest, notice_id: int) -> HttpResponseRedirect:
    return HttpResponseRedirect(notices.mark_read(Actor.of(request), notice_id).path)


@login_required
@require_POST
def read(request: HttpRequest, notice_id: int) -> HttpResponse:
    notices.mark_read(Actor.of(request), notice_id)
    return done(request, "Marked as read.", then="inbox")


@login_required
@require_POST
def read_all(request: HttpRequest, newest_id: int) -> HttpResponse:
    notices.mark_all_read(Actor.of(request), newest_id=newest_id)
    return done(request, "Marked all as read.", then="inbox")


def _regions(request: HttpRequest) -> list[Region]:
    actor = Actor.of(request)
    shown = page_of(request, Notice.objects.visible_to(actor).select_related("project"))
    by_key = {str(notice.pk): notice for notice in shown.rows}
    newest = shown.rows[0].pk if shown.rows and not shown.before and notices.count_unread(actor) else None

    def draw(template: str, **context: object) -> str:
        return render_to_string(f"team/{template}.html", context, request)

    def draw_notices(keys: Sequence[str]) -> dict[str, str]:
        return {key: draw("notice", notice=by_key[key]) for key in keys}

    return [
        Region.of_one("read_all", newest, lambda: draw("read_all", newest=newest)),
        Region("notices", {key: "read" if each.read_at else "new" for key, each in by_key.items()}, draw_notices),
        Region.of_one("pager", shown.older, lambda: draw("pager", page=shown, url_name="inbox", filters=QueryDict())),
    ]
