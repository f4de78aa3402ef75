from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from jobs import wording
from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions.items import to_compare
from sumeboard.library.comparison import prompts_of, settings_of
from sumeboard.library.views.parts import file_facts, part, selected
from sumeboard.shell import shell_regions
from sumeboard.web import live


@login_required
@require_GET
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    assets = to_compare(actor, selected(request.GET))
    context = {
        "assets": assets,
        "query": urlencode({"asset": [str(asset.uuid) for asset in assets]}, doseq=True),
        "panes": _panes(request, assets),
        "prompts": prompts_of(assets),
        "prompts_differ": len({asset.job.prompt if asset.job else "" for asset in assets}) > 1,
        "settings": sorted(settings_of(actor, assets), key=lambda row: not row.differs),
        "costs": [wording.cost(asset.job) if asset.job else "" for asset in assets],
        "has_images": any(asset.is_image for asset in assets),
        "has_clips": any(asset.is_video for asset in assets),
    }
    return render(request, "library/compare.html", context)


@live.refresh_view
def refresh(request: HttpRequest) -> HttpResponse:
    assets = to_compare(Actor.of(request), selected(request.GET))
    return live.changes(request, [*shell_regions(request), *_panes(request, assets)])


def _panes(request: HttpRequest, assets: list[Asset]) -> list[live.Region]:
    changeable = set(Actor.of(request).projects(Role.CREATOR).values_list("pk", flat=True))
    return [
        part(
            request,
            f"pane{number}",
            "library/item/pane.html",
            (file_facts(asset), asset.verdict, asset.trashed_at, asset.project_id in changeable),
            asset=asset,
            number=number,
            may_change=asset.project_id in changeable and not asset.purged_at,
        )
        for number, asset in enumerate(assets, 1)
    ]
