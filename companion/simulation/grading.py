"""Comparing what `replay` made of a game with the truth."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from statistics import median
from typing import Any, TypeAlias

Record: TypeAlias = Mapping[str, Any]

EARLY_SECONDS = 2.0  # a flag may come this long before the hand that made the mistake has left
CLEAR_SECONDS = 15.0  # and must clear within this long of the fix beginning
DELAY_SECONDS = 2.0  # the median delay of moves that still counts as following


@dataclass
class Grade:
    moves: int = 0
    right: int = 0
    wrong: int = 0  # announced, and never made
    exact: bool = False  # the game, every round's scores and columns, the final scores and the winners
    faults: int = 0
    caught: int = 0  # flagged with the right code and player while it stood, and cleared afterwards
    false_flags: int = 0
    flags: int = 0
    questions: int = 0
    gaps: int = 0  # stretches in which the referee said that it could not follow
    gap_seconds: float = 0.0
    delays: list[float] = field(default_factory=list)  # from the hand leaving to each unhurried move's announcement
    flag_delays: list[float] = field(default_factory=list)  # from each caught mistake standing in plain view
    differences: list[str] = field(default_factory=list)

    @property
    def followed(self) -> bool:
        """Every move, score and mistake is right. Questions and gaps are counted apart."""
        on_time = bool(self.delays) and abs(median(self.delays)) <= DELAY_SECONDS
        return not self.differences and on_time


def _moves(record: Record) -> tuple[list[tuple[object, ...]], list[Record]]:
    """Each move, and a name for it that holds however the factories are numbered."""
    names, moves = [], []
    for number, round_ in enumerate(record.get("rounds", ()), 1):
        for move in round_["moves"]:
            source = move.get("from")
            source = "+".join(sorted(round_["factories"][source - 1])) if isinstance(source, int) else source
            names.append((number, move["player"], source, *(move.get(key) for key in ("colour", "to", "keep"))))
            moves.append(move)
    return names, moves


def _outcome(record: Record) -> dict[str, object]:
    rounds = record.get("rounds", ())
    return {key: record.get(key) for key in ("game", "final_scores", "winners")} | {
        "scores": [round_.get("scores") for round_ in rounds],
        "tiling": [sorted((t["player"], t["line"], t["column"]) for t in r.get("tiling", ())) for r in rounds],
    }


def _belongs(flag: Record, fault: Record) -> bool:
    return bool(flag["player"] == fault["player"] and fault["from"] - EARLY_SECONDS <= flag["time"] <= fault["until"])


def _grade_moves(result: Grade, truth: Record, replay: Record) -> None:
    (true_names, true_moves), (names, moves) = _moves(truth), _moves(replay)
    for kind, a, b, c, d in SequenceMatcher(None, true_names, names, autojunk=False).get_opcodes():
        if kind == "equal":
            result.right += b - a
            pairs = zip(true_moves[a:b], moves[c:d], strict=True)
            result.delays += [round(seen["time"] - made["time"], 2) for made, seen in pairs if not made.get("rushed")]
        else:
            when = true_moves[min(a, len(true_moves) - 1)]["time"]
            result.differences.append(
                f"at {when}: wanted {true_names[a:b][:4]} ({b - a}), got {names[c:d][:4]} ({d - c})"
            )
    result.moves, result.wrong = len(true_names), len(names) - result.right


def _grade_flags(result: Grade, faults: list[Record], flags: list[Record]) -> None:
    result.faults, result.flags = len(faults), len(flags)
    for fault in faults:
        raised = [flag for flag in flags if _belongs(flag, fault)]
        for flag in raised:
            if flag["code"] == fault["code"] and 0 <= (flag.get("cleared") or 0) - fault["until"] <= CLEAR_SECONDS:
                result.caught += 1
                result.flag_delays.append(round(flag["time"] - fault.get("plain", fault["from"]), 2))
                break
        else:
            got = [(flag["code"], flag["time"], flag.get("cleared")) for flag in raised]
            result.differences.append(f"missed {fault}: got {got}")
    for flag in flags:
        if not any(_belongs(flag, fault) for fault in faults):
            result.false_flags += 1
            result.differences.append(f"false flag {flag}")


def grade(truth: Record, replay: Record) -> Grade:
    gaps = replay.get("gaps", ())
    result = Grade(questions=len(replay.get("questions", ())), gaps=len(gaps))
    ends = [truth["seconds"] if gap["until"] is None else gap["until"] for gap in gaps]
    result.gap_seconds = round(sum(end - gap["time"] for end, gap in zip(ends, gaps, strict=True)), 1)
    _grade_moves(result, truth, replay)
    _grade_flags(result, truth["faults"], replay.get("flags", []))
    wanted, got = _outcome(truth), _outcome(replay)
    result.exact = wanted == got
    result.differences += [f"{key}: wanted {wanted[key]}, got {got[key]}" for key in wanted if wanted[key] != got[key]][
        :1
    ]
    return result
