"""Turns a stored picture into a PNG or JPEG that looks the same in any program."""

import io
from enum import StrEnum
from typing import IO

from PIL import Image, ImageOps

from sumeboard.library.intake import pictures
from sumeboard.web.problems import Conflict


class Format(StrEnum):
    PNG = "png"
    JPEG = "jpeg"

    @property
    def extension(self) -> str:
        return ".jpg" if self is Format.JPEG else ".png"

    @property
    def content_type(self) -> str:
        return f"image/{self}"


def convert(file: IO[bytes], format: Format, size: tuple[int, int] | None = None) -> bytes:
    """Upright, in sRGB and without camera data. PNG keeps transparency, and JPEG has white in its place.

    `size` gives exactly those pixels, by cropping evenly and never by stretching.
    """
    try:
        with pictures.turns, Image.open(file, formats=pictures.READERS) as opened:
            if _needs_no_change(opened, format, size):
                file.seek(0)
                return file.read()
            image = pictures.redrawn(opened)
            if size:
                image = ImageOps.fit(image, size, Image.Resampling.LANCZOS)
            return _encode(image, format)
    # A broken picture can raise almost anything.
    except Exception as error:
        message = f"This file cannot be converted to {format.name}. Download the original."
        raise Conflict(message, code="not_convertible") from error


def _needs_no_change(image: Image.Image, format: Format, size: tuple[int, int] | None) -> bool:
    """Encoding a JPEG again would only lose detail."""
    is_plain = image.mode in ("RGB", "RGBA") and not image.getexif() and "icc_profile" not in image.info
    return is_plain and image.format == format.name and size in (None, image.size)


def _encode(image: Image.Image, format: Format) -> bytes:
    encoded = io.BytesIO()
    if format is Format.PNG:
        image.save(encoded, "PNG", compress_level=3)
    else:
        if image.mode == "RGBA":
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
        image.save(encoded, "JPEG", quality=95, subsampling="4:4:4")
    return encoded.getvalue()
