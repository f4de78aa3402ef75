"""The small pieces of markup that every page uses."""

from datetime import datetime

from django import template
from django.conf import settings
from django.forms.utils import flatatt
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.timezone import localtime

from jobs import money

register = template.Library()
register.filter("dollars", money.as_text)


@register.filter
def rate(micros: int) -> str:
    """A list price such as $0.133333 a second, to the hundredth of a cent."""
    return money.as_text(round(micros, -2) or micros)


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.inclusion_tag("web/sandbox_badge.html")
def sandbox_badge() -> dict[str, bool]:
    """A tag, because error pages are drawn with no context."""
    return {"is_sandbox": settings.SUME_SANDBOX}


@register.simple_tag
def clock(moment: datetime | None, style: str, id: str = "") -> str:
    """A time that the browser keeps current, in the reader's zone. `clock.js` lists the styles."""
    attributes = {"id": id or False, "datetime": moment.isoformat() if moment else False, "data-clock": style}
    text = f"{localtime(moment):%d %b %H:%M:%S}" if moment else "not yet"
    return format_html("<time{}>{}</time>", flatatt(attributes), text)


@register.inclusion_tag("web/post_button.html")
def post_button(url_name: str, subject: object, label: str, style: str = "") -> dict[str, str]:
    """A button that acts at once. Its id keeps the focus on it when its surroundings are redrawn."""
    return {"url": reverse(url_name, args=[subject]), "id": f"{url_name}-{subject}", "label": label, "style": style}


@register.simple_tag
def ask_button(url_name: str, subject: object, label: str, style: str = "") -> str:
    """A button that opens a question in the dialog."""
    url = reverse(url_name, args=[subject] if subject else [])
    link = '<a class="button small {1}" href="{0}" hx-get="{0}" hx-target="#dialog">{2}</a>'
    return format_html(link, url, style, label)
