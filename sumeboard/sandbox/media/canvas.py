"""The few brushes that every style paints with. Positions are fractions of the width and height."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from sumeboard.sandbox.media.palettes import Colour, Palette

Point = tuple[float, float]
OVERSAMPLING = 2  # Pillow draws hard edges, so shapes are drawn large and reduced
GLOW = Image.radial_gradient("L").point(lambda distance: round(255 * max(1 - distance / 180, 0) ** 2.2))


class Pen:
    """Draws the shape of one coat of paint. Radii are fractions of the canvas's shorter side."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.mask = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
        self._draw = ImageDraw.Draw(self.mask)

    def polygon(self, points: Sequence[Point], opacity: int = 255) -> None:
        self._draw.polygon([(x * self.mask.width, y * self.mask.height) for x, y in points], opacity)

    def box(self, x: float, y: float, width: float, height: float, opacity: int = 255) -> None:
        self.polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], opacity)

    def disc(self, x: float, y: float, radius: float, opacity: int = 255) -> None:
        self._draw.circle((x * self.mask.width, y * self.mask.height), radius * min(self.mask.size), opacity)

    def below(self, line: Callable[[float], float]) -> None:
        self.polygon([(0, 1), *((step / 400, line(step / 400)) for step in range(401)), (1, 1)])


class Canvas:
    """A stack of planes, far to near, which a clip slides past each other."""

    def __init__(self, size: tuple[int, int], palette: Palette, chance: random.Random) -> None:
        self.size = size
        self.aspect = size[0] / size[1]
        self.palette = palette
        self.chance = chance
        self.planes = [Image.new("RGBA", size, palette(0))]

    def come_closer(self) -> None:
        self.planes.append(Image.new("RGBA", self.size))

    def wash(self, lights: Sequence[float], top: float = 0, bottom: float = 1) -> None:
        self.planes[-1].paste(self._gradient(lights, top, bottom, self.size[1], 0).resize(self.size, 0))

    def _gradient(self, lights: Sequence[float], top: float, bottom: float, rows: int, first: int) -> Image.Image:
        column = Image.new("RGBA", (1, rows))
        for row in range(rows):
            along = min(max(((first + row) / self.size[1] - top) / (bottom - top), 0), 1) * (len(lights) - 1)
            index = min(int(along), len(lights) - 2)
            column.putpixel(
                (0, row), self.palette(lights[index] + (lights[index + 1] - lights[index]) * (along - index))
            )
        return column

    @contextmanager
    def coat(self, *lights: float, top: float = 0, bottom: float = 1, shadow: float = 0) -> Iterator[Pen]:
        """Fill what the pen draws with a vertical gradient through `lights`."""
        pen = Pen(self.size)
        yield pen
        mask = pen.mask.reduce(OVERSAMPLING)
        if shadow:
            soft = mask.reduce(8).filter(ImageFilter.GaussianBlur(min(self.size) / 260))
            soft = soft.point(lambda value: round(value * shadow))
            self._lay(self.palette(0), soft.resize(self.size, Image.Resampling.BILINEAR), (0, 0))
        if box := mask.getbbox():
            mask = mask.crop(box)
            paint = self._gradient(lights, top, bottom, mask.height, box[1]).resize(mask.size, 0)
            paint.putalpha(mask)
            self.planes[-1].alpha_composite(paint, box[:2])

    def _lay(self, colour: Colour, mask: Image.Image, corner: tuple[int, int]) -> None:
        paint = Image.new("RGBA", mask.size, colour)
        paint.putalpha(mask)
        self.planes[-1].alpha_composite(paint, corner)

    def _square(self, x: float, y: float, radius: float) -> tuple[tuple[int, int], tuple[int, int]]:
        """The corner and size, in pixels, of the square around a circle."""
        reach = max(round(radius * min(self.size)), 1)
        return (round(x * self.size[0]) - reach, round(y * self.size[1]) - reach), (2 * reach, 2 * reach)

    def glow(self, x: float, y: float, radius: float, light: float, strength: float = 1, height: float = 1) -> None:
        (left, top), (side, _) = self._square(x, y, radius)
        tall = max(round(side * height), 1)
        mask = GLOW.point(lambda value: round(value * strength)).resize((side, tall), Image.Resampling.BILINEAR)
        self._lay(self.palette(light), mask, (left, top + (side - tall) // 2))

    def sphere(self, x: float, y: float, radius: float, darkest: float) -> None:
        corner, size = self._square(x, y, radius)
        lit = Image.radial_gradient("L").resize(size, Image.Resampling.BILINEAR, (76, 84, 226, 234))
        bounce = Image.radial_gradient("L").point(lambda distance: max(distance - 118, 0) * 2)
        shade = ImageChops.subtract(lit, bounce.resize(size, Image.Resampling.BILINEAR, (66, 72, 226, 232)))
        shade.putpalette([part for depth in range(256) for part in self.palette(1 - (1 - darkest) * depth / 125)])
        ball, outline = shade.convert("RGBA"), Pen(size)
        outline.disc(0.5, 0.5, 0.495)
        ball.putalpha(outline.mask.reduce(OVERSAMPLING))
        self.planes[-1].alpha_composite(ball, corner)

    def ridge(self, level: float, height: float, octaves: int) -> Callable[[float], float]:
        """A line across the canvas: rolling with few octaves, craggy with many."""
        base = self.chance.uniform(3, 6) * self.aspect**0.7
        waves = [(base * 1.93**n, self.chance.uniform(0, math.tau), 0.5**n) for n in range(octaves)]
        return lambda x: level + height * sum(size * math.sin(x * rate + phase) for rate, phase, size in waves)
