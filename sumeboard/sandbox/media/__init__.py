"""Procedural images and clips, drawn with Pillow alone."""

import io
import random
from dataclasses import dataclass

from PIL import Image

from sumeboard.sandbox.media import webm


@dataclass(frozen=True)
class Brief:
    prompt: str
    seed: str
    ratio: str | None
    source: bytes | None
    small: bool


def _picture(brief: Brief) -> Image.Image:
    across, down = map(float, brief.ratio.split(":")) if brief.ratio and ":" in brief.ratio else (1, 1)
    size = round(32 * across / max(across, down)) * 2, round(32 * down / max(across, down)) * 2
    return Image.frombytes("RGB", (2, 2), random.Random(brief.seed).randbytes(12)).resize(size)


def image(brief: Brief, image_format: str) -> bytes:
    buffer = io.BytesIO()
    _picture(brief).save(buffer, image_format)
    return buffer.getvalue()


def poster(brief: Brief) -> bytes:
    return image(brief, "jpeg")


def clip(brief: Brief, seconds: int) -> bytes:
    picture = _picture(brief)
    return webm.mux([webm.key_frame(picture)] * seconds, picture.size, seconds)
