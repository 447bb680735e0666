"""The calm outside films, each time with another stretch cut out: python -m benchmarks.holes [CUTS] [SEED]"""

import json
import sys
from collections import Counter
from random import Random

from benchmarks.frozen import SHARED, Look, follow, looks_at

FILMS = ("films/calm-2p", "films/calm-4p", "sintra/calm-2p")
SECONDS = 8, 90  # of a hole


def cut(looks: list[Look], rng: Random) -> list[Look]:
    """The last round's second half stays, so that the game can be seen to end."""
    length = rng.uniform(*SECONDS)
    start = rng.uniform(20, looks[-1].time - length - 40)
    last = next(look.reading for look in reversed(looks) if look.reading and look.time <= start + length)
    first, *later = (look._replace(time=look.time - length) for look in looks if look.time > start + length)
    return [*(look for look in looks if look.time <= start), first._replace(reading=first.reading or last), *later]


def main(count: int = 20, first: int = 0) -> None:
    for name in FILMS:
        looks, truth = looks_at(SHARED / f"{name}.mp4"), json.loads((SHARED / f"{name}.json").read_text())
        found, silent, flagged = Counter[str](), [], []
        for seed in range(first, first + count):
            record = follow(cut(looks, Random(seed)))
            exact = sorted(record.get("final_scores", ())) == sorted(truth["final_scores"])
            found["exact" if exact else "wrong" if "final_scores" in record else "unfinished"] += 1
            found["provisional"] += record["provisional"]
            silent += [seed] * (not exact and not record["provisional"])
            flagged += [seed] * len(record["flags"])
        print(f"{name}: {dict(found)}; wrong and not provisional: {silent}; false flags: {flagged}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
