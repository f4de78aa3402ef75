from django import template

from jobs.models import Asset
from sumeboard.library.tiles import title_of

register = template.Library()

TITLE_LENGTH = 120


@register.filter
def tile_title(asset: Asset) -> str:
    return title_of(asset)[:TITLE_LENGTH]
