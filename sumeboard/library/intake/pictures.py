"""Every picture becomes an upright, 8-bit sRGB JPEG, PNG or WebP with no metadata, as models ignore tags and profiles.

One that is all of that but for its metadata keeps its compressed pixels, byte for byte.
"""

import io
import itertools
import struct
import threading
from typing import IO

import pi_heif
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps, ImageStat

from jobs.actions.references import LARGEST_IMAGE
from jobs.thumbnails import thumbnail_of
from sumeboard.library.intake import metadata
from sumeboard.library.intake.findings import Broken, Findings, TooLarge, Unusable

MOST_BYTES = LARGEST_IMAGE
MOST_PIXELS = 80_000_000
TOO_MANY_PIXELS = f"has too many pixels. A picture can have up to {MOST_PIXELS // 1_000_000} megapixels."

TYPES = {f"image/{name}" for name in ("jpeg", "png", "apng", "webp", "heic", "avif", "tiff", "gif", "bmp")}
NAMES = "JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF, BMP"
READERS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP"]
PHOTOGRAPHIC = {"JPEG", "HEIF", "AVIF"}
WITHOUT_METADATA = {"JPEG": metadata.bare_jpeg, "PNG": metadata.bare_png, "WEBP": metadata.bare_webp}

SRGB = ImageCms.createProfile("sRGB")
SWATCHES = Image.frombytes("RGB", (64, 1), bytes(itertools.chain(*itertools.product((40, 100, 160, 220), repeat=3))))

# The largest picture takes about a gigabyte to convert, so they take turns.
turns = threading.BoundedSemaphore(2)

pi_heif.register_heif_opener()


def admit(source: IO[bytes], target: IO[bytes]) -> Findings:
    with turns:
        format, data = _normalised(source.read())
        thumbnail = thumbnail_of(io.BytesIO(data))
    if not thumbnail:
        raise Broken
    target.write(data)
    return Findings(f"image/{format.lower()}", *thumbnail.original_size, thumbnail=thumbnail.webp)


def check_pixels(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise TooLarge(TOO_MANY_PIXELS)


def _normalised(data: bytes) -> tuple[str, bytes]:
    try:
        with Image.open(io.BytesIO(data), formats=READERS) as image:
            check_pixels(*image.size)
            # A phone's JPEG often has a depth or gain map appended, which Pillow calls MPO.
            format = "JPEG" if image.format == "MPO" else str(image.format)
            if format == "TIFF" and image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
                raise Unusable("is a camera raw file, of which only a preview can be read. Export it as JPEG.")
            image.load()
            if format in WITHOUT_METADATA and _is_ready(image, format, data):
                return format, WITHOUT_METADATA[format](data)
            return _encoded(redrawn(image), lossy=format in PHOTOGRAPHIC)
    except Image.DecompressionBombError:
        raise TooLarge(TOO_MANY_PIXELS) from None
    except (Unusable, MemoryError):
        raise
    # A broken picture can raise almost anything.
    except Exception as error:
        raise Broken from error


def _is_ready(image: Image.Image, format: str, data: bytes) -> bool:
    is_turned = _orientation(image) in range(2, 9)
    is_animated = format != "JPEG" and getattr(image, "is_animated", False)
    is_deep = format == "PNG" and data[24] == 16  # The header's bit depth, which Pillow does not report.
    return not (is_turned or is_animated or is_deep or image.mode == "CMYK" or _to_srgb(image))


def _orientation(image: Image.Image) -> object:
    try:
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    except (SyntaxError, struct.error):  # How Pillow reports tags that it cannot read.
        return 1


def _colour_mode(image: Image.Image) -> str:
    if image.mode in ("CMYK", "LAB"):
        return image.mode
    return "L" if Image.getmodebase(image.mode) == "L" else "RGB"


def _to_srgb(image: Image.Image) -> ImageCms.ImageCmsTransform | None:
    """None when the picture has no usable profile, or one that is sRGB under whatever name."""
    if not (profile := image.info.get("icc_profile")):
        return None
    mode = _colour_mode(image)
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), SRGB, mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    swatches = SWATCHES.convert(mode)
    shift = ImageChops.difference(transform.apply(swatches), swatches.convert("RGB"))
    return transform if max(most for _, most in ImageStat.Stat(shift).extrema) > 2 else None


def redrawn(image: Image.Image) -> Image.Image:
    """Upright, in sRGB, with no metadata, and with an alpha channel only if something is transparent."""
    transform, mode = _to_srgb(image), _colour_mode(image)
    orientation = _orientation(image)
    # With no other tags left, turning cannot trip over writing a camera's odd ones back.
    image = image.copy()
    image.info = {key: value for key, value in image.info.items() if key == "transparency"}
    image.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(image, in_place=True)

    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    # Pillow clips deep greys to white where it should scale them.
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 257 + 0.5)
    elif image.mode == "F":
        image = image.point(lambda level: level * 255 + 0.5)
    image.info = {}
    image = transform.apply(image.convert(mode)) if transform else image.convert("RGB")
    if alpha and alpha.getextrema() != (255, 255):
        image.putalpha(alpha)
    image.info = {}
    return image


def _encoded(image: Image.Image, *, lossy: bool) -> tuple[str, bytes]:
    """The most faithful encoding that Sume will take."""
    lossless: tuple[str, dict[str, int]] = ("PNG", {"compress_level": 4})
    if image.mode == "RGBA":
        encodings = [lossless, ("WEBP", {"quality": 95, "method": 2})]
    else:
        photographic = [("JPEG", {"quality": 95, "subsampling": 0}), ("JPEG", {"quality": 85})]
        encodings = photographic if lossy else [lossless, *photographic]
    for format, options in encodings:
        buffer = io.BytesIO()
        image.save(buffer, format, **options)
        if buffer.tell() <= MOST_BYTES:
            return format, buffer.getvalue()
    raise TooLarge(f"is over {MOST_BYTES // 1_000_000} MB once converted for Sume. Export it at a smaller size.")
