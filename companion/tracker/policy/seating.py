"""Which of the camera's boards and factories is which of the game's, and whose turn it is where nobody knows."""

from companion.history import History
from companion.rules import State
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.fit import Expectation, TableFit
from companion.tracker.model.observation import Observation
from companion.tracker.search.hypotheses import HypothesisSearch


def rotated(seats: tuple[int, ...], by: int) -> tuple[int, ...]:
    return seats[by:] + seats[:by]


class Seating:
    def __init__(self) -> None:
        self.seats: tuple[int, ...] = ()  # each player's board among the camera's
        self._order: tuple[int, ...] = ()  # each factory's place among the camera's
        self._checked = False

    @property
    def order(self) -> tuple[int, ...]:
        return self._order

    def doubt(self, factories_too: bool = False) -> None:
        """Check the seats against the next observation. The camera may have been turned or restarted."""
        self._checked = False
        self._order = () if factories_too else self._order

    def arrange(self, model: BoardModel, history: History, observation: Observation) -> Observation | None:
        """The observation in the game's order, or None while too little is in view to tell that."""
        state = history.state
        self.seats = self.seats or history.started.seats or tuple(range(history.players))
        self._order = self._order or tuple(range(len(state.factories)))
        if not self._checked and (history.entries or history.joined):
            if not any(observation.boards) or not all(observation.factories):
                return None
            self.seats = _seats(model, state, observation, self.seats)
            self._order = _factory_order(model, state, observation, self._order)
        self._checked = True
        return observation.arranged(self.seats, self._order)


def _seats(model: BoardModel, state: State, observation: Observation, believed: tuple[int, ...]) -> tuple[int, ...]:
    expected = Expectation.of(state)

    def cost(seats: tuple[int, ...]) -> float:
        fit = TableFit(model, observation.arranged(seats, ()))
        misfit = sum(fit.board(expected, player) + fit.shortfall(state, player) for player in range(state.players))
        return misfit + model.params.margin.clear * (seats != believed)

    return min((rotated(believed, by) for by in range(len(believed))), key=cost)


def _factory_order(
    model: BoardModel, state: State, observation: Observation, believed: tuple[int, ...]
) -> tuple[int, ...]:
    """Each factory goes to the place whose tiles fit it best, and the rest stay where they were if they can."""
    places = max(len(observation.factories), len(state.factories))
    free, order = [*believed, *(place for place in range(places) if place not in believed)], {}
    pairs = [
        (row.cost(tiles), place != believed[index], index, place)
        for index, tiles in enumerate(state.factories)
        for place, row in enumerate(observation.factories)
        if tiles and row and row.seen
    ]
    for cost, _, index, place in sorted(pairs):
        if index not in order and place in free and cost <= model.params.trust.plain.cell:
            order[index] = place
            free.remove(place)
    for index in range(len(state.factories)):
        if index not in order:
            order[index] = believed[index] if believed[index] in free else free[0]
            free.remove(order[index])
    return tuple(order[index] for index in range(len(state.factories)))


def other_mover(search: HypothesisSearch) -> int | None:
    """The player who seems to have moved first, if that is not the one whose turn the game supposes it to be."""
    history = search.history
    others = [player for player in range(history.players) if player != history.state.turn]
    out_of_order = any(map(search.out_of_order, search.best.moves[:1]))  # an earlier take may lie under a hand
    if not out_of_order and not any(search.fit.gains(search.agreed(), player) for player in others):
        return None
    bests = {player: search.supposing(history, player).explore().best for player in others}
    player, best = min(bests.items(), key=lambda pair: pair[1].cost)
    return (
        player
        if best.cost + search.params.margin.narrow <= search.best.cost and (best.moves or best.violation)
        else None
    )
