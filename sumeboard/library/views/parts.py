"""What the viewer's and the comparison's views share."""

from uuid import UUID

from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string

from jobs.models import Asset
from sumeboard.web.live import Region
from sumeboard.web.problems import Invalid


def part(request: HttpRequest, name: str, template: str, facts: object, /, **context: object) -> Region:
    """A template that is drawn again when `facts` change."""
    return Region.of_one(name, facts, lambda: render_to_string(template, context, request))


def file_facts(asset: Asset) -> tuple[object, ...]:
    """What changes as a file arrives or goes."""
    return asset.file.name, asset.thumbnail.name, asset.purged_at, asset.copy_is_failing


def selected(query: QueryDict) -> list[UUID]:
    try:
        return [UUID(value) for value in query.getlist("asset")]
    except ValueError:
        raise Invalid({"asset": "That is not an item's id."}) from None
