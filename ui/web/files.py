"""The page's files, with the touchscreen's colours and pieces worked into them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from ui import pieces, theme
from ui.model import Point

FOLDER = Path(__file__).parent / "page"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ttf": "font/ttf"}
COLOURS = ("GROUND", "PANEL", "RAISED", "PRESSED", "TEXT", "MUTED", "FADED", "INK", "GOLD", "GOOD", "WARNING", "ALARM")
COLOURS_TOO = ("ALARM_GROUND", "BOARD", "SPACE", "BOARD_TEXT")


class PageFile(NamedTuple):
    content: bytes
    type: str


def _hex(colour: theme.Colour, towards: theme.Colour = theme.INK, share: float = 0.0) -> str:
    return "#" + bytes(pieces.mixed(colour, towards, share)[:3]).hex()


def _shapes(shapes: list[list[Point]], fill: str, reach: float) -> str:
    outlines = (" ".join(f"{0.5 + x * reach:.3f},{0.5 + y * reach:.3f}" for x, y in shape) for shape in shapes)
    return "".join(f'<polygon points="{outline}" fill="{fill}"/>' for outline in outlines)


def _square(inset: float, height: float, fill: str, more: str = "") -> str:
    side = 1 - 2 * inset
    return f'<rect x="{inset}" y="{inset}" width="{side:.2f}" height="{height}" rx=".14" fill="{fill}"{more}/>'


def _symbols() -> str:
    """Each piece, and each space on which one is printed, one unit wide."""
    rim = f' stroke="{_hex(theme.SPACE)}" stroke-width=".03"'
    pawn = _shapes(pieces.PAWN, _hex(theme.INK), 0.28)
    halo = f'<g stroke="{_hex(theme.BOARD)}" stroke-width=".09" stroke-linejoin="round">{pawn}</g>'
    drawn = {"space": _square(0.06, 0.88, _hex(theme.SPACE)), "piece-pawn": halo + pawn}
    for name, (colour, symbol, ink) in (theme.PIECES | {"tile": theme.UNKNOWN_PIECE}).items():
        shapes, holes = pieces.SYMBOLS[symbol]
        piece = _square(0.03, 0.94, _hex(colour, share=0.42)) + _square(0.06, 0.85, _hex(colour))
        drawn[f"piece-{name}"] = piece + _shapes(shapes, _hex(ink), 0.27) + _shapes(holes, _hex(colour), 0.27)
        face, pale = _hex(colour, theme.BOARD, 0.76), min(colour[:3]) > 0.8
        sign = _shapes(shapes, _hex(ink if pale else colour, theme.BOARD, 0.5 if pale else 0.3), 0.19)
        drawn[f"printed-{name}"] = _square(0.06, 0.88, face, rim) + sign + _shapes(holes, face, 0.19)
    return "".join(f'<g id="{name}">{shapes}</g>' for name, shapes in drawn.items())


def _theme() -> str:
    colours = {name.lower().replace("_", "-"): getattr(theme, name) for name in (*COLOURS, *COLOURS_TOO)}
    colours |= {f"seat-{seat}": colour for seat, colour in enumerate(theme.SEATS)}
    colours |= {f"mark-{mark}": colour for mark, colour in theme.MARKS.items()}
    return ":root{" + "".join(f"--{name}:{_hex(colour)};" for name, colour in colours.items()) + "}\n"


@cache
def page_files() -> dict[str, PageFile]:
    """By name. Nothing else is ever served."""
    paths = (*FOLDER.iterdir(), Path(theme.FONT), Path(theme.BOLD_FONT))
    found = {path.name: path.read_bytes() for path in paths if path.suffix in TYPES}
    found["index.html"] = found["index.html"].replace(b"<!-- pieces -->", _symbols().encode())
    found["page.css"] = _theme().encode() + found["page.css"]
    return {name: PageFile(content, TYPES[Path(name).suffix]) for name, content in found.items()}
