from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from starlette.responses import Response

from jobs.models.assets import AssetQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.items import find_item, items
from sumeboard.library.conversion import Format
from sumeboard.library.filters import Filters
from sumeboard.library.zips import Archive, Entry, check_count
from sumeboard.web.handoff import HandOff
from sumeboard.web.problems import Conflict, NotFound


class Converted(NamedTuple):
    name: str
    content: bytes
    format: Format

    def response(self, request: HttpRequest) -> HttpResponse:
        headers = {"Content-Disposition": str(content_disposition_header(True, self.name)), "Cache-Control": "private"}
        return HandOff(request, Response(self.content, headers=headers, media_type=self.format.content_type))


def converted(actor: Actor, asset_id: UUID, format: Format) -> Converted:
    entry = Entry.of(find_item(actor, asset_id), format=format)
    if not entry.format:
        raise Conflict("Only images can be converted. Download the original.", code="not_convertible")
    with entry.open() as file:
        return Converted(entry.stem + entry.extension, file.read(), format)


def zip_of_selection(actor: Actor, asset_ids: Sequence[UUID], format: Format | None = None) -> Archive:
    assets = items(actor).filter(uuid__in=asset_ids)
    if assets.count() < len(set(asset_ids)):
        raise NotFound("Some of these items are no longer there.")
    return _archive(assets, format)


def zip_of_filter(actor: Actor, filters: Filters, format: Format | None = None) -> Archive:
    return _archive(filters.assets(actor), format)


def _archive(assets: AssetQuerySet, format: Format | None) -> Archive:
    check_count(assets.count())
    projects = list(assets.order_by().values_list("project__name", flat=True).distinct()[:2])
    if not projects:
        raise NotFound("There is nothing here to download.")
    name = f"{projects[0] if len(projects) == 1 else 'Sumeboard'} {timezone.localdate()}"
    rows = assets.select_related("job", "project", "user").defer("job__body").order_by("pk").iterator(chunk_size=200)
    return Archive(name, (Entry.of(asset, format=format) for asset in rows))
