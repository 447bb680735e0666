"""How a result differs from one that was saved earlier. Only what happened counts: not times, wording or order."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

from companion.errors import InputError
from companion.records.files import read_documents
from companion.records.writing import Fields
from companion.rules import GAMES

Comparison = Callable[[Fields, Fields], Iterator[str]]

SAME_PLACE = 0.25  # of the distance between the two closest parts of a kind
SHAPES = {zone: shape for game in GAMES.values() for zone, shape in game.zones.items()}
GRIDS = [zone for zone, shape in SHAPES.items() if 1 not in (shape.rows, shape.columns) and not shape.triangle]
PAWNS = [zone for zone, shape in SHAPES.items() if shape.columns == 1]
# The faces of a board that were seen depend on how far the game went, so only the table's layout is compared.
SET_UP = [key for game in GAMES.values() for key in game.setup_fields(game.setup(2)) if key not in SHAPES]
WHOLE_GAME = ("game", "options", *SET_UP, "final_scores", "winners")
OWN_MOVE_FIELDS = [key for game in GAMES.values() for key in game.further_choices]
WIDTH = 110  # of what stays on one line in a saved result
UNCHECKED = {"confidence", "centre_confidence", "unsure", "centre_unsure", "advice", "legal", "inferred"}


def load_expected(path: Path, compare: Comparison, command: str) -> list[Fields]:
    """The saved results. They are tried on themselves, so that a wrong file is refused before any work is done."""
    documents = read_documents(path)
    for document in documents:
        try:
            list(compare(document.fields, document.fields))
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise InputError(f"{document.place} is not a result saved from `companion {command} --json`.") from error
    return [document.fields for document in documents]


def readable(value: object, indent: str = "") -> str:
    """JSON for a person to read and edit: a move or a row on each line, and none of what is never compared."""
    inner = indent + "  "
    if isinstance(value, dict):
        value = {key: own for key, own in value.items() if key not in UNCHECKED}
    if not isinstance(value, dict | list | tuple) or (indent and len(indent + json.dumps(value)) <= WIDTH):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        lines, (left, right) = [f"{json.dumps(key)}: {readable(own, inner)}" for key, own in value.items()], ("{", "}")
    else:
        lines, (left, right) = [readable(own, inner) for own in value], ("[", "]")
    return f"{left}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{right}" + "\n" * (not indent)


def differences(expected: Sequence[Fields], found: Sequence[Fields], compare: Comparison) -> list[str]:
    lines = [f"games: expected {len(expected)}, found {len(found)}"] if len(expected) != len(found) else []
    for number, pair in enumerate(zip(expected, found, strict=False), 1):
        lines += [f"game {number}, " * (len(expected) > 1) + line for line in compare(*pair)]
    return lines


def _differs(what: str, wanted: object, found: object) -> Iterator[str]:
    if wanted != found:
        yield f"{what}: expected {_told(wanted)}, found {_told(found)}"


def _told(value: object) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_told, value)) + "]"
    return "nothing" if value is None else str(value)


# Positions


def position_differences(expected: Fields, found: Fields) -> Iterator[str]:
    yield from _differs("game", expected["game"], found["game"])
    whole = "factories" in expected  # without them, the picture cuts the table off
    yield from _parts("board", expected["boards"], found["boards"], _board, whole)
    if whole:
        yield from _parts("factory", expected["factories"], found["factories"], _factory, whole)
        yield from _differs("centre", sorted(expected["centre"]), sorted(found["centre"]))


def _parts(
    kind: str, wanted: Sequence[Fields], found: Sequence[Fields], compare: Comparison, whole: bool
) -> Iterator[str]:
    gaps = (math.dist(a["at"], b["at"]) for a in wanted for b in wanted if a is not b)
    reach, left = SAME_PLACE * min(gaps, default=math.inf), list(found)
    for part in wanted:
        name, distances = f"{kind} at {_told(part['at'])}", [math.dist(part["at"], other["at"]) for other in left]
        if not left or min(distances) > reach:
            yield f"{name}: not found"
        else:
            yield from (f"{name}, {line}" for line in compare(part, left.pop(distances.index(min(distances)))))
    for part in left if whole else ():
        yield f"{kind} at {_told(part['at'])}: not expected"


def _factory(wanted: Fields, found: Fields) -> Iterator[str]:
    return _differs("tiles", sorted(wanted["tiles"]), sorted(found["tiles"]))


def _board(wanted: Fields, found: Fields) -> Iterator[str]:
    for row, (own, other) in enumerate(zip(wanted.get("lines", ()), found.get("lines", ()), strict=False), 1):
        yield from _differs(f"line {row}", sorted(own), sorted(other))
    for zone in GRIDS:
        for row, (own, other) in enumerate(zip(wanted.get(zone, ()), found.get(zone, ()), strict=False), 1):
            for column, pair in enumerate(zip(own, other, strict=False), 1):
                yield from _differs(f"{zone} {row} {column}", *pair)
    for zone in ("lines", *GRIDS):
        shapes = [[len(row) * (zone in GRIDS) for row in board.get(zone, ())] for board in (wanted, found)]
        if shapes[0] != shapes[1]:
            yield f"{zone}: not of the expected size"
    yield from _differs("floor", sorted(wanted.get("floor", ())), sorted(found.get("floor", ())))
    for zone in PAWNS:
        yield from _differs(zone, wanted.get(zone), found.get(zone))
    if "problems" in wanted:
        yield from _differs("problems", *(sorted(p["code"] for p in board["problems"]) for board in (wanted, found)))


# Games


def _without(fields: Fields, ignored: Sequence[str]) -> Fields:
    kept = {key: value for key, value in fields.items() if key not in ignored}
    return kept | ({"rounds": [_without(round_, ignored) for round_ in kept["rounds"]]} if "rounds" in kept else {})


def game_differences(expected: Fields, found: Fields) -> Iterator[str]:
    expected, found = (_without(game, expected.get("ignore", ())) for game in (expected, found))
    yield from _differs("players", len(expected["players"]), len(found["players"]))
    yield from _differs("rounds", len(expected["rounds"]), len(found["rounds"]))
    for number, (own, other) in enumerate(zip(expected["rounds"], found["rounds"], strict=False), 1):
        yield from (f"round {number}, {line}" for line in _round(own, other))
    for key in WHOLE_GAME:
        yield from _differs(key.replace("_", " "), expected.get(key), found.get(key))
    if "flags" in expected or "faults" in expected:  # a film's truth lists the faults staged in it
        flags = (game["flags" if "flags" in game else "faults"] for game in (expected, found))
        yield from _runs("flag", *([_flag(flag) for flag in own] for own in flags))
    if "questions" in expected:
        yield from _differs("questions", len(expected["questions"]), len(found["questions"]))
    if "gaps" in expected:
        yield from _differs("gaps", len(expected["gaps"]), len(found["gaps"]))


def first_difference(expected: Fields, found: Fields) -> float:
    """The time of the first move or flag that differs. With none, it is after the end."""
    expected = {"faults": found["flags"]} | expected
    moves = [[(_move(m, r), m.get("time")) for r in game["rounds"] for m in r["moves"]] for game in (expected, found)]
    flags = [
        [(_flag(flag), flag.get("time")) for flag in game["flags" if "flags" in game else "faults"]]
        for game in (expected, found)
    ]
    firsts = (
        next(((a, b) for a, b in zip_longest(*own, fillvalue=("", None)) if a[0] != b[0]), ()) for own in (moves, flags)
    )
    return min((time for pair in firsts for _, time in pair if isinstance(time, int | float)), default=math.inf)


def _round(wanted: Fields, found: Fields) -> Iterator[str]:
    yield from _differs("deal", *(sorted(map(sorted, round_["factories"])) for round_ in (wanted, found)))
    yield from _runs("move", *([_move(move, round_) for move in round_["moves"]] for round_ in (wanted, found)))
    columns = (sorted((t["player"], t["line"], t["column"]) for t in own.get("tiling", ())) for own in (wanted, found))
    yield from _differs("tiling (player, line, column)", *columns)
    yield from _differs("scores", wanted.get("scores"), found.get("scores"))


def _move(move: Fields, round_: Fields) -> str:
    """Factories may be numbered in any order, so one is known by its tiles."""
    if "from" not in move:
        return f"player {move['player']} takes nothing"
    source: Any = move["from"]
    source = _told(sorted(round_["factories"][source - 1])) if isinstance(source, int) else source
    more = "".join(f", {key} {move[key]}" for key in OWN_MOVE_FIELDS if move.get(key) is not None)
    return f"player {move['player']} takes {move['colour']} from {source} to {move['to']}{more}"


def _flag(flag: Fields) -> str:
    who = "" if flag["player"] is None else f" for player {flag['player']}"
    return f"{flag['code']}{who}" + (", never cleared" if flag.get("cleared", flag.get("until")) is None else "")


def _runs(what: str, wanted: list[str], found: list[str]) -> Iterator[str]:
    for kind, a, b, c, d in SequenceMatcher(None, wanted, found, autojunk=False).get_opcodes():
        if kind != "equal":
            yield from _differs(f"{what} {a + 1}", "; ".join(wanted[a:b]) or None, "; ".join(found[c:d]) or None)
