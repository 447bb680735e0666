"""The leading hypotheses behind a decision, for `replay --explain`. Moves and positions are in the rules' notation."""

from companion.history.questions import Question
from companion.rules import CENTRE, Game, Move
from companion.rules.notation import move_text, position_text
from companion.tracker.decisions import AdoptTable, AskQuestion, Decision, RaiseFlag, RecordMoves, ReviseDeal
from companion.tracker.model.mismatches import Area, Mismatch
from companion.tracker.open_moves import common_length
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis

SHOWN = 4  # hypotheses for each decision


def explanation(decision: Decision, search: HypothesisSearch, now: float) -> str | None:
    """A heading, and a line for each hypothesis with its cost. None for a decision that rests on none."""
    if (heading := _heading(decision, search)) is None:
        return None
    shown: dict[str, Hypothesis] = {}
    for hypothesis in search.hypotheses:
        if len(shown) < SHOWN:
            shown.setdefault(_hypothesis(search, hypothesis), hypothesis)
    shown.setdefault(_hypothesis(search, search.innocent), search.innocent)
    before = f"{'':17}From: {position_text(search.fit.game, search.history.state)}"
    lines = [f"{hypothesis.cost:15.1f}  {text}" for text, hypothesis in shown.items()]
    mismatches = [_mismatch(search.fit.game, mismatch) for mismatch in search.mismatches(search.best)]
    rest = [f"{'':17}Left unexplained by the first: {'; '.join(mismatches)}"] if mismatches else []
    return "\n".join([f"{now:7.1f}  {heading}", before, *lines, *rest])


def _heading(decision: Decision, search: HypothesisSearch) -> str | None:
    match decision:
        case RecordMoves():
            heading = f"Move: {'; '.join(_changes(search, decision.moves))}{' (inferred)' * decision.inferred}"
            return f"{heading}. {_question(decision.question)}" if decision.question else heading
        case RaiseFlag(flag=flag):
            return f"Flag: {flag.code.value}" + ("" if flag.player is None else f", player {flag.player + 1}")
        case AskQuestion():
            return _question(decision.question)
        case ReviseDeal():
            return "The deal was misread, and is corrected"
        case AdoptTable():
            return "Nothing explains the table, so it is taken as it is"
    return None


def _question(question: Question) -> str:
    return f"Question: {question.kind.value}"


def _changes(search: HypothesisSearch, moves: tuple[Move, ...]) -> list[str]:
    same = common_length(moves, search.recorded)
    undone = len(search.recorded) - same
    taken_back = [f"the last {'move' if undone == 1 else f'{undone} moves'} taken back"] if undone else []
    return taken_back + [move_text(search.fit.game, move) for move in moves[same:]]


def _hypothesis(search: HypothesisSearch, hypothesis: Hypothesis) -> str:
    parts, irregular = _changes(search, hypothesis.moves), hypothesis.irregular
    if irregular and irregular.in_hand:
        parts.append(f"player {irregular.move.player + 1} holds {_take(irregular.move)}")
    elif irregular:
        how = irregular.violation.code.value if irregular.violation else "half done"
        parts.append(f"{move_text(search.fit.game, irregular.move)} ({how})")
    if hypothesis.played_on:
        parts.append(f"turns played since: {hypothesis.played_on}")
    return "; ".join(parts) or "nothing has happened"


def _source(source: int) -> str:
    return "the centre" if source == CENTRE else f"factory {source + 1}"


def _take(move: Move) -> str:
    return f"{move.colour} from {_source(move.source)}"


def _mismatch(game: Game, mismatch: Mismatch) -> str:
    if mismatch.player is None:
        place = _source(mismatch.number)
    else:
        place = f"player {mismatch.player + 1}'s {mismatch.zone.removesuffix('s')}"
        if mismatch.area is Area.WALL:
            place += " {} {}".format(*(n + 1 for n in divmod(mismatch.number, game.zones[mismatch.zone].columns)))
        elif mismatch.area is Area.ROW:
            place += f" {mismatch.number + 1}"
    differences = (("shows", mismatch.extra), ("lacks", mismatch.missing))
    return f"{place} {' and '.join(verb + ' ' + ', '.join(tiles) for verb, tiles in differences if tiles)}"
