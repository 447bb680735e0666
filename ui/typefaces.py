"""Finds a font for each letter, so that a name in any script can be read. Kivy knows only one font at a time.

The product's own comes first, then those that Kivy ships, then the system's. A letter that none has is spelt in Latin.
"""

import os
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

from ui import theme

NO_LETTER = "\U0010fffd"  # every font draws this as it draws a letter that it lacks
# Those whose letters join or change places, which the text library does only when told the script.
SHAPED = {"DEVANAGARI": "Deva", "BENGALI": "Beng", "GURMUKHI": "Guru", "GUJARATI": "Gujr", "ORIYA": "Orya"}
SHAPED |= {"TAMIL": "Taml", "TELUGU": "Telu", "KANNADA": "Knda", "MALAYALAM": "Mlym", "SINHALA": "Sinh"}
SHAPED |= {"THAI": "Thai", "LAO": "Laoo", "TIBETAN": "Tibt", "MYANMAR": "Mymr", "KHMER": "Khmr"}
WITHOUT_FONTCONFIG = (
    Path("/System/Library/Fonts/Supplemental/Arial Unicode.ttf"),
    *(
        Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts", name)
        for name in ("msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Nirmala.ttc", "LeelawUI.ttf", "ebrima.ttf")
    ),
)


class Face(NamedTuple):
    path: str
    script: str = "Latn"


def own_face(bold: bool) -> Face:
    return Face(theme.BOLD_FONT if bold else theme.FONT)


@lru_cache(maxsize=16)
def _font(path: str) -> ImageFont.FreeTypeFont | None:
    """None for one that is missing, or has only pictures of fixed sizes."""
    with suppress(OSError):
        return ImageFont.truetype(path, 16, layout_engine=ImageFont.Layout.BASIC)
    return None


def _has(path: str, letter: str) -> bool:
    font = _font(path)
    return font is not None and _look(font, letter) != _look(font, NO_LETTER)


def _look(font: ImageFont.FreeTypeFont, letter: str) -> tuple[float, bytes]:
    return font.getlength(letter), bytes(font.getmask(letter))


def system_fonts(letter: str) -> Iterator[str]:
    if program := shutil.which("fc-match"):
        with suppress(OSError, subprocess.SubprocessError):
            command = [program, "--format=%{file}", f"sans:charset={ord(letter):x}:color=false"]
            yield subprocess.run(command, capture_output=True, text=True, timeout=5, check=True).stdout
    yield from map(str, WITHOUT_FONTCONFIG)


def _candidates(letter: str, bold: bool) -> Iterator[str]:
    yield own_face(bold).path
    if (kivy := find_spec("kivy")) and kivy.origin:
        for name in ("Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf", "DejaVuSans.ttf"):
            yield str(Path(kivy.origin).parent / "data" / "fonts" / name)
    yield from system_fonts(letter)


@cache
def face_for(letter: str, bold: bool) -> Face | None:
    if letter.isascii():
        return own_face(bold)
    path = next((path for path in _candidates(letter, bold) if _has(path, letter)), None)
    return Face(path, SHAPED.get(unicodedata.name(letter, "").partition(" ")[0], "Latn")) if path else None


@lru_cache(maxsize=4096)
def runs(line: str, bold: bool) -> tuple[tuple[str, Face], ...]:
    """A line in stretches, each with the font that draws it."""
    letters: list[tuple[str, Face]] = []
    for letter in line:
        if unicodedata.combining(letter) and letters and _has(letters[-1][1].path, letter):
            letters.append((letter, letters[-1][1]))
        elif face := face_for(letter, bold):
            letters.append((letter, face))
        else:
            from anyascii import anyascii

            letters.append((anyascii(letter), own_face(bold)))
    return tuple(("".join(text for text, _ in run), face) for face, run in groupby(letters, key=lambda each: each[1]))
