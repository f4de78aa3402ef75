"""Our files as a job's inputs. The input holds their handles, which become Sume's links only as it is sent."""

from collections.abc import Collection, Iterator, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from jobs import upstream
from jobs.engine import leases
from jobs.models import Asset, Job, Queue, Reference, Upload
from jobs.sume.catalog import Field, ModelSpec

# Sume does not say how long its links last, so older ones are not relied on.
LINK_LIFE = timedelta(hours=12)


def media_in(spec: ModelSpec, inputs: Mapping[str, Any]) -> Iterator[tuple[Field, str]]:
    """Each URL or handle in a valid input, with its field."""
    for field in spec.accepted.values():
        if field.type != "media":
            continue
        value: Any = inputs
        for part in field.name.split("."):
            value = value.get(part) if isinstance(value, Mapping) else None
        if value:
            yield from ((field, item) for item in (value if isinstance(value, list) else [value]))


def assets_of(job: Job) -> list[Asset]:
    return list(Asset.objects.filter(uses__job=job))


def links_to(assets: Collection[Asset]) -> dict[str, str]:
    """Sume's link for each handle that has a good one."""
    urls = dict(_good_uploads(assets).values_list("asset", "url"))
    return {asset.handle: urls[asset.pk] for asset in assets if asset.pk in urls}


def request_uploads(assets: Collection[Asset]) -> set[int]:
    """Have the files uploaded that lack a good link, and return their keys."""
    lacking = {asset.pk for asset in assets} - set(_good_uploads(assets).values_list("asset", flat=True))
    if lacking:
        now = timezone.now()
        Upload.objects.bulk_create([Upload(asset_id=pk, due_at=now) for pk in sorted(lacking)], ignore_conflicts=True)
        Upload.objects.filter(asset__in=lacking, due_at=None).update(due_at=now, url="", failures=0, error="")
        leases.summon_on_commit(Queue.FILES)
    return lacking


def jobs_awaiting_uploads() -> QuerySet[Reference, Any]:
    due = Upload.objects.filter(due_at__isnull=False).values("asset")
    return Reference.objects.filter(asset__in=due).values("job")


def substitute(value: Any, links: Mapping[str, str]) -> Any:
    if isinstance(value, Mapping):
        return {name: item if name == "prompt" else substitute(item, links) for name, item in value.items()}
    if isinstance(value, list):
        return [substitute(item, links) for item in value]
    return links.get(value, value) if isinstance(value, str) else value


def _good_uploads(assets: Collection[Asset]) -> QuerySet[Upload]:
    return Upload.objects.filter(
        asset__in=assets, due_at=None, sent_as=upstream.sume().identity, uploaded_at__gt=timezone.now() - LINK_LIFE
    ).exclude(url="")
