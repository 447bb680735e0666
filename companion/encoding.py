"""Text that is not all UTF-8, as old Windows programs save it. The file does not say which encoding it is in."""

import re
from collections.abc import Callable

PIECE = re.compile(rb'[^"\r\n]+|["\r\n]+')  # files get joined and patched, so each string is decoded by itself
WESTERN_MARKS = "“”‘’–—…·´°€¡¿«»\u00a0"
PERSIAN_MARKS = "“”‘’–—…«»\u00a0\u200c\u200e\u200f"


class UnknownEncoding(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line} is not UTF-8 but in some older encoding. Save the file as UTF-8.")


def decode_mixed(data: bytes, note: Callable[[str], None] = lambda text: None, strict: bool = True) -> str:
    """UTF-8 stays as it is; the rest is read as Persian or Western European, whichever makes words.

    `note` is told of the first Persian piece. What fits neither is UnknownEncoding, or without `strict` is replaced.
    """
    pieces, line, noted = [], 1, False
    for piece in PIECE.findall(data):
        text = _decoded(piece, "utf-8") or _as_western(piece)
        if text is None and (text := _as_persian(piece)) and not noted:
            note(f"line {line} is not UTF-8, and was read in the Persian encoding of Windows (1256).")
            noted = True
        if text is None and strict:
            raise UnknownEncoding(line)
        pieces.append(text or piece.decode(errors="replace"))
        line += piece.count(b"\n")
    return "".join(pieces)


def _decoded(piece: bytes, encoding: str) -> str | None:
    try:
        return piece.decode(encoding)
    except UnicodeDecodeError:
        return None


def _as_western(piece: bytes) -> str | None:
    """Accents come among plain letters: Zoë. Another alphabet read this way is all accents: ÓÇÑÇ."""
    text = _decoded(piece, "cp1252") or ""
    letters = all(letter.isascii() or letter.isalpha() or letter in WESTERN_MARKS for letter in text)
    words = all(len(word) == 1 or re.search("[A-Za-z]", word) for word in re.findall(r"[^\W\d_]+", text))
    return text if text and letters and words else None


def _as_persian(piece: bytes) -> str | None:
    text = _decoded(piece, "cp1256") or ""
    letters = all(letter.isascii() or letter in PERSIAN_MARKS or "\u0600" <= letter <= "\u06ff" for letter in text)
    mixed_word = re.search("[A-Za-z][\u0600-\u06ff]|[\u0600-\u06ff][A-Za-z]", text)
    return text if text and letters and not mixed_word else None
