"""Measures and draws one bold line in any script, for figures."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from ui import bidi, typefaces
from ui.figures import Label

MEASURED_AT = 64  # pixels
BASELINE = 0.33  # of the size, below the middle of the letters


@lru_cache(maxsize=32)
def _font(path: str, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, pixels, layout_engine=ImageFont.Layout.BASIC)  # `bidi` joins the letters


def _runs(text: str, pixels: int, right_to_left: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    return [(run, _font(face.path, pixels)) for run, face in typefaces.runs(bidi.drawn(text, right_to_left), True)]


@lru_cache(maxsize=1024)
def _width(text: str) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, MEASURED_AT, False)) / MEASURED_AT


def fitted(label: Label, room: float) -> Label:
    """Smaller, if it would be wider than this."""
    return label._replace(size=min(label.size, room / max(_width(label.text), 0.01)))


def mask(text: str, pixels: int, right_to_left: bool) -> Image.Image:
    """With the middle of the line in the middle of the picture."""
    runs = _runs(text, pixels, right_to_left)
    image = Image.new("L", (round(sum(font.getlength(run) for run, font in runs)) + 4, 2 * pixels))
    x = 2.0
    for run, font in runs:
        ImageDraw.Draw(image).text((x, pixels * (1 + BASELINE)), run, 255, font, anchor="ls")
        x += font.getlength(run)
    return image
