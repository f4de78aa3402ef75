"""The viewer: one item, large, with all that is known of it."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from jobs import wording
from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions import lineage
from sumeboard.library.actions.items import COMPARED, find_item, neighbours
from sumeboard.library.comparison import settings_of
from sumeboard.library.filters import Filters
from sumeboard.library.models import Collection
from sumeboard.library.models.comments import MAX_LENGTH
from sumeboard.library.views.comments import comments_region
from sumeboard.library.views.parts import file_facts, part
from sumeboard.shell import shell_regions
from sumeboard.web import live

STRIP_EACH_SIDE = 5
RELATIVES_SHOWN = 24
# Higher apps add theirs in `AppConfig.ready`.
LENT_REGIONS: list[Callable[[HttpRequest, Asset], live.Region]] = []


@login_required
@require_GET
@never_cache
def page(request: HttpRequest, asset_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    asset = find_item(actor, asset_id)
    query = request.GET.copy()
    # A link from elsewhere may open an item that is not in the switcher's project.
    query["project"] = query.get("project") or str(asset.project_id)
    context = {
        "asset": asset,
        "around": neighbours(asset, Filters(query).assets(actor), STRIP_EACH_SIDE),
        "regions": {region.name: region for region in _regions(request, asset)},
        "may_change": _may_change(actor, asset),
        "collection_names": Collection.objects.filter(project=asset.project_id).values_list("name", flat=True),
        "longest_comment": MAX_LENGTH,
    }
    return render(request, "library/item.html", context)


@live.refresh_view
def refresh(request: HttpRequest, asset_id: UUID) -> HttpResponse:
    asset = find_item(Actor.of(request), asset_id)
    return live.changes(
        request, [*shell_regions(request), *_regions(request, asset)], busy=asset.copy_due_at is not None
    )


def _may_change(actor: Actor, asset: Asset) -> bool:
    return not asset.purged_at and actor.has(Role.CREATOR, asset.project_id)


def _regions(request: HttpRequest, asset: Asset) -> list[live.Region]:
    actor = Actor.of(request)
    may_change = _may_change(actor, asset)
    collections = list(asset.collections.values("pk", "name"))
    cost = wording.cost(asset.job) if asset.job else ""
    piece = partial(part, request, asset=asset, may_change=may_change)
    return [
        piece("media", "library/item/media.html", file_facts(asset)),
        piece("tools", "library/item/tools.html", (file_facts(asset), asset.verdict, asset.trashed_at, may_change)),
        piece("collected", "library/item/collected.html", (collections, may_change), collections=collections),
        piece(
            "facts",
            "library/item/facts.html",
            (file_facts(asset), cost),
            cost=cost,
            settings=partial(settings_of, actor, [asset]),
        ),
        _lineage_region(request, asset),
        comments_region(request, asset),
        *(region(request, asset) for region in LENT_REGIONS),
    ]


def _lineage_region(request: HttpRequest, asset: Asset) -> live.Region:
    actor = Actor.of(request)
    came_from = list(lineage.sources(actor, asset))
    led_to = list(lineage.derivatives(actor, asset).order_by("-pk")[: RELATIVES_SHOWN + 1])
    takes = list(lineage.other_takes(actor, asset)[:RELATIVES_SHOWN])
    facts = [(each.pk, each.verdict, each.trashed_at, file_facts(each)) for each in came_from + led_to + takes]
    return part(
        request,
        "lineage",
        "library/item/lineage.html",
        facts,
        asset=asset,
        came_from=came_from,
        led_to=led_to[:RELATIVES_SHOWN],
        led_to_more=len(led_to) > RELATIVES_SHOWN,
        takes=takes,
        compared=f":{COMPARED[-1] - 1}",
    )
