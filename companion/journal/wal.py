"""SQLite's write-ahead log, checked frame by frame. SQLite itself drops all that follows a bad frame, without a word.

The format is in https://www.sqlite.org/fileformat2.html#the_write_ahead_log
"""

import struct
import sys
from dataclasses import dataclass, field
from typing import NamedTuple

HEADER = struct.Struct(">8I")  # magic, version, page size, sequence, two salts, two checksums
FRAME_HEADER = struct.Struct(">6I")  # page, pages in the file if this frame commits, two salts, two checksums
BYTE_ORDERS = {0x377F0682: "<", 0x377F0683: ">"}  # of the checksum's words, by the magic number
USUAL_PAGE_SIZE = 4096
MOST_RESTARTS = 1000  # each adds 1 to the first salt, which tells a frame left over from before from a damaged one
WORD = 2**32


class LogFrame(NamedTuple):
    page: int
    commits: bool
    content: bytes


@dataclass
class Log:
    frames: list[LogFrame] = field(default_factory=list)  # those that pass their check, oldest first
    sound: bool = True  # a log that ends in the middle of a frame is sound: the power failed before that commit

    @property
    def committed(self) -> list[LogFrame]:
        return self.frames[: max((end for end, frame in enumerate(self.frames, 1) if frame.commits), default=0)]


def read_log(data: bytes) -> Log:
    """A frame's checksum goes on from the one before, so those after a bad frame can still be checked."""
    if len(data) < HEADER.size + FRAME_HEADER.size:
        return Log()
    magic, _, page_size, _, *rest = HEADER.unpack_from(data)
    salts, stored = tuple(rest[:2]), tuple(rest[2:])
    order = BYTE_ORDERS.get(magic, "<")
    computed = _checksum(data[:24], order, (0, 0))
    log = Log(sound=magic in BYTE_ORDERS and computed == stored and page_size % 8 == 0)
    if not log.sound:
        order, page_size = "<" if sys.byteorder == "little" else ">", USUAL_PAGE_SIZE
        salts = FRAME_HEADER.unpack_from(data, HEADER.size)[2:4]
    step = FRAME_HEADER.size + page_size
    for start in range(HEADER.size, len(data) - step + 1, step):
        page, size, *rest = FRAME_HEADER.unpack_from(data, start)
        if rest[1] != salts[1] and 0 < (salts[0] - rest[0]) % WORD <= MOST_RESTARTS:
            break
        content = data[start + FRAME_HEADER.size : start + step]
        seeds, stored = (stored, computed), tuple(rest[2:])
        sums = [_checksum(data[start : start + 8] + content, order, seed) for seed in dict.fromkeys(seeds)]
        computed = sums[0]
        log.sound &= computed == stored and tuple(rest[:2]) == salts
        if stored in sums and page:
            log.frames.append(LogFrame(page, size > 0, content))
    return log


def _checksum(data: bytes, order: str, seed: tuple[int, ...]) -> tuple[int, ...]:
    first, second = seed
    for one, two in struct.iter_unpack(f"{order}2I", data):
        first = (first + one + second) % WORD
        second = (second + two + first) % WORD
    return first, second
