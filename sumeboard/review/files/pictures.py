import io
import re

import filetype
from PIL import Image

from jobs.models import Asset
from sumeboard.library.intake import Unusable, pictures
from sumeboard.web.problems import NotFound, Unavailable

# Enough to judge on any screen. More than this is a download, which a link may not allow.
LONGEST_SIDE = 2048
SVG_NOTES = re.compile(rb"<!--.*?(?:-->|\Z)|<(metadata|title|desc)\b[^<>]*(?<!/)>.*?(?:</\1\s*>|\Z)", re.DOTALL)


def untagged(asset: Asset, *, full_size: bool) -> tuple[bytes, str]:
    """The picture's bytes and type."""
    try:
        with asset.file.open("rb") as file:
            content: bytes = file.read()
        if filetype.guess_mime(content) not in pictures.TYPES:
            return SVG_NOTES.sub(b"", content) if "svg" in asset.content_type else content, asset.content_type
        admitted = io.BytesIO()
        found = pictures.admit(io.BytesIO(content), admitted)
    except (FileNotFoundError, Unusable):
        raise NotFound("This picture cannot be shown. Please tell whoever sent you the link.") from None
    except OSError as error:
        raise Unavailable("This picture cannot be read just now. Try again shortly.") from error
    if full_size or max(found.width or 0, found.height or 0) <= LONGEST_SIDE:
        return admitted.getvalue(), found.content_type
    reduced = io.BytesIO()
    with pictures.turns, Image.open(admitted) as image:
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        image.save(reduced, "WEBP", quality=92, method=2)
    return reduced.getvalue(), "image/webp"
