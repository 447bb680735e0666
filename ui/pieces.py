"""Small pictures of pieces and spaces, each colour with its symbol. They are drawn large, for smooth edges."""

import math

from PIL import Image, ImageDraw

from ui import theme
from ui.model import Point

SIDE = 192


def mixed(colour: theme.Colour, towards: theme.Colour = theme.INK, share: float = 0.0) -> tuple[int, ...]:
    return tuple(round(255 * (own + (other - own) * share)) for own, other in zip(colour, towards, strict=True))


def _around(radii: list[float], turn: float = 0.0) -> list[Point]:
    angles = (turn + math.tau * index / len(radii) for index in range(len(radii)))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for radius, angle in zip(radii, angles, strict=True)]


def _bar(turn: float, length: float, width: float) -> list[Point]:
    cos, sin = math.cos(turn), math.sin(turn)
    corners = ((-length, -width), (length, -width), (length, width), (-length, width))
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in corners]


def _disc(radius: float, x: float = 0.0, y: float = 0.0) -> list[Point]:
    return [(x + across, y + down) for across, down in _around([radius] * 40)]


# Each symbol is shapes to fill, then shapes to cut out, within -1 to 1.
SYMBOLS: dict[str, tuple[list[list[Point]], list[list[Point]]]] = {
    "circle": ([_disc(0.82)], []),
    "square": ([_bar(0, 0.72, 0.72)], []),
    "triangle": ([[(0, -0.88), (0.95, 0.76), (-0.95, 0.76)]], []),
    "diamond": ([_around([1.05, 0.85] * 2)], []),
    "star": ([[(x, y + 0.08) for x, y in _around([1.15, 0.48] * 5)]], []),
    "cross": ([_bar(math.pi / 4, 1.0, 0.22), _bar(-math.pi / 4, 1.0, 0.22)], []),
    "heart": (
        [_disc(0.5, -0.44, -0.3), _disc(0.5, 0.44, -0.3), [(-0.82, 0.03), (0, -0.3), (0.82, 0.03), (0, 0.92)]],
        [],
    ),
    "moon": ([_disc(0.92)], [_disc(0.74, 0.5, -0.26)]),
    "ring": ([_disc(0.88)], [_disc(0.52)]),
    "asterisk": ([_bar(math.pi / 2 + math.pi * index / 3, 0.95, 0.16) for index in range(3)], []),
    "one": ([[(-0.5, -0.6), (0, -0.95), (0.3, -0.95), (0.3, 0.95), (-0.12, 0.95), (-0.12, -0.42), (-0.5, -0.2)]], []),
}
PAWN = [_disc(0.55, 0, -0.95), [(-0.25, -0.7), (0.25, -0.7), (0.95, 1.5), (-0.95, 1.5)]]


def _fill(pen: ImageDraw.ImageDraw, shapes: list[list[Point]], colour: tuple[int, ...], reach: float = 0.27) -> None:
    for shape in shapes:
        pen.polygon([(SIDE * (0.5 + x * reach), SIDE * (0.5 + y * reach)) for x, y in shape], fill=colour)


def picture(piece: str | None, printed: str | None, pixels: int) -> Image.Image:
    """A piece; or, with none, the empty space and whatever is printed on it."""
    colour, symbol, ink = theme.PIECES.get(piece or printed or "", theme.UNKNOWN_PIECE)
    image = Image.new("RGBA", (SIDE, SIDE), (*mixed(theme.SPACE)[:3], 0))
    pen = ImageDraw.Draw(image)
    shapes, holes = SYMBOLS[symbol]
    if piece == "pawn":
        for shape in PAWN:
            rim = [(SIDE * (0.5 + x * 0.28), SIDE * (0.5 + y * 0.28)) for x, y in (*shape, *shape[:2])]
            pen.line(rim, mixed(theme.BOARD), 18, "curve")
        _fill(pen, PAWN, mixed(theme.INK), 0.28)
    elif piece:
        pen.rounded_rectangle((5, 5, SIDE - 6, SIDE - 6), 30, mixed(colour, share=0.42))
        pen.rounded_rectangle((11, 10, SIDE - 12, SIDE - 17), 25, mixed(colour))
        _fill(pen, shapes, mixed(ink))
        _fill(pen, holes, mixed(colour))
    else:
        face = mixed(colour, theme.BOARD, 0.76) if printed else mixed(theme.SPACE)
        pen.rounded_rectangle((10, 10, SIDE - 11, SIDE - 11), 24, face, mixed(theme.SPACE), 6)
        if printed:
            pale = min(colour[:3]) > 0.8
            _fill(pen, shapes, mixed(ink if pale else colour, theme.BOARD, 0.5 if pale else 0.3), 0.19)
            _fill(pen, holes, face, 0.19)
    return image.resize((pixels, pixels), Image.Resampling.LANCZOS if pixels > SIDE / 2 else Image.Resampling.BOX)


def pattern(pixels: int) -> Image.Image:
    """One tile of the background."""
    image = Image.new("RGBA", (SIDE, SIDE), mixed(theme.GROUND))
    pen = ImageDraw.Draw(image)
    _fill(pen, [_around([0.8, 0.56] * 8)], mixed(theme.PATTERN), 0.5)
    _fill(pen, [_disc(0.28)], mixed(theme.GROUND), 0.5)
    corners = [[(x + dx, y + dy) for x, y in _around([0.3] * 4)] for dx in (-1, 1) for dy in (-1, 1)]
    _fill(pen, corners, mixed(theme.PATTERN), 0.5)
    return image.resize((pixels, pixels), Image.Resampling.BOX)
