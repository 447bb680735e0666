"""Sintra's palaces: translucent pieces on strips that flip and leave, and a glazier."""

import math
from collections.abc import Iterator, Mapping, Sequence

from companion.games.sintra import seen_setup
from companion.history import Turn
from companion.history.questions import Ask
from companion.rules import (
    FLOOR,
    GAMES,
    PAWN,
    Cell,
    Code,
    Colour,
    Game,
    Move,
    Setup,
    Shape,
    State,
    Tiles,
    Unknown,
    Violation,
)
from companion.rules.draft import replaced
from companion.rules.sintra.kernel import SPACES, STRIPS
from companion.rules.sintra.moves import choices
from companion.rules.sintra.palace import BARE, Palace
from companion.rules.sintra.strips import FACES, FRONT, JOKER
from companion.tracker.model.boards import BoardFault, BoardModel, Tidying
from companion.tracker.model.evidence import TINY, RowEvidence
from companion.tracker.model.mismatches import Area, Mismatches, row_mismatch
from companion.tracker.model.observation import BoardEvidence, Observation
from companion.tracker.model.tiles import without
from companion.tracker.params import Parameters
from vision.reading import SIDES, Zone

SINTRA = GAMES["sintra"]
ASIDE = 0.75  # the glazier is tall, so it takes this share of the usual doubt for it to stand over the next strip
MARKS = {"glazier": (PAWN,), "side": SIDES[:-1]} | dict.fromkeys(("faces", "backs"), (*SINTRA.colours, JOKER))
EXTRA_ZONES = {"round": Shape(1, SINTRA.rounds or 0, ordered=True), "side": Shape(1, 1, ordered=True)}
HINT_ZONES = {"backs": SINTRA.zones["faces"]}


def _pieces(board: Palace, strip: int) -> Tiles:
    return tuple(filter(None, board.pieces[strip]))


class Model(BoardModel):
    marks = MARKS
    extra_zones = EXTRA_ZONES
    hint_zones = HINT_ZONES
    faint = ("clear",)
    faint_zones = ("windows",)
    shows_breakage = False
    table_options = ("side",)

    def __init__(self, game: Game, params: Parameters) -> None:
        super().__init__(game, params)
        self.trust = {"strips": params.trust.plain, "windows": params.trust.tinted, "glazier": params.trust.plain}
        self.trust |= dict.fromkeys(("faces", "backs"), params.trust.print)

    def _face_cost(self, state: State, player: int, strip: int, seen: BoardEvidence) -> float:
        """A face is evidence only of how often its strip has been filled, and none while pieces tint it.

        A strip that should have been turned counts as unturned only if the whole of its front shows.
        """
        faces, glazed = seen.grids["faces"], len(state.boards[player].windows[strip])
        front = state.setup.board_layouts[player][strip][FRONT]
        gone = faces.cost(strip, BARE)
        if glazed >= 2:
            return min(self.params.untidy.unusual, gone)
        if not gone and faces.cost(strip, FACES[0]):
            return self.params.untidy.unusual
        if not front or (row := seen.rows["strips"][strip]).seen or (glazed and row.hidden):
            return 0.0
        differs = faces.cost(strip, front)
        return max(0.0, self.params.untidy.unusual - differs) if glazed else min(self.params.untidy.unusual, differs)

    def _jokers(self, state: State, player: int, strip: int, seen: BoardEvidence) -> tuple[RowEvidence, Tiles] | None:
        """What the camera saw on a strip's jokers, and what the state has there."""
        board: Palace = state.boards[player]
        spaces = tuple(
            i for i, space in enumerate(board.face(state.setup.board_layouts[player], strip)) if space == JOKER
        )
        if len(spaces) in (0, SPACES):
            return None
        if (strip, spaces) not in seen.cache:
            seen.cache[strip, spaces] = seen.rows["strips"][strip].part(spaces)
        return seen.cache[strip, spaces], tuple(filter(None, (board.pieces[strip][i] for i in spaces)))

    def _strip(self, state: State, player: int, strip: int, seen: BoardEvidence) -> float:
        board: Palace = state.boards[player]
        key = strip, board.pieces[strip], board.windows[strip], state.setup.board_layouts[player][strip]
        cost: float | None = seen.cache.get(key)
        if cost is None:
            cost = seen.rows["strips"][strip].cost(_pieces(board, strip))
            if any(board.pieces[strip]) and (jokers := self._jokers(state, player, strip, seen)):
                cost = max(cost, min(self.params.prior.mistake, jokers[0].cost(jokers[1])))
            cost += seen.rows["windows"][strip].cost(board.windows[strip])
            cost = seen.cache[key] = cost + self._face_cost(state, player, strip, seen)
        return cost

    def _glazier(self, seen: BoardEvidence) -> list[float]:
        """The cost of the glazier's standing over each strip."""
        if "glazier" not in seen.cache:
            chances = seen.grids["glazier"].p[:, 0, 0].tolist()
            lifted = max(0.0, 1 - sum(chances)) / STRIPS
            best = chances.index(max(chances))
            seen.cache["glazier"] = [
                min(
                    math.log((chances[best] + lifted + TINY) / (chance + lifted + TINY)),
                    ASIDE * self.params.trust.plain.cell if abs(strip - best) == 1 else self.params.trust.plain.cell,
                )
                for strip, chance in enumerate(chances)
            ]
        costs: list[float] = seen.cache["glazier"]
        return costs

    def misfit(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> float:
        board: Palace = state.boards[player]
        key, strips = ("misfit", board.pieces, board.windows), state.setup.board_layouts[player]
        known: tuple[object, float] | None = seen.cache.get(key)
        if known is None or known[0] != strips:  # they are far quicker to compare than to hash
            known = seen.cache[key] = strips, sum([self._strip(state, player, strip, seen) for strip in range(STRIPS)])
        return known[1] + self._glazier(seen)[board.glazier]

    def shortfall(self, state: State, player: int, seen: BoardEvidence) -> float:
        board: Palace = state.boards[player]
        cost: float | None = seen.cache.get(key := (board.pieces, board.windows))
        if cost is None:
            cost = 0.0
            for strip, (row, window) in enumerate(zip(seen.rows["strips"], seen.rows["windows"], strict=True)):
                cost += window.at_least(board.windows[strip])
                if len(window.seen) <= len(board.windows[strip]):
                    cost += min(row.at_least(_pieces(board, strip)), 2 * self.params.trust.tinted.cell)
            seen.cache[key] = cost
        return cost

    def mismatches(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> Mismatches:
        board: Palace = state.boards[player]
        found: Mismatches = {}
        for strip, window in enumerate(board.windows):
            pieces = _pieces(board, strip)
            found |= row_mismatch(Area.ROW, player, "strips", strip, seen.rows["strips"][strip], pieces, pieces)
            found |= row_mismatch(Area.ROW, player, "windows", strip, seen.rows["windows"][strip], window, window)
        return found

    def gains(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> dict[int, Tiles]:
        board: Palace = state.boards[player]
        gains = {}
        for strip, (row, window) in enumerate(zip(seen.rows["strips"], seen.rows["windows"], strict=True)):
            new = without(row.seen, board.pieces[strip])
            shows = new or without(window.seen, board.windows[strip]) or not row.hidden
            if shows and self._strip(state, player, strip, seen) > self.params.plain.slight / 2:
                gains[strip] = new
        return gains

    def holds_the_same(self, before: State, after: State, player: int) -> bool:
        was, now = before.boards[player], after.boards[player]
        return bool(was.pieces == now.pieces and was.windows == now.windows)

    def put(self, state: State, player: int, to: int, tiles: Tiles, seen: BoardEvidence) -> State:
        board: Palace = state.boards[player]
        if to == FLOOR:
            return state
        pieces, shown = list(board.pieces[to]), {cell.column: cell.best for cell in seen.rows["strips"][to].cells}
        for tile in tiles:
            if free := [space for space in range(SPACES) if not pieces[space]]:
                pieces[next((space for space in free if shown.get(space) == tile), free[0])] = tile
        glazier = min(range(STRIPS), key=lambda strip: (self._glazier(seen)[strip], strip != to))
        board = board._replace(pieces=replaced(board.pieces, to, tuple(pieces)), glazier=glazier)
        return state._replace(boards=replaced(state.boards, player, board))

    def room(self, state: State, player: int, to: int, colour: Colour) -> tuple[Cell, ...]:
        board: Palace = state.boards[player]
        strips = state.setup.board_layouts[player]
        spaces = [] if to == FLOOR else board.free(strips, to, colour) + board.free(strips, to, JOKER)
        return tuple(("strips", to, space) for space in spaces)

    def unfinished(self, state: State, move: Move, seen: BoardEvidence) -> Iterator[tuple[State, float]]:
        """A strip is full, and is somewhere on the way to being cleared and turned."""
        if self.game.clears(move):
            player, strip, after = move.player, move.to, self.game.apply(state, move)
            before, board = state.boards[player], after.boards[player]
            full = tuple(piece or move.colour for piece in before.pieces[strip])
            cost = sum(self._strip(after, player, other, seen) for other in range(STRIPS) if other != strip)
            cost += seen.rows["strips"][strip].between((), full)
            cost += seen.rows["windows"][strip].between(before.windows[strip], board.windows[strip])
            yield after, cost + min(self._glazier(seen)[strip], self._glazier(seen)[before.glazier])

    def botched(self, state: State, move: Move, seen: BoardEvidence) -> Iterator[BoardFault]:
        """The kept piece went to another window."""
        if not (keep := choices(move).keep):
            return
        before: Palace = state.boards[move.player]
        board: Palace = self.game.apply(state, move).boards[move.player]
        for window, row in enumerate(seen.rows["windows"]):
            if window != move.to and keep in without(row.seen, before.windows[window]):
                windows = replaced(before.windows, window, (*before.windows[window], keep))
                fault = Violation(Code.WRONG_WALL_CELL, move.player, "", move.to, window, colour=keep)
                wrong, right = (("windows", w, len(before.windows[w])) for w in (window, move.to))
                yield BoardFault(
                    fault._replace(allowed=(move.to,)), (wrong,), (right,), board._replace(windows=windows)
                )

    # The set-up

    def round_seen(self, extras: Mapping[str, Zone]) -> int | None:
        return seen_setup.round_shown(extras.get("round"))

    def learn(self, state: State, observation: Observation, extras: Mapping[str, Zone], idle: bool) -> Setup:
        return seen_setup.setup_shown(self.game, state, observation, extras.get("round"), idle)

    def needed(self, turn: Turn) -> Unknown | None:
        unknowns = self.game.unknowns(turn.before) if turn.move and self.game.clears(turn.move) else ()
        return next((part for part in unknowns if part.player is None), None)

    def further_choice(self, moves: Sequence[Move]) -> tuple[Ask, list[Tiles]] | None:
        kept = [choices(move).keep or "" for move in moves]
        return (Ask("keep"), [(colour,) for colour in kept]) if all(kept) else None
