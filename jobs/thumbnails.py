import io
from dataclasses import dataclass
from typing import IO

from PIL import Image, ImageOps

SIDE = 800
# Pillow knows dozens more, some of which it hands to outside programs.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")


@dataclass(frozen=True)
class Thumbnail:
    webp: bytes
    original_size: tuple[int, int]


def thumbnail_of(file: IO[bytes], side: int = SIDE) -> Thumbnail | None:
    """None for what Pillow cannot draw, such as SVG or video."""
    try:
        with Image.open(file, formats=FORMATS) as opened:
            image = ImageOps.exif_transpose(opened)
            size, webp = image.size, io.BytesIO()
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            image.thumbnail((side, side))
            image.save(webp, "WEBP", quality=80, method=2)
    # A broken picture can raise almost anything, and must never cost us the file itself.
    except Exception:
        return None
    return Thumbnail(webp.getvalue(), size)
