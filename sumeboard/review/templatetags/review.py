from django import template
from django.template import RequestContext
from django.urls import reverse

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.review import addresses, feedback
from sumeboard.review.models import Link
from sumeboard.web.links import shareable

register = template.Library()
register.simple_tag(addresses.why_unreachable)


@register.simple_tag
def share_url(**source: str) -> str:
    return reverse("share", query=source)


@register.simple_tag(takes_context=True)
def guest_url(context: RequestContext, link: Link) -> str:
    return shareable(context.request, link.guest_path)


@register.simple_tag(takes_context=True)
def feedback_on(context: RequestContext, asset: Asset, loaded: object) -> feedback.Feedback:
    """A page with many results loads their feedback at once, and passes each its own."""
    if isinstance(loaded, feedback.Feedback) and loaded.asset == asset:
        return loaded
    return feedback.load(Actor.of(context.request), [asset])[asset.pk]
