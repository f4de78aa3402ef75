"""The small pieces of markup that every page uses."""

from datetime import datetime

from django import template
from django.template import RequestContext
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, url_name: str, label: str) -> str:
    url = reverse(url_name)
    link = '<a href="{}" aria-current="page">{}</a>' if context.request.path == url else '<a href="{}">{}</a>'
    return format_html(link, url, label)


@register.simple_tag
def clock(moment: datetime, style: str) -> str:
    """A time that the browser keeps current, in the reader's zone. `clock.js` lists the styles."""
    return format_html(
        '<time datetime="{}" data-clock="{}">{}</time>', moment.isoformat(), style, f"{moment:%d %b %H:%M:%S %Z}"
    )
