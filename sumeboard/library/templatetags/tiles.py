from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from jobs.models import Asset

register = template.Library()

TITLE_LENGTH = 120


@register.simple_tag
def library_icon(name: str) -> str:
    sprite = static("library-icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.filter
def tile_title(asset: Asset) -> str:
    return ((asset.job.prompt or asset.job.model.name) if asset.job else asset.name)[:TITLE_LENGTH]
