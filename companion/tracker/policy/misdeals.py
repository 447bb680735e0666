"""Suspicions of a factory that was dealt too many tiles, or too few."""

from companion.history.flags import Flag
from companion.rules import Code, Phase, Violation
from companion.tracker.decisions import Topic, Trouble
from companion.tracker.model.evidence import RowEvidence
from companion.tracker.model.factories import contents, dealt_short
from companion.tracker.params import Parameters
from companion.tracker.policy import flags
from companion.tracker.policy.flags import Suspicion
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.hypotheses import HypothesisSearch


def judge_deal(situation: Situation, search: HypothesisSearch) -> Decisions:
    state, size = search.agreed().state, search.fit.game.factory_size
    round_ = search.history.rounds[-1] if state.phase is Phase.DRAFT else None
    # Nothing proves that a clear piece is not there.
    short = round_ is not None and dealt_short(round_, size) and not search.fit.model.faint
    for topic in flags.raised(situation, Trouble.DEAL):
        if topic.detail != state.round:
            yield from flags.clear(situation, topic)
    for index, (row, tiles) in enumerate(zip(search.observation.factories, state.factories, strict=True)):
        topic, dealt = Topic(Trouble.DEAL, index, state.round), len(round_.factories[index]) if round_ else size
        # After the first move, a tile too many is a stray, unless it was dealt so.
        watched = state.phase is Phase.DEAL or (round_ and tiles and (not round_.turns or len(tiles) > size))
        if topic in situation.left_standing or (watched and row is None and topic in situation.raised):
            continue
        if watched and row is None:
            flags.out_of_view(situation, topic)
        if watched and row and (count := _too_many(row, size, topic in situation.raised, situation.params)):
            yield from flags.suspect(
                situation, topic, Suspicion(_flag(index, count, size), None, search.params.delay.pause)
            )
        elif short and dealt < size:
            emptied = None if tiles else search.params.delay.ask
            suspicion = Suspicion(_flag(index, dealt, size), None, 0.0, "short", ignored_after=emptied)
            yield from flags.suspect(situation, topic, suspicion)
        else:
            yield from flags.clear(situation, topic, stood=dealt != size)


def _too_many(row: RowEvidence, size: int, flagged: bool, params: Parameters) -> int:
    """How many tiles it holds, if over `size`. A flag is not cleared by one look in which a tile is merely unsure."""
    if len(contents(row, size, params)) > size:
        return len(row.seen)
    more = row.likeliest(size + 1)
    return len(more) if flagged and len(row.cells) > size and row.cost(more) < params.plain.noticed else 0


def _flag(factory: int, count: int, size: int) -> Flag:
    kind = "too-many" if count > size else "too-few"
    return Flag(0.0, Violation(Code.MISDEAL, None, kind, source=factory, count=count, expected=size), source=factory)
