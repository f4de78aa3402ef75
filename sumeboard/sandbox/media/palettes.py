"""Colours, and the prompt words that ask for them."""

from dataclasses import dataclass
from functools import cached_property

from PIL import ImageColor

Colour = tuple[int, ...]


def mix(start: Colour, end: Colour, amount: float) -> Colour:
    return tuple(round(a + (b - a) * amount) for a, b in zip(start, end, strict=True))


@dataclass(frozen=True)
class Palette:
    """A ramp from shadow to light."""

    words: str
    stops: str

    @cached_property
    def _colours(self) -> list[Colour]:
        return [ImageColor.getrgb(f"#{stop}") for stop in self.stops.split()]

    def __call__(self, light: float) -> Colour:
        colours = self._colours
        position = min(max(light, 0), 1) * (len(colours) - 1)
        index = min(int(position), len(colours) - 2)
        return mix(colours[index], colours[index + 1], position - index)


PALETTES = [
    Palette("sunset dusk evening warm orange fire", "1b1035 53225e b83b68 f4784f ffc078 fff1d0"),
    Palette("dawn sunrise morning pink pastel rose spring", "262650 5a5799 b683b5 f4a9b3 ffd6bd fff7ea"),
    Palette("night moon moonlit midnight space star dark", "05081c 111d4a 27458c 4f86c6 a5d3ec f2fbff"),
    Palette("forest green jungle leaf garden moss pine", "06201f 0f4840 2f7d5f 86b87c dbe5a4 fdfbe0"),
    Palette("ocean blue teal water lagoon tropical summer", "04203a 07527a 0f94a6 62d0c4 d0efd0 fff6dc"),
    Palette("desert sand gold golden autumn amber coffee", "2b1212 73291f c2552b ec9446 f8cd86 fff3d6"),
    Palette("neon purple violet cyberpunk synthwave electric", "0b0628 2f1178 7c24c9 e845b5 ff9aa8 ffe9d6"),
    Palette("snow winter ice fog mist misty silver arctic", "14212f 34506b 6c8fab abc6d6 e2e6ea fffaf2"),
    Palette("red coral retro vintage bold", "10222e 1f4e5f d1453b f2884b f6cf8f fbf3e2"),
]
