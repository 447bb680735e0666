"""A mistake that was left standing, and is put right after all."""

from companion.history import Stood
from companion.tracker.decisions import TakeBack
from companion.tracker.edits import supposed
from companion.tracker.search.hypotheses import HypothesisSearch


def put_right(search: HypothesisSearch) -> TakeBack | None:
    """Until everybody has moved again: whether legal play from before the mistake explains the table far better."""
    history, index = search.history, search.base - 1
    stood = history.entries[index].step if index >= 0 and len(search.recorded) < history.players else None
    if not isinstance(stood, Stood) or stood.is_gap or search.innocent.cost <= search.params.margin.mistake:
        return None
    search.budget.allow(max(search.budget.left, search.params.limit.budget // 3))
    without = search.supposing(supposed(history, decision := TakeBack(index)), ceiling=search.innocent.cost).explore()
    to_beat = min(search.innocent.cost - search.params.margin.mistake, search.best.cost)
    return decision if without.innocent.cost < to_beat else None
