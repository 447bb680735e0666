"""Mismatches that no hypothesis explains: misreads to be forgiven, or tiles out of place to be flagged."""

from collections.abc import Iterable
from itertools import takewhile

from companion.history.flags import Flag
from companion.rules import Code, State, Violation
from companion.rules.state import row_of
from companion.tracker.decisions import StandingStrays, Topic, Trouble
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.mismatches import Area, Mismatch
from companion.tracker.model.suppressions import Suppressions
from companion.tracker.policy import flags
from companion.tracker.policy.flags import Suspicion
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis

# Forgiving


def forgive(situation: Situation, suppressed: Suppressions, mismatches: Iterable[Mismatch]) -> None:
    """Put these down to the camera, except for any that are flagged already."""
    lying = (flag.as_it_lies for flag in situation.raised.values())
    flagged = {mismatch for strays in lying if isinstance(strays, StandingStrays) for mismatch in strays.mismatches}
    suppressed.outvoted |= set(mismatches) - flagged


def outvoted(search: HypothesisSearch, entered: Hypothesis) -> list[Mismatch]:
    """What new moves leave unexplained, but for tiles that have come to a row with which they had nothing to do."""
    rows = {(move.player, move.to) for move in entered.moves[len(search.recorded) :]}
    mismatches = search.mismatches(entered)
    return [m for m in mismatches if m.area is not Area.ROW or m.missing or (m.player, m.number) in rows]


# Flagging


def judge_strays(situation: Situation, search: HypothesisSearch, suppressed: Suppressions, blind: bool) -> Decisions:
    """One flag for each board, and one for the factories. A player who is flagged for something else gets none.

    A mistake that is too unsure to be named still leaves its tiles out of place.
    """
    basis = search.innocent if search.innocent.cost < search.best.cost + search.params.margin.mistake else search.best
    state, observation = basis.state, search.observation
    at_rest = all(search.claim(each) == search.recorded and each.drafting for each in (basis, search.best))
    may_raise = at_rest and not basis.violation and observation.offer_in_view and not (blind or search.only_glanced)
    accused = {flag.player for topic, flag in situation.flags.items() if topic.trouble is not Trouble.STRAYS}
    blamable = search.fit.blamable(search.mismatches(basis), suppressed.outvoted)
    strays = [
        m for m, cost in blamable.items() if m.player not in accused and _flaggable(search.fit.model, m, cost, state)
    ]
    for player in (*range(state.players), None):
        topic, own = Topic(Trouble.STRAYS, player), tuple(stray for stray in strays if stray.player == player)
        if not (all(observation.factories) if player is None else observation.boards[player]):
            flags.out_of_view(situation, topic)
            continue
        if player is not None and sum(len(stray.extra) for stray in own) > 2 * search.params.count.lost_tiles:
            continue  # more than a hand holds: a head or a sleeve, or else the table is lost and that is asked
        if own and not observation.offer_in_view:
            flags.out_of_view(situation, topic)
        if own:
            delay = search.params.delay.slow_hand if may_raise and not _nearly_explained(search, basis, own) else None
            suspicion = Suspicion(_flag(search, state, own), StandingStrays(own), delay)
            yield from flags.suspect(situation, topic, suspicion)
        if not own or flags.played_past(situation, topic):  # players who go on know better than the camera
            yield from flags.clear(situation, topic)
            suppressed.outvoted.update(own)


def _nearly_explained(search: HypothesisSearch, basis: Hypothesis, strays: tuple[Mismatch, ...]) -> bool:
    """Whether legal play that is nearly as likely would account for them all."""
    close = takewhile(lambda other: other.cost < basis.cost + search.params.margin.mistake, search.hypotheses)
    legal = (other for other in close if not other.violation and other.moves != basis.moves)
    return any(search.fit.mismatches(other.expected).keys().isdisjoint(strays) for other in legal)


def _flaggable(model: BoardModel, mismatch: Mismatch, cost: float, state: State) -> bool:
    extra, missing = len(mismatch.extra), len(mismatch.missing)
    if cost < model.params.plain.flagged + model.params.plain.noticed * (mismatch.size - 1) or mismatch.area in (
        Area.WALL,
        Area.CENTRE,
    ):
        return False
    if not extra and missing == 1 and mismatch.missing[0] in model.faint:
        return False
    if mismatch.area is Area.ROW:
        return not (extra and missing)  # tiles that seem to have changed colour are a misread, or a head of hair
    if mismatch.area is Area.FACTORY and not state.factories[mismatch.number]:
        return extra > 1  # one is a leftover that was misread in the deal
    return extra > missing  # tiles that a factory or a floor lacks may be in a hand


def _flag(search: HypothesisSearch, state: State, strays: tuple[Mismatch, ...]) -> Flag:
    first = strays[0]
    violation = Violation(Code.UNEXPLAINED, first.player, "table", colour=(first.extra + first.missing)[0])
    if first.player is None:
        return Flag(0.0, violation._replace(source=first.number), source=first.number)
    has, wrong, right = dict(search.fit.game.cells(state, first.player)), [], []
    for stray in strays:
        row = stray.zone, stray.number
        for tile in stray.missing:
            right.append(max(cell for cell in has if row_of(cell) == row and has[cell] == tile))
            del has[right[-1]]
        for tile in stray.extra:
            wrong.append(next((*row, column) for column in range(len(has) + 1) if (*row, column) not in has))
            has[wrong[-1]] = tile
    return Flag(0.0, violation, tuple(wrong), tuple(right), None, tuple(sorted(has.items())))
