"""The translations: a folder of gettext catalogues for each language, read as they are with nothing to compile."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "fa": "فارسی"}
RIGHT_TO_LEFT = {"fa"}
DIGITS = {"fa": str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")}
FOLDER = Path(__file__).parent / "locale"


def N_(message: str) -> str:
    """Marks a message that is translated where it is used."""
    return message


@cache
def translations(language: str) -> Mapping[str, tuple[str, ...]]:
    """Each English message's forms in this language: one, or one for each plural form."""
    if language == "en":
        return {}
    import polib

    catalogues = sorted((FOLDER / language).glob("*.po"))
    entries = (entry for path in catalogues for entry in polib.pofile(str(path)).translated_entries())
    return {entry.msgid: tuple(entry.msgstr_plural.values()) or (entry.msgstr,) for entry in entries}
