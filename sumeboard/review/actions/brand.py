import io
from typing import IO

from django.db import transaction
from PIL import Image, ImageStat

from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.library import intake
from sumeboard.review.actions.words import one_line
from sumeboard.review.models import Brand
from sumeboard.review.models.brand import LONGEST_STUDIO_NAME
from sumeboard.web.problems import Forbidden, Invalid

# Three times the size at which it is shown, for phones' screens.
LOGO_PIXELS = (480, 108)
LIGHT = 190


def set_brand(actor: Actor, name: str, *, logo: IO[bytes] | None = None, remove_logo: bool = False) -> Brand:
    if not actor.is_administrator:
        raise Forbidden("Only an administrator may change the studio’s name and logo.")
    brand = Brand.current()
    brand.name = name.strip() and one_line("name", name, LONGEST_STUDIO_NAME)
    if logo:
        brand.logo, brand.logo_is_light = _fitted(logo)
    elif remove_logo:
        brand.logo = b""
    with transaction.atomic():
        brand.save()
        with_logo = "a new logo" if logo else "its logo" if brand.logo else "no logo"
        audit.record(actor, audit.Topic.REVIEWS, f"Set the studio’s name to “{brand.name}”, with {with_logo}")
    return brand


def _fitted(logo: IO[bytes]) -> tuple[bytes, bool]:
    """A small PNG, and whether it is light marks on nothing, which a white ground would hide."""
    admitted, png = io.BytesIO(), io.BytesIO()
    try:
        is_picture = intake.admit(logo, admitted).content_type.startswith("image/")
    except intake.Unusable as fault:
        raise Invalid({"logo": f"This file {fault}"}) from fault
    if not is_picture:
        raise Invalid({"logo": "Give a picture, such as a PNG."})
    with Image.open(admitted) as opened:
        image = opened.convert("RGBA")
    image.thumbnail(LOGO_PIXELS)
    image.save(png, "PNG")
    alpha = image.getchannel("A")
    return png.getvalue(), alpha.histogram()[0] > 0 and ImageStat.Stat(image.convert("L"), alpha).mean[0] > LIGHT
