from django import template
from django.urls import reverse

from sumeboard.spend.scopes import Scope

register = template.Library()


@register.simple_tag
def spend_url(url_name: str, scope: Scope, **more: object) -> str:
    """The address of one of the Spend pages, for this scope."""
    return reverse(url_name, query=scope.query() | {name: str(value) for name, value in more.items() if value})
