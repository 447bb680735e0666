"""A checksum at the end of a stored JSON object, since SQLite does not notice a changed digit."""

from zlib import crc32

MARK = ',"crc":"'
LENGTH = len(MARK) + len('00000000"}')


def sealed(text: str) -> str:
    return f'{text[:-1]}{MARK}{crc32(text[:-1].encode()):08x}"}}'


def is_sealed(text: str) -> bool:
    """False for what an earlier release stored. Raises ValueError if it has changed."""
    if not text.startswith(MARK, len(text) - LENGTH):
        return False
    if text[-10:] != f'{crc32(text[:-LENGTH].encode()):08x}"}}':
        raise ValueError("a checksum differs")
    return True
