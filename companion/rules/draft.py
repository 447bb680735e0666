"""What all the games share: the bag, the deal, taking from a factory or the centre, and whose turn it is."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random
from typing import Any

from companion.rules import kernel
from companion.rules.state import CENTRE, FLOOR, Colour, Move, Phase, State, Tiles
from companion.rules.verdicts import Code, IllegalMove, Reasons, Violation


def replaced(items: tuple[Any, ...], index: int, item: Any) -> tuple[Any, ...]:
    return (*items[:index], item, *items[index + 1 :])


def heap(counts: Counter[Colour]) -> Tiles:
    return tuple(sorted(counts.elements()))


class Draft(ABC):
    supply: Mapping[Colour, int]  # every tile in the box
    factory_size: int

    @abstractmethod
    def factory_count(self, players: int) -> int: ...

    @abstractmethod
    def held(self, state: State) -> Counter[Colour]:
        """The tiles that lie on boards."""

    @abstractmethod
    def placements(self, state: State, player: int, source: int, colour: Colour) -> list[Move]:
        """Every legal move that takes this colour from this source, if it were this player's turn."""

    @abstractmethod
    def placement_refusal(self, state: State, move: Move) -> Violation | None:
        """Why the player's board cannot take this move, whoever's turn it is."""

    @abstractmethod
    def _place(self, state: State, move: Move, count: int, marker: bool) -> tuple[Any, int]:
        """The player's board after the move, and what it scores at once."""

    @abstractmethod
    def overflow(self, state: State, move: Move) -> int:
        """How many of the tiles that this move takes find no room."""

    def clears(self, move: Move) -> bool:
        """Whether this move fills its row, which is then scored and cleared at once."""
        return False

    def in_usual_spaces(self, move: Move) -> Move:
        """The same move with no choice of spaces within its row."""
        return move

    def move_fields(self, move: Move) -> dict[str, object]:
        """A move as a record gives it."""
        source, to = (
            "centre" if move.source == CENTRE else move.source + 1,
            "floor" if move.to == FLOOR else move.to + 1,
        )
        return {"player": move.player + 1, "from": source, "colour": move.colour, "to": to}

    def _passes(self, state: State) -> list[Move]:
        """The legal turns that take nothing."""
        return []

    def complete(self, state: State, move: Move) -> Move:
        """A move as `legal_moves` would spell it: what is forced is filled in, and defaults are left out."""
        return move

    # The supply

    def stock(self, state: State) -> Counter[Colour]:
        """The bag and the discards together."""
        return Counter(self.supply) - self.held(state) - Counter(chain(state.centre, *state.factories))

    def discards(self, state: State) -> Counter[Colour]:
        return self.stock(state) - Counter(state.bag or ())

    def to_deal(self, state: State) -> int:
        """How many tiles the next deal has."""
        return kernel.deal_size(len(state.factories), self.factory_size, self.stock(state).total())

    def deal_refusal(self, state: State, factories: Sequence[Sequence[Colour]], bag: bool = True) -> Violation | None:
        """Why this cannot be the deal. Without `bag`, discards may have gone back before the bag was empty."""
        if state.phase is not Phase.DEAL:
            return Violation(Code.MISDEAL, kind="game-over" if state.phase is Phase.OVER else "round-not-over")
        if len(factories) != len(state.factories):
            return Violation(Code.MISDEAL, kind="factories", count=len(factories), expected=len(state.factories))
        due, size = self.to_deal(state), self.factory_size
        for source, tiles in enumerate(factories):
            if len(tiles) > size or (len(tiles) < size and due == size * len(factories)):
                kind = "too-many" if len(tiles) > size else "too-few"
                return Violation(Code.MISDEAL, kind=kind, source=source, count=len(tiles), expected=size)
        dealt, stock = Counter(chain(*factories)), self.stock(state)
        for colour in dealt - stock:
            return Violation(Code.MISDEAL, kind="supply", colour=colour, count=dealt[colour], expected=stock[colour])
        if dealt.total() != due:
            return Violation(Code.MISDEAL, kind="total", count=dealt.total(), expected=due)
        if bag and state.bag is not None:
            inside = Counter(state.bag)
            for colour in dealt - inside if due <= len(state.bag) else inside - dealt:
                return Violation(Code.MISDEAL, kind="bag", colour=colour, count=dealt[colour], expected=inside[colour])
        return None

    def draw(self, state: State, rng: Random) -> tuple[Tiles, ...]:
        """A deal from the bag, and from the discards once that is empty."""
        bag, discards = list(state.bag or ()), list(heap(self.discards(state)))
        tiles = (rng.sample(bag, len(bag)) + rng.sample(discards, len(discards)))[: self.to_deal(state)]
        size = self.factory_size
        return tuple(tuple(tiles[size * n : size * (n + 1)]) for n in range(len(state.factories)))

    def deal(self, state: State, factories: Sequence[Sequence[Colour]]) -> State:
        """Lay these tiles out. Nothing is checked, so that a misdeal can be left standing."""
        dealt, inside = Counter(chain(*factories)), Counter(state.bag or ())
        if state.bag is not None and dealt <= inside:
            bag: Tiles | None = heap(inside - dealt)
        elif state.bag is not None and inside <= dealt:
            bag = heap(self.stock(state) - dealt)
        else:
            bag = None
        laid = tuple(tuple(sorted(tiles)) for tiles in factories)
        return state._replace(factories=laid, bag=bag, phase=Phase.DRAFT if dealt else Phase.TILING)

    # Turns

    def takes(self, state: State) -> list[tuple[int, Colour]]:
        """Each source with each colour that it offers."""
        sources = (*enumerate(state.factories), (CENTRE, state.centre))
        return [(source, colour) for source, tiles in sources for colour in dict.fromkeys(tiles)]

    def legal_moves(self, state: State) -> list[Move]:
        if state.phase is not Phase.DRAFT:
            return []
        moves = self._passes(state)
        for source, colour in self.takes(state):
            moves += self.placements(state, state.turn, source, colour)
        return moves

    def legal_count(self, state: State) -> int:
        """How many distinct choices of source, colour and destination there are."""
        return len({move[1:4] for move in self.legal_moves(state)})

    def refusal(self, state: State, move: Move) -> Violation | None:
        """Why this move is illegal, if it is."""
        if state.phase is not Phase.DRAFT:
            if state.phase is Phase.TILING and move.takes:
                return Violation(Code.NOT_ON_OFFER, move.player, source=move.source, colour=move.colour)
            kinds = {Phase.DEAL: "not-dealt", Phase.TILING: "round-over", Phase.OVER: "game-over"}
            return Violation(Code.OUT_OF_TURN, move.player, kinds[state.phase])
        if move.player != state.turn:
            return Violation(Code.OUT_OF_TURN, move.player, expected=state.turn)
        if move.takes and not (
            CENTRE <= move.source < len(state.factories) and move.colour in state.source(move.source)
        ):
            return Violation(Code.NOT_ON_OFFER, move.player, source=move.source, colour=move.colour)
        return self.placement_refusal(state, move)

    def apply(self, state: State, move: Move) -> State:
        """The state after a move. Nothing is checked: a move out of turn, or to the wrong line, is made as given."""
        player, source, colour = move.player, move.source, move.colour
        setup, boards, scores, factories, centre, marker, _, starter, round_, _, bag, resigned = state
        count, takes_marker = 0, False
        if source == CENTRE:
            count = centre.count(colour)
            centre = tuple([tile for tile in centre if tile != colour])
            if marker is None:
                marker, takes_marker = player, True
        elif source >= 0:
            count = factories[source].count(colour)
            centre = tuple(sorted([*centre, *[tile for tile in factories[source] if tile != colour]]))
            factories = replaced(factories, source, ())
        board, points = self._place(state, move, count, takes_marker)
        if points:
            scores = replaced(scores, player, scores[player] + points)
        phase = Phase.DRAFT if centre or any(factories) else Phase.TILING
        turn = state.in_play_from(player + 1)
        boards = replaced(boards, player, board)
        return State(setup, boards, scores, factories, centre, marker, turn, starter, round_, phase, bag, resigned)

    def play(self, state: State, move: Move) -> State:
        """The state after a move, or IllegalMove."""
        if violation := self.refusal(state, move):
            raise IllegalMove(violation)
        return self.apply(state, move)

    def taken(self, state: State, move: Move) -> tuple[int, bool]:
        """How many tiles this move takes, and whether it takes the marker."""
        if not move.takes:
            return 0, False
        return state.source(move.source).count(move.colour), move.source == CENTRE and state.marker is None

    def move_reasons(self, state: State, move: Move) -> Reasons:
        """What this move scores at once."""
        return ()
