"""How well the camera counts the centre. Where no board bears a take out, that record is all there is to go by."""

from companion.history import History, Moved
from companion.rules import MARKER
from companion.tracker.model.observation import Observation


def _takes(history: History) -> int:
    """Its length, without the turns that took nothing and so left the centre as it was."""
    return sum(not isinstance(entry.step, Moved) or entry.step.move.takes for entry in history.entries)


class CentreRecord:
    def __init__(self) -> None:
        self._right: dict[int, frozenset[str]] = {}  # by `_takes`: the colours, and the marker, that it showed rightly

    def note(self, history: History, observation: Observation) -> None:
        """At a table where nothing is going on."""
        centre, state, takes = observation.centre, history.state, _takes(history)
        if centre is None or centre.hidden:
            return
        right = {tile for tile in history.game.colours if centre.seen.count(tile) == state.centre.count(tile)}
        right |= {MARKER} if (centre.marker > 0) == (state.marker is None) else set()
        self._right = {takes - 1: self._at(takes - 1), takes: self._at(takes) | right}

    def applied(self, history: History, observation: Observation) -> Observation:
        """Pieces that were in view in the centre a moment ago, and are not now, have been taken."""
        if observation.centre is None:
            return observation
        takes = _takes(history)
        centre = observation.centre.having_shown(self._at(takes), lately=self._at(takes - 1))
        return Observation(observation.boards, observation.factories, centre)

    def _at(self, takes: int) -> frozenset[str]:
        return self._right.get(takes, frozenset())
