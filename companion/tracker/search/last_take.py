"""The last move of a game in which nothing follows it: no tiling and no deal will show that it was made."""

from companion.rules import Phase
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis


def last_takes(search: HypothesisSearch) -> list[Hypothesis]:
    """If one take is left in the game and its pieces have left the table: each way to place it, likeliest first."""
    fit, expected, observation = search.fit, search.agreed(), search.observation
    state = expected.state
    if fit.model.shows_breakage or state.phase is not Phase.DRAFT or state.round + 1 != fit.game.rounds:
        return []
    if any(state.factories) or len(set(state.centre)) != 1 or search.best.violation:
        return []
    if not observation.whole or observation.factories_hold_tiles or (observation.centre and observation.centre.seen):
        return []
    afters = ((move, fit.after(expected, move)) for move in fit.game.legal_moves(state) if move.takes)
    endings = (
        Hypothesis(search.params.prior.move + fit.total(after), (*search.recorded, move), after)
        for move, after in afters
    )
    return sorted(endings, key=lambda ending: ending.cost)
