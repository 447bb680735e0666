"""JSON files as people save them: any Unicode encoding, one object, a list of them, or one a line."""

import json
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

from companion.errors import InputError

MOST_BYTES = 50_000_000  # about 8,000 games
MOST_NESTING = 20  # a list of records is 8 deep at most
STRING = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?')
NOT_BRACKETS = re.compile(r"[^\[\]{}]+")
# Between records: joined files leave byte-order marks and DOS end marks, and a chat message its code fences.
GAP = re.compile(r"(?:[\s,\ufeff\x1a]|```[A-Za-z]*)*+")
LOOKALIKES = {"“": "curly quotes", "”": "curly quotes", "'": "single quotes", "/": "a comment", "#": "a comment"}


@dataclass(frozen=True)
class Document:
    place: str  # where it stands, for messages: "games.jsonl, line 3"
    fields: dict[str, object]


def read_documents(path: Path) -> list[Document]:
    """Every JSON object in a file; `-` is standard input."""
    name = "standard input" if str(path) == "-" else str(path)
    return parse_documents(decode(read_bytes(path, name), name), name)


def read_bytes(path: Path, name: str) -> bytes:
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{name} is over the limit of {MOST_BYTES // 1_000_000} MB. Split it into smaller files.")
    return data


def decode(data: bytes, name: str) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line, encoding = data.count(b"\n", 0, error.start) + 1, error.encoding.upper()
        cause = f"{name}, line {line} is not {encoding} but in some older encoding, or not a text file."
        raise InputError(f"{cause} Save the file as UTF-8.") from error
    if "\0" in text:
        raise InputError(f"{name} is not a text file. It should hold JSON.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_documents(text: str, name: str, lines_before: int = 0) -> list[Document]:
    brackets = NOT_BRACKETS.sub("", STRING.sub("", text))
    if any(depth > MOST_NESTING for depth in accumulate(1 if bracket in "[{" else -1 for bracket in brackets)):
        raise InputError(f"{name} is nested deeper than the limit of {MOST_NESTING} levels.")
    decoder = json.JSONDecoder(object_pairs_hook=without_repeats, parse_float=finite, parse_constant=finite)
    documents: list[Document] = []
    line, counted, start = lines_before + 1, 0, past_gap(text, 0)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        place = f"{name}, line {line}"
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(syntax_message(error, name)) from error
        except ValueError as error:  # a number of thousands of digits
            raise InputError(f"{place}: a number is too long.") from error
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
        listed = isinstance(value, list)
        for number, fields in enumerate(value if listed else [value], 1):
            where = f"{place}, item {number}" if listed else place
            if not isinstance(fields, dict):
                raise InputError(f"{where}: expected a JSON object, in {{ and }}.")
            documents.append(Document(where, fields))
        start = past_gap(text, end)
    if not documents:
        raise InputError(f"{name} is empty.")
    return documents


def past_gap(text: str, position: int) -> int:
    gap = GAP.match(text, position)
    return gap.end() if gap else position


def finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise InputError(f"{text[:40]} is not a number that JSON allows.")
    return number


def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise InputError(f'"{key[:40]}" is given twice, with different values.')
    return fields


def syntax_message(error: json.JSONDecodeError, name: str) -> str:
    rest = error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated string"):
        return f"{name} is cut off: it ends in the middle of a record, at line {error.lineno}."
    cause = error.msg.removesuffix(" at").lower()
    if rest[0] in LOOKALIKES:
        cause = f"JSON does not allow {LOOKALIKES[rest[0]]}"
    elif rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        cause = "remove the comma before this bracket"
    return f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {cause}."


def documents_by_line(stream: BinaryIO, name: str = "standard input") -> Iterator[Document]:
    """Each as soon as its line has come. From the first line that is not whole JSON on, all is read as one file."""
    for number, line in enumerate(iter(partial(stream.readline, MOST_BYTES), b"")):
        if not line.strip():
            continue
        try:
            documents = parse_documents(decode(line, name), name, number)
        except InputError:
            if line.rstrip().endswith(b"}") and line.count(b"{") == line.count(b"}"):
                raise  # the rest would not mend it, and its sender may be waiting for the answer
            documents = parse_documents(decode(line + stream.read(MOST_BYTES), name), name, number)
        yield from documents
