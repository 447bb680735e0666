"""The rows on each page of a damaged SQLite file.

SQL reaches a page only through the pages above it, so one bad page can hide every row. Here each page is read alone.
The format is in https://www.sqlite.org/fileformat2.html#b_tree_pages
"""

import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from companion.journal.wal import USUAL_PAGE_SIZE

INDEX_INTERIOR, INDEX_LEAF, TABLE_LEAF = 2, 10, 13  # a table WITHOUT ROWID is stored as an index
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}  # by serial type
GARBLED = (ValueError, LookupError, struct.error)

Pages: TypeAlias = Mapping[int, bytes]  # by number, from 1
Value: TypeAlias = int | str | None


class StoredRow(NamedTuple):
    rowid: int | None
    values: tuple[Value, ...]


def split(data: bytes) -> dict[int, bytes]:
    """The journal never sets its page size, and the header that holds it may be the damaged part."""
    starts = range(0, len(data), USUAL_PAGE_SIZE)
    return {
        number: data[start : start + USUAL_PAGE_SIZE].ljust(USUAL_PAGE_SIZE, b"\0")
        for number, start in enumerate(starts, 1)
    }


def free_pages(pages: Pages) -> set[int]:
    """Those that are listed as unused. They may still hold rows that were deleted."""
    trunks: set[int] = set()
    free: set[int] = set()
    with suppress(*GARBLED):
        (trunk,) = struct.unpack_from(">I", pages[1], 32)
        while trunk and trunk not in trunks:
            trunks.add(trunk)
            following, count = struct.unpack_from(">2I", pages[trunk])
            free.update(struct.unpack_from(f">{count}I", pages[trunk], 8))
            trunk = following
    return free


def rows_on(page: bytes, pages: Pages) -> Iterator[StoredRow]:
    """Each row that makes sense. A long one goes on in others of the `pages`."""
    kind, count = page[0], int.from_bytes(page[3:5])
    if kind not in (INDEX_INTERIOR, INDEX_LEAF, TABLE_LEAF):
        return
    first = 12 if kind == INDEX_INTERIOR else 8
    for pointer in range(first, min(first + 2 * count, len(page)), 2):
        with suppress(*GARBLED):
            yield _row(page, kind, int.from_bytes(page[pointer : pointer + 2]), pages)


def _row(page: bytes, kind: int, at: int, pages: Pages) -> StoredRow:
    length, at = _varint(page, at + 4 if kind == INDEX_INTERIOR else at)
    rowid, at = _varint(page, at) if kind == TABLE_LEAF else (None, at)
    size = len(page)
    most = size - 35 if kind == TABLE_LEAF else (size - 12) * 64 // 255 - 23
    least = (size - 12) * 32 // 255 - 23
    local = length if length <= most else least + (length - least) % (size - 4)
    local = local if local <= most else least
    if length > size * len(pages):
        raise ValueError("longer than the file")
    record, following = bytearray(page[at : at + local]), page[at + local : at + local + 4]
    while len(record) < length:
        overflow = pages[int.from_bytes(following)]
        record += overflow[4:]
        following = overflow[:4]
    return StoredRow(rowid, _values(bytes(record[:length])))


def _values(record: bytes) -> tuple[Value, ...]:
    values: list[Value] = []
    header_end, at = _varint(record, 0)
    start = header_end
    while at < header_end:
        serial, at = _varint(record, at)
        if serial in (0, 8, 9):
            values.append(serial - 8 if serial else None)
            continue
        is_text = serial >= 13 and serial % 2
        end = start + ((serial - 13) // 2 if is_text else INTEGER_BYTES[serial])
        values.append(record[start:end].decode(errors="replace") if is_text else int.from_bytes(record[start:end]))
        start = end
    if start != len(record):
        raise ValueError("the values do not fill the row")
    return tuple(values)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = 0
    for end in range(at, at + 8):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return number, end + 1
    raise ValueError("larger than any number in a journal")
