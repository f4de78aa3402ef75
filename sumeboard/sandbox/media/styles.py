"""The compositions, and the prompt words that ask for them."""

import math
from collections.abc import Callable

from sumeboard.sandbox.media.canvas import Canvas, Pen


def _sky(canvas: Canvas, horizon: float) -> float:
    """Paint a sky with a low sun, and say where the sun is."""
    between = canvas.chance.uniform
    zenith = between(0.08, 0.5)
    x, y, radius = between(0.25, 0.75), horizon - between(0.12, 0.24), between(0.05, 0.12)
    canvas.wash([zenith, 0.55 + zenith / 5, 0.88], bottom=horizon)
    if zenith < 0.25:
        with canvas.coat(1, 0.6, bottom=horizon * 0.7) as pen:
            for _ in range(120):
                pen.disc(between(0, 1), between(0, horizon * 0.6), between(0.0006, 0.002), round(between(70, 240)))
    canvas.glow(x, y, 0.6, 0.92, 0.8)
    with canvas.coat(1, 0.93, top=y - radius, bottom=y + radius) as pen:
        pen.disc(x, y, radius)
    for _ in range(7):
        canvas.glow(between(0, 1), between(0.3, 0.9) * horizon, between(0.25, 0.5), between(0.6, 0.95), 0.6, 0.07)
    return x


def _pines(canvas: Canvas, pen: Pen, ground: Callable[[float], float], height: float) -> None:
    for _ in range(round(46 * canvas.aspect)):
        x, tall = canvas.chance.random(), height * canvas.chance.uniform(0.4, 1)
        foot = ground(x) + tall * 0.12
        for tier in range(7):
            y, half = foot - tall * tier / 8.5, tall * 0.19 * (1 - tier / 7.6) / canvas.aspect
            pen.polygon([(x - half, y), (x, y - tall * 0.28), (x + half, y)])


def mountains(canvas: Canvas) -> None:
    horizon, wooded = canvas.chance.uniform(0.48, 0.58), canvas.chance.random() < 0.65
    _sky(canvas, horizon)
    for rank in range(6):
        if rank in (1, 4):
            canvas.come_closer()
        level, light = horizon + (0.93 - horizon) * rank / 5, 0.66 - rank * 0.13
        line = canvas.ridge(level, 0.05 - rank * 0.003, 7 if rank < 4 else 4)
        with canvas.coat(light, light + (0.2 if rank < 5 else 0), top=level - 0.05, bottom=level + 0.16) as pen:
            pen.below(line)
            if wooded and rank >= 4:
                _pines(canvas, pen, line, 0.08 * (rank - 3))


def _water(canvas: Canvas, horizon: float, sun: float) -> None:
    between = canvas.chance.uniform
    with canvas.coat(0.72, 0.36, 0.08, top=horizon) as pen:
        pen.box(0, horizon, 1, 1)
    canvas.come_closer()
    for lights, spread, count in (((0.55, 0.2), 0.6, 260), ((1, 0.72), 0.05, 240)):
        with canvas.coat(*lights, top=horizon) as pen:
            for _ in range(count):
                near = between(0.06, 1) ** 1.7
                x, y = canvas.chance.gauss(sun, spread * (0.5 + near)), horizon + near * (1 - horizon)
                half, thick = between(0.01, 0.05) * (0.5 + near * 1.5), 0.001 + near * 0.003
                pen.polygon([(x - half, y), (x, y - thick), (x + half, y), (x, y + thick)], round(between(110, 255)))


def sea(canvas: Canvas) -> None:
    horizon = canvas.chance.uniform(0.54, 0.66)
    sun = _sky(canvas, horizon)
    for light, reach in ((0.55, 0.5), (0.3, 0.3)):
        line = canvas.ridge(1, 0.22, 6)
        with canvas.coat(light, light + 0.14, top=horizon - 0.12, bottom=horizon) as pen:
            shore = [(step / 300, abs(step / 300 - (sun < 0.5))) for step in range(301)]
            cliff = [(x, horizon - 0.15 * line(x) * max(1 - inland / reach, 0) ** 0.7) for x, inland in shore]
            pen.polygon([(0, horizon + 0.01), *((x, y + 0.003) for x, y in cliff), (1, horizon + 0.01)])
    _water(canvas, horizon, sun)


def city(canvas: Canvas) -> None:
    between, horizon = canvas.chance.uniform, 0.74
    sun = _sky(canvas, horizon - 0.16)
    for light, tallest in ((0.58, 0.36), (0.34, 0.3), (0.08, 0.22)):
        towers, x = [], -0.02
        while x < 1:
            width = between(0.035, 0.085) / canvas.aspect
            towers.append((x, horizon - tallest * between(0.25, 1), width))
            x += width * between(0.9, 1.25)
        with canvas.coat(light, light + 0.18, top=horizon - tallest, bottom=horizon) as pen:
            for x, roof, width in towers:
                pen.box(x, roof, width, horizon - roof)
                pen.box(x + width * 0.3, roof - between(0, 0.025), width * between(0.04, 0.4), 0.03)
    with canvas.coat(0.95, 0.8, top=0.5, bottom=horizon) as pen:
        for x, roof, width in towers:
            for floor in range(1, int((horizon - roof) / 0.013)):
                for bay in canvas.chance.sample(range(4), canvas.chance.randrange(3)):
                    pen.box(x + width * (0.14 + bay * 0.2), roof + floor * 0.013, width * 0.09, 0.005)
    _water(canvas, horizon, sun)


def dunes(canvas: Canvas) -> None:
    _sky(canvas, 0.52)
    for rank in range(6):
        if rank in (1, 4):
            canvas.come_closer()
        level, light = 0.52 + rank * 0.078, 0.68 - rank * 0.025
        with canvas.coat(light, light - 0.3 - rank * 0.05, top=level - 0.06, bottom=level + 0.11) as pen:
            pen.below(canvas.ridge(level, 0.035 + rank * 0.007, 2))


def _mesh(canvas: Canvas) -> None:
    between = canvas.chance.uniform
    canvas.wash([between(0.05, 0.3), between(0.3, 0.6)])
    for light in (0.15, 0.45, 0.65, 0.85):
        canvas.glow(between(0, 1), between(0, 1), between(0.7, 1), light)


def orbs(canvas: Canvas) -> None:
    between = canvas.chance.uniform
    _mesh(canvas)
    for _ in range(14):
        canvas.glow(between(0, 1), between(0, 1), between(0.02, 0.09), 0.95, 0.55)
    canvas.come_closer()
    x, y, angle = between(0.4, 0.6), between(0.42, 0.56), between(0, math.tau)
    canvas.glow(x + 0.03, y + 0.12, 0.55, 0.02, 0.8)
    canvas.sphere(x, y, between(0.22, 0.29), 0.2)
    canvas.come_closer()
    for radius in (0.11, 0.065, 0.04, 0.025):
        angle += between(1.1, 1.8)
        away = between(0.3, 0.42)
        canvas.sphere(x + away * math.cos(angle), y + away * math.sin(angle) * 0.85, radius, between(0.2, 0.5))


def ribbons(canvas: Canvas) -> None:
    between = canvas.chance.uniform
    canvas.wash([1, 0.8], bottom=0.4)
    flow, tilt = canvas.ridge(0, 0.08, 2), between(-0.45, 0.45)
    for rank in range(8):
        if rank in (2, 5):
            canvas.come_closer()
        level, light = 0.14 + rank * 0.11, 0.9 - rank * 0.11
        ripple = canvas.ridge(level, 0.025, 2)
        edge = [(x, ripple(x) + flow(x + rank * 0.05) + tilt * (x - 0.5)) for x in (n / 300 for n in range(301))]
        with canvas.coat(light + 0.06, light - 0.1, top=level - 0.2, bottom=level + 0.25, shadow=0.5) as pen:
            pen.polygon([(0, 2), *edge, (1, 2)])


def poster(canvas: Canvas) -> None:
    chance = canvas.chance
    canvas.wash([0.99, 0.93])
    across = chance.choice([3, 4])
    side = 0.8 / across
    wide, tall = side / max(canvas.aspect, 1), side * min(canvas.aspect, 1)
    columns, rows = int(0.88 / wide), int(0.88 / tall)
    left, top = (1 - columns * wide) / 2, (1 - rows * tall) / 2
    cells = [(left + column * wide, top + row * tall) for column in range(columns) for row in range(rows)]
    inks = [0.05, 0.22, 0.42, 0.6, 0.8]
    pairs = {cell: chance.sample(inks, 2) for cell in cells}
    for ink in inks:
        with canvas.coat(ink, ink + 0.05) as pen:
            for x, y in (cell for cell in cells if pairs[cell][0] == ink):
                pen.box(x, y, wide, tall)
    for ink in inks:
        with canvas.coat(ink + 0.1, ink) as pen:
            for x, y in (cell for cell in cells if pairs[cell][1] == ink):
                if chance.random() < 0.3:
                    pen.disc(x + wide / 2, y + tall / 2, side * 0.4)
                    pen.disc(x + wide / 2, y + tall / 2, side * chance.choice([0.08, 0.2]), 0)
                    continue
                right, low = chance.randrange(2), chance.randrange(2)
                turn = [math.pi / 2 * step / 40 for step in range(41)]
                fan = [(0.0, 0.0), *((math.cos(angle), math.sin(angle)) for angle in turn)]
                pen.polygon([(x + wide * abs(right - u), y + tall * abs(low - v)) for u, v in fan])


STYLES: dict[Callable[[Canvas], None], str] = {
    mountains: "mountain forest valley hill alpine peak landscape pine cabin hike",
    sea: "sea ocean lake beach coast island harbour harbor lighthouse boat fjord",
    city: "city skyline street tower urban building rooftop downtown",
    dunes: "desert dune sand canyon mars",
    orbs: "product bottle perfume sphere orb planet bubble glass studio portrait pearl",
    ribbons: "abstract silk wave fabric paper ribbon fashion gradient flowing",
    poster: "poster geometric pattern logo bauhaus graphic cover tile",
}
