"""The page's files, with the touchscreen's colours and pieces worked into them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ui import theme
from ui.pieces import stamps
from ui.web.vector import css, element

FOLDER = Path(__file__).parent / "page"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ttf": "font/ttf"}
COLOURS = ("GROUND", "PANEL", "RAISED", "PRESSED", "TEXT", "MUTED", "FADED", "INK", "GOLD", "GOOD", "WARNING", "ALARM")


class PageFile(NamedTuple):
    content: bytes
    type: str


def _stamps() -> bytes:
    groups = []
    for name, shapes in stamps().items():
        groups.append(group := ElementTree.Element("g", id=name))
        for tag, attributes, _ in map(element, shapes):
            ElementTree.SubElement(group, tag, {key: str(value) for key, value in attributes.items()})
    return b"".join(map(ElementTree.tostring, groups))


def _theme() -> str:
    colours = {name.lower().replace("_", "-"): getattr(theme, name) for name in (*COLOURS, "ALARM_GROUND")}
    colours |= {f"seat-{seat}": colour for seat, colour in enumerate(theme.SEATS)}
    return ":root{" + "".join(f"--{name}:{css(colour)};" for name, colour in colours.items()) + "}\n"


@cache
def page_files() -> dict[str, PageFile]:
    """By name. Nothing else is ever served."""
    paths = (*FOLDER.iterdir(), Path(theme.FONT), Path(theme.BOLD_FONT))
    found = {path.name: path.read_bytes() for path in paths if path.suffix in TYPES}
    found["index.html"] = found["index.html"].replace(b"<!-- pieces -->", _stamps())
    found["page.css"] = _theme().encode() + found["page.css"]
    return {name: PageFile(content, TYPES[Path(name).suffix]) for name, content in found.items()}
