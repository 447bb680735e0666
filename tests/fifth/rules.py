"""Baskets: each player has two baskets of three. A full one scores 3 at once, and a tile that does not fit costs 1."""

from collections import Counter

from companion.rules import FLOOR, Code, Game, Move, Reason, Shape, Violation, Why
from companion.rules.draft import replaced
from companion.rules.state import Edition

FULL_BASKET = Why("full-basket")


class Baskets(Game):
    name, edition = "baskets", Edition("Baskets")
    colours = ("red", "green")
    supply = dict.fromkeys(colours, 20)
    zones = {"baskets": Shape(2, 3, ordered=False)}  # noqa: RUF012
    target_zone = wall_zone = "baskets"
    codes = frozenset({Code.OUT_OF_TURN})
    rounds, factory_size, scores_in_turns = 2, 2, True

    def factory_count(self, players):
        return players

    def placements(self, state, player, source, colour):
        return [Move(player, source, colour, to) for to in (0, 1, FLOOR)]

    def placement_refusal(self, state, move):
        return None if move in self.placements(state, *move.take) else Violation(Code.UNEXPLAINED, move.player)

    def overflow(self, state, move):
        room = 0 if move.to == FLOOR else 3 - len(state.boards[move.player][move.to])
        return max(0, self.taken(state, move)[0] - room)

    def move_reasons(self, state, move):
        over, count = self.overflow(state, move), self.taken(state, move)[0]
        full = move.to != FLOOR and len(state.boards[move.player][move.to]) + count >= 3
        return (Reason(FULL_BASKET, 3, line=move.to),) * full + (Reason(Why.FLOOR, -over, count=over),) * bool(over)

    def _place(self, state, move, count, marker):
        board = state.boards[move.player]
        if move.to != FLOOR:
            basket = board[move.to] + (move.colour,) * count
            board = replaced(board, move.to, basket if len(basket) < 3 else ())
        return board, sum(reason.points for reason in self.move_reasons(state, move))

    def held(self, state):
        return Counter(tile for board in state.boards for basket in board for tile in basket)

    def cells(self, state, player):
        return {
            ("baskets", row, at): tile for row, own in enumerate(state.boards[player]) for at, tile in enumerate(own)
        }

    def _board(self, cells, before):
        return tuple(tuple(tile for (_, own, _), tile in sorted(cells.items()) if own == row) for row in range(2))

    def problems(self, cells, options=None):
        return ()

    def _bonuses(self, state, player):
        return ()
