"""The translations: a folder of gettext catalogues for each language, read as they are with nothing to compile."""

import gettext
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "fa": "فارسی"}
RIGHT_TO_LEFT = {"fa"}
DIGITS = {"fa": str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")}
FOLDER = Path(__file__).parent / "locale"


def N_(message: str) -> str:
    """Marks a message that is translated where it is used."""
    return message


@cache
def _catalogues(language: str) -> list[Any]:
    if not (paths := sorted((FOLDER / language).glob("*.po"))):
        return []
    import polib

    return [polib.pofile(str(path)) for path in paths]


@cache
def translations(language: str) -> Mapping[str, tuple[str, ...]]:
    """Each English message's forms in this language: one, or one for each plural form."""
    entries = (entry for catalogue in _catalogues(language) for entry in catalogue.translated_entries())
    return {entry.msgid: tuple(entry.msgstr_plural.values()) or (entry.msgstr,) for entry in entries}


@cache
def plural_form(language: str) -> Callable[[int], int]:
    """Which form a count takes, by the catalogue's own rule."""
    rule = _catalogues(language)[0].metadata["Plural-Forms"] if _catalogues(language) else "plural=n != 1"
    return gettext.c2py(rule.partition("plural=")[2].rstrip(";"))
