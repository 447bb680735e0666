"""Suspicions of a turn that breaks the rules, and of tiling gone wrong."""

from collections.abc import Container
from itertools import takewhile

from companion.history.flags import Flag
from companion.rules import CENTRE, FLOOR, MARKER, Cell, Code, Move, Phase, Violation
from companion.rules.draft import replaced
from companion.rules.state import row_of
from companion.tracker.decisions import StandingTiling, StandingTurn, Topic, Trouble
from companion.tracker.model.boards import BoardFault
from companion.tracker.model.fit import TableFit
from companion.tracker.model.mismatches import Mismatch, on_walls
from companion.tracker.model.observation import BoardEvidence, Observation
from companion.tracker.policy import flags
from companion.tracker.policy.agreement import recording
from companion.tracker.policy.flags import Suspicion
from companion.tracker.policy.recovery import rests_on_guesses
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis
from companion.tracker.search.irregular import IrregularMove

LEFT_IN_CENTRE = {Code.TILES_LEFT_BEHIND, Code.MARKER_NOT_TAKEN}
# A slow player's legal move passes through these. A kept piece may be put down anywhere while its row is cleared.
SOON_MENDED = {*LEFT_IN_CENTRE, Code.LINE_FULL, Code.SPLIT_TAKE, Code.WRONG_WALL_CELL}

# Turns


def topic_of(hypothesis: Hypothesis) -> Topic | None:
    violation = hypothesis.violation
    return Topic(Trouble.TURN, violation.player, violation.code) if violation else None


def judge_turn(situation: Situation, search: HypothesisSearch, trusted: bool) -> Decisions:
    """`trusted` says that the likeliest hypothesis fits the table well enough to accuse anyone."""
    topic = topic_of(search.best)
    if topic and trusted and (suspicion := _suspicion(search)):
        yield from flags.suspect(situation, topic, suspicion)
    elif topic:
        flags.out_of_view(situation, topic)
    for player, board in enumerate(search.observation.boards):
        for code in Code if board is None else ():  # while a board is covered, its tiles seem to be back in the hand
            flags.out_of_view(situation, Topic(Trouble.TURN, player, code))
    superseded = topic in situation.raised or situation.history is not search.history
    for other in flags.raised(situation, Trouble.TURN):
        if other != topic and (superseded or _mended(situation, search, other)):
            yield from flags.clear(situation, other)


def _suspicion(search: HypothesisSearch) -> Suspicion | None:
    """The likeliest hypothesis as a suspicion, if all that it rests on is in view."""
    best, mistake, observation = search.best, search.best.irregular, search.observation
    assert mistake and mistake.violation
    code = mistake.violation.code
    if not _in_view(observation, mistake.move, code) or not observation.boards[mistake.before.turn]:
        return None
    flag = _flag(search.fit, mistake, mistake.violation)
    plain = search.innocent.cost >= best.cost + search.params.margin.mistake and not _blames_another(search)
    if code in LEFT_IN_CENTRE and _many_inferred(search) and not rests_on_guesses(search, flag):
        plain = False  # what lay there depends on the order of the unseen turns
    delay = search.params.delay.slow_hand if code in SOON_MENDED else search.params.delay.mistake
    return Suspicion(
        flag,
        StandingTurn(search.base, recording(search, best.moves), mistake.move, mistake.before, mistake.expected.state),
        delay if plain else None,
        ignored_after=search.params.delay.mistake if best.played_on >= search.params.count.ignored_turns else None,
    )


def _many_inferred(search: HypothesisSearch) -> bool:
    """Whether the last turn, and many others of its round, were worked out and not seen."""
    inferred = [turn.inferred for turn in search.history.rounds[-1].turns]
    return sum(inferred) >= search.params.count.long_run and inferred[-1]


def _in_view(observation: Observation, move: Move, code: object) -> bool:
    sources = (move.source, CENTRE) if code in LEFT_IN_CENTRE else (move.source,)
    return bool(observation.boards[move.player]) and all(map(observation.source, sources))


def _blames_another(search: HypothesisSearch) -> bool:
    """Whether a hypothesis that is nearly as likely finds fault with another player."""
    close = takewhile(lambda other: other.cost < search.best.cost + search.params.margin.narrow, search.hypotheses)
    return len({other.violation.player for other in close if other.violation}) > 1


def _mended(situation: Situation, search: HypothesisSearch, topic: Topic) -> bool:
    best, flagged = search.best, situation.raised[topic].as_it_lies
    assert isinstance(flagged, StandingTurn)
    if search.only_glanced or not _in_view(search.observation, flagged.move, topic.detail):
        return False
    if any(
        topic_of(other) == topic and other.cost < best.cost + search.params.margin.mistake
        for other in search.hypotheses
    ):
        return False
    held = best.irregular.move if best.irregular and best.moves == flagged.earlier.moves else None
    lifted = held is not None and (held.source, held.colour) == (flagged.move.source, flagged.move.colour)
    return not lifted or situation.timers.stood(("lifted", topic), search.params.delay.thinking)


def _flag(fit: TableFit, mistake: IrregularMove, violation: Violation) -> Flag:
    game, move = fit.game, mistake.move
    had, has = game.cells(mistake.before, move.player), game.cells(mistake.expected.state, move.player)
    pieces = {zone for zone, shape in game.zones.items() if shape.pieces}
    new = {cell: tile for cell, tile in has.items() if had.get(cell) != tile and cell[0] in pieces and tile != MARKER}
    wrong, right = _marks(fit, mistake, violation, new)
    return Flag(0.0, violation, wrong, right, move.source, tuple(sorted(has.items())))


def _marks(
    fit: TableFit, mistake: IrregularMove, violation: Violation, new: dict[Cell, str]
) -> tuple[tuple[Cell, ...], tuple[Cell, ...]]:
    """Which of the new tiles must move, and the cells to which tiles may go."""
    game, room, move, before, after = fit.game, fit.model.room, mistake.move, mistake.before, mistake.expected.state
    if violation.code in (Code.SPLIT_TAKE, Code.TILES_LEFT_BEHIND):
        elsewhere = tuple(cell for cell in new if row_of(cell) != (game.target_zone, move.to))
        free = (*room(after, move.player, move.to, move.colour), *room(after, move.player, FLOOR, move.colour))
        return elsewhere if violation.code is Code.SPLIT_TAKE else (), free[: violation.count]
    if violation.code is Code.MARKER_NOT_TAKEN:
        return (), room(after, move.player, FLOOR, MARKER)[:1]
    if violation.other and violation.source is not None:
        return tuple(cell for cell, tile in new.items() if tile != move.colour), mistake.right
    wrong = mistake.wrong or tuple(new)
    if mistake.right or violation.code is Code.OUT_OF_TURN:
        return wrong, mistake.right
    allowed = violation.allowed or [legal.to for legal in game.placements(before, *move.take)]
    count, _ = game.taken(before, move)
    return wrong, tuple(cell for to in allowed for cell in room(before, move.player, to, move.colour)[:count])


# Tiling


def tiling_fault(search: HypothesisSearch, player: int, forgiven: Container[Mismatch]) -> BoardFault | None:
    expected, seen = search.agreed(), search.observation.boards[player]
    tidying = expected.tidying[player]
    return search.fit.model.tiling_fault(expected.state, player, seen, tidying, forgiven) if seen and tidying else None


def _may_stand(flag: Flag, search: HypothesisSearch, seen: BoardEvidence) -> bool:
    """Whether a flagged tile is out of view, or its wall shows more strays than anything but a hand would make."""
    strays = [m for m in on_walls(search.fit.mismatches(search.agreed())) if m.player == flag.player and m.extra]
    return any(map(seen.hides, flag.wrong)) or len(strays) >= search.params.count.lost_tiles


def judge_tiling(situation: Situation, search: HypothesisSearch, forgiven: Container[Mismatch]) -> Decisions:
    fit, history, state = search.fit, search.history, search.agreed().state
    for player, seen in enumerate(search.observation.boards):
        topic = Topic(Trouble.TILING, player)
        if seen is None or situation.history is not history:
            continue
        if (fault := tiling_fault(search, player, forgiven)) is None:
            flag = situation.flags.get(topic)
            if not (flag and _may_stand(flag, search, seen)) or flags.played_past(situation, topic):
                yield from flags.clear(situation, topic)
            continue
        after = state._replace(boards=replaced(state.boards, player, fault.board))
        cells = tuple(sorted(fit.game.cells(after, player).items()))
        columns = fit.best_columns(history.state, history.tiling) if history.state.phase is Phase.TILING else ()
        if history.state.phase is Phase.DRAFT and not search.observation.offer_in_view:
            flags.out_of_view(situation, topic, fault.wrong)  # the round may have ended, and this be its tiling
            continue
        suspicion = Suspicion(
            Flag(0.0, fault.violation, fault.wrong, fault.right, None, cells),
            StandingTiling(columns, state, after),
            search.params.delay.mistake,
            evidence=fault.wrong,
            ignored_after=0.0 if flags.played_past(situation, topic) else None,
        )
        yield from flags.suspect(situation, topic, suspicion)
