"""Procedural images and clips, drawn with Pillow alone."""

import io
import math
import random
import re
from dataclasses import dataclass
from typing import TypeVar

from PIL import Image, ImageChops, ImageOps

from sumeboard.sandbox.media import webm
from sumeboard.sandbox.media.canvas import Canvas
from sumeboard.sandbox.media.palettes import PALETTES, Palette
from sumeboard.sandbox.media.styles import STYLES

IMAGE_EDGE, CLIP_EDGE, SMALL_EDGE = 1024, 768, 64
FRAMES_PER_SECOND = 24
MOST_FRAMES = 720  # a longer clip lowers its frame rate
POSES = 48  # a clip sways to and fro through this many distinct frames, so its length costs nothing to draw
MARGIN = 1.16  # how much wider than the frame a clip's scene is painted
GRAIN_TILE = 256

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Brief:
    prompt: str
    seed: str
    ratio: str | None
    source: bytes | None  # an image to edit or animate
    small: bool  # a swatch in place of a picture, for tests


def image(brief: Brief, image_format: str) -> bytes:
    source = _open(brief)
    size = _size(brief, source, IMAGE_EDGE, usual=1)
    planes = _paint(brief, source, size)
    picture = planes[0]
    for plane in planes[1:]:
        picture.alpha_composite(plane)
    picture = picture.convert("RGB")
    if not brief.small:
        picture = _add_grain(_grade(picture, _palette(brief)) if source else picture)
    return _encode(picture, image_format)


def poster(brief: Brief) -> bytes:
    """The first frame of the same brief's clip."""
    return _encode(_frame(*_stage(brief), progress=0), "jpeg")


def clip(brief: Brief, seconds: int) -> bytes:
    planes, size = _stage(brief)
    count, rate = (2, 2) if brief.small else (POSES, FRAMES_PER_SECOND)
    poses = [webm.key_frame(_frame(planes, size, number / (count - 1))) for number in range(count)]
    sway = poses + poses[-2:0:-1]
    return webm.mux([sway[number % len(sway)] for number in range(min(seconds * rate, MOST_FRAMES))], size, seconds)


def _stage(brief: Brief) -> tuple[list[Image.Image], tuple[int, int]]:
    source = _open(brief)
    width, height = _size(brief, source, CLIP_EDGE, usual=16 / 9)
    back, *nearer = _paint(brief, source, (round(width * MARGIN), round(height * MARGIN)))
    return [back.convert("RGB"), *(plane.convert("RGBa") for plane in nearer)], (width, height)


def _frame(planes: list[Image.Image], size: tuple[int, int], progress: float) -> Image.Image:
    """The camera tracks sideways and pushes in. Nearer planes move further."""
    eased = (1 - math.cos(progress * math.pi)) / 2
    views = []
    for rank, plane in enumerate(planes, 1):
        nearness = rank / len(planes)
        width, height = (edge * (1.07 - 0.07 * eased * nearness) for edge in size)
        left = (plane.width - width) * (0.5 + (eased - 0.5) * nearness * 0.95)
        top = (plane.height - height) / 2
        views.append(plane.resize(size, Image.Resampling.BILINEAR, (left, top, left + width, top + height)))
    for view in views[1:]:
        views[0].paste(view, mask=view)
    return views[0]


def _open(brief: Brief) -> Image.Image | None:
    if brief.source is None:
        return None
    try:
        source = Image.open(io.BytesIO(brief.source))
        source.thumbnail((IMAGE_EDGE, IMAGE_EDGE))
        return source.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None  # paint from the prompt alone


def _size(brief: Brief, source: Image.Image | None, edge: int, usual: float) -> tuple[int, int]:
    aspect = min(max(source.width / source.height, 1 / 8), 8) if source else usual
    if brief.ratio and ":" in brief.ratio:
        across, down = brief.ratio.split(":")
        aspect = float(across) / float(down)
    half = (SMALL_EDGE if brief.small else edge) / 2  # video wants even sides
    return 2 * round(half * min(aspect, 1)), 2 * round(half / max(aspect, 1))


def _paint(brief: Brief, source: Image.Image | None, size: tuple[int, int]) -> list[Image.Image]:
    chance = random.Random(brief.seed)
    if brief.small:
        corners = Image.frombytes("RGB", (2, 2), chance.randbytes(12))
        return [corners.resize(size, Image.Resampling.BILINEAR).convert("RGBA")]
    if source:
        return [Image.alpha_composite(Image.new("RGBA", size, "white"), ImageOps.fit(source, size))]
    canvas = Canvas(size, _palette(brief), chance)
    _choose(STYLES, brief.prompt, otherwise=random.Random(brief.prompt))(canvas)
    return canvas.planes


def _palette(brief: Brief) -> Palette:
    options = {palette: palette.words for palette in PALETTES}
    return _choose(options, brief.prompt, otherwise=random.Random(f"palette {brief.seed}"))


def _choose(options: dict[Choice, str], prompt: str, otherwise: random.Random) -> Choice:
    """One of the options whose words the prompt uses, or else any."""
    words = {form for word in re.findall(r"\w+", prompt.lower()) for form in (word, word.removesuffix("s"))}
    return otherwise.choice([option for option, cues in options.items() if words & set(cues.split())] or list(options))


def _grade(picture: Image.Image, palette: Palette) -> Image.Image:
    """An "edit" relights its source in the palette."""
    toned = picture.convert("L")
    toned.putpalette([part for light in range(256) for part in palette(light / 255)])
    return Image.blend(picture, toned.convert("RGB"), 0.7)


def _add_grain(picture: Image.Image) -> Image.Image:
    """Faint grain hides the banding of long gradients."""
    noise = Image.frombytes("L", (GRAIN_TILE, GRAIN_TILE), random.Random(0).randbytes(GRAIN_TILE**2))
    tile, grain = noise.point(lambda value: value // 52).convert("RGB"), Image.new("RGB", picture.size)
    for left in range(0, picture.width, GRAIN_TILE):
        for top in range(0, picture.height, GRAIN_TILE):
            grain.paste(tile, (left, top))
    return ImageChops.add(picture, grain, offset=-2)


def _encode(picture: Image.Image, image_format: str) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, image_format, quality=92, compress_level=1, method=0)
    return buffer.getvalue()
