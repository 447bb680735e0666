"""Sintra's palaces: translucent pieces on strips that flip and leave, and a glazier."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.rules import FLOOR, JOKER, Cell, Code, Colour, Move, Setup, State, Tiles, Unknown, Violation
from companion.rules.draft import replaced
from companion.rules.palace import BARE, SPACES, STRIPS, Palace
from companion.rules.strips import COLOURS, FACES
from companion.tracker.evidence import Row, Trust, without
from companion.tracker.habits import Fault, Habits, Lag, Oddities, oddity
from companion.tracker.view import BoardView, View
from vision.reading import Zone

TRUST = {
    "strips": Trust(5.0, 5.0),
    "windows": Trust(5.0, 5.0, faint=("clear",)),
    "faces": Trust(3.0, 3.0),
    "glazier": Trust(6.0, 6.0),
}
ONE_ASIDE = 4.5  # the glazier is tall, and may seem to stand over the next strip
WRONG_FACE = 3.0  # a strip that should have been turned or removed has not been, or the reverse
ON_WRONG_SPACE = 2.5  # a piece on a joker that the move has on a coloured space, or the reverse
PLAIN_FACE = 1.0  # each space of a face must be this sure for the face to be learnt
SURE_ROUND = 0.8


def _pieces(board: Palace, strip: int) -> Tiles:
    return tuple(filter(None, board.pieces[strip]))


class SintraHabits(Habits):
    trust = TRUST
    faint = ("clear",)
    shows_breakage = False
    unseen_options = ("side",)

    def _face_cost(self, state: State, player: int, strip: int, view: BoardView) -> float:
        """A face is evidence only of how often its strip has been filled, and none while pieces tint it."""
        faces, glazed = view.grids["faces"], len(state.boards[player].windows[strip])
        front = state.setup.strips[player][strip].front
        gone = faces.cost(strip, BARE)
        if glazed >= 2:
            return min(WRONG_FACE, gone)
        if not gone and any(faces.cost(strip, face) for face in FACES[:1]):
            return WRONG_FACE
        if not front or view.rows["strips"][strip].seen:
            return 0.0
        differs = faces.cost(strip, front)
        return max(0.0, WRONG_FACE - differs) if glazed else min(WRONG_FACE, differs)

    def _jokers(self, state: State, player: int, strip: int, view: BoardView) -> tuple[Row, Tiles] | None:
        """What the camera saw on a strip's jokers, and what the state has there."""
        board: Palace = state.boards[player]
        spaces = tuple(i for i, space in enumerate(board.face(state.setup.strips[player], strip)) if space == JOKER)
        if len(spaces) in (0, SPACES):
            return None
        if (strip, spaces) not in view.known:
            view.known[strip, spaces] = view.rows["strips"][strip].part(spaces)
        return view.known[strip, spaces], tuple(filter(None, (board.pieces[strip][i] for i in spaces)))

    def _strip(self, state: State, player: int, strip: int, view: BoardView) -> float:
        board: Palace = state.boards[player]
        key = strip, board.pieces[strip], board.windows[strip], state.setup.strips[player][strip]
        cost: float | None = view.known.get(key)
        if cost is None:
            cost = view.rows["strips"][strip].cost(_pieces(board, strip))
            if any(board.pieces[strip]) and (jokers := self._jokers(state, player, strip, view)):
                cost = max(cost, min(ON_WRONG_SPACE + 1, jokers[0].cost(jokers[1])))
            cost += view.rows["windows"][strip].cost(board.windows[strip])
            cost = view.known[key] = cost + self._face_cost(state, player, strip, view)
        return cost

    def _glazier(self, view: BoardView) -> list[float]:
        """The cost of the glazier's standing over each strip."""
        if "glazier" not in view.known:
            chances = view.grids["glazier"].p[:, 0, 0].tolist()
            lifted = max(0.0, 1 - sum(chances)) / STRIPS
            best = chances.index(max(chances))
            view.known["glazier"] = [
                min(
                    math.log((chances[best] + lifted + 1e-6) / (chance + lifted + 1e-6)),
                    ONE_ASIDE if abs(strip - best) == 1 else TRUST["glazier"].cell,
                )
                for strip, chance in enumerate(chances)
            ]
        costs: list[float] = view.known["glazier"]
        return costs

    def misfit(self, state: State, player: int, view: BoardView, lag: Lag | None) -> float:
        strips = sum([self._strip(state, player, strip, view) for strip in range(STRIPS)])
        return strips + self._glazier(view)[int(state.boards[player].glazier)]

    def shortfall(self, state: State, player: int, view: BoardView) -> float:
        board: Palace = state.boards[player]
        cost: float | None = view.known.get(board[:2])
        if cost is None:
            cost = 0.0
            for strip, (row, window) in enumerate(zip(view.rows["strips"], view.rows["windows"], strict=True)):
                cost += window.at_least(board.windows[strip])
                if len(window.seen) <= len(board.windows[strip]):
                    cost += min(row.at_least(_pieces(board, strip)), 2 * TRUST["windows"].cell)
            view.known[board[:2]] = cost
        return cost

    def oddities(self, state: State, player: int, view: BoardView, lag: Lag | None) -> Oddities:
        board: Palace = state.boards[player]
        found: Oddities = {}
        for strip, window in enumerate(board.windows):
            pieces = _pieces(board, strip)
            found |= oddity(player, "strips", strip, view.rows["strips"][strip], pieces, pieces)
            found |= oddity(player, "windows", strip, view.rows["windows"][strip], window, window)
        return found

    def gains(self, state: State, player: int, view: BoardView, lag: Lag | None) -> dict[int, Tiles]:
        board: Palace = state.boards[player]
        return {
            strip: without(row.seen, board.pieces[strip])
            for strip, row in enumerate(view.rows["strips"])
            if self._strip(state, player, strip, view) > 0.5
        }

    def put(self, state: State, player: int, to: int, tiles: Tiles, view: BoardView) -> State:
        board: Palace = state.boards[player]
        if to == FLOOR:
            return state
        pieces, seen = list(board.pieces[to]), {spot.column: spot.best for spot in view.rows["strips"][to].spots}
        for tile in tiles:
            if free := [space for space in range(SPACES) if not pieces[space]]:
                pieces[next((space for space in free if seen.get(space) == tile), free[0])] = tile
        glazier = min(range(STRIPS), key=lambda strip: (self._glazier(view)[strip], strip != to))
        board = board._replace(pieces=replaced(board.pieces, to, tuple(pieces)), glazier=glazier)
        return state._replace(boards=replaced(state.boards, player, board))

    def room(self, state: State, player: int, to: int, colour: Colour) -> tuple[Cell, ...]:
        board: Palace = state.boards[player]
        strips = state.setup.strips[player]
        spaces = [] if to == FLOOR else board.free(strips, to, colour) + board.free(strips, to, JOKER)
        return tuple(("strips", to, space) for space in spaces)

    def unfinished(self, state: State, move: Move, view: BoardView) -> Iterator[tuple[State, float]]:
        """A strip is full, and is somewhere on the way to being cleared and turned."""
        if move.keep:
            player, strip, after = move.player, move.to, self.game.apply(state, move)
            before, board = state.boards[player], after.boards[player]
            full = tuple(piece or move.colour for piece in before.pieces[strip])
            cost = sum(self._strip(after, player, other, view) for other in range(STRIPS) if other != strip)
            cost += view.rows["strips"][strip].between((), full)
            cost += view.rows["windows"][strip].between(before.windows[strip], board.windows[strip])
            yield after, cost + min(self._glazier(view)[strip], self._glazier(view)[before.glazier])

    def botched(self, state: State, move: Move, view: BoardView) -> Iterator[Fault]:
        """The kept piece went to another window."""
        if not move.keep:
            return
        before: Palace = state.boards[move.player]
        board: Palace = self.game.apply(state, move).boards[move.player]
        for window, row in enumerate(view.rows["windows"]):
            if window != move.to and move.keep in without(row.seen, before.windows[window]):
                windows = replaced(before.windows, window, (*before.windows[window], move.keep))
                fault = Violation(Code.WRONG_WALL_CELL, move.player, "", move.to, window, colour=move.keep)
                wrong, right = (("windows", w, len(before.windows[w])) for w in (window, move.to))
                yield Fault(fault._replace(allowed=(move.to,)), (wrong,), (right,), board._replace(windows=windows))

    # The set-up

    def _read_face(self, view: BoardView, strip: int) -> Tiles:
        """The face as read, if it is plain. A face from the box wins where the camera hardly minds."""
        faces = view.grids["faces"]
        seen = faces.seen[strip]
        if not all(seen):
            return ()
        if seen not in FACES and faces.cost(strip, printed := min(FACES, key=lambda f: faces.cost(strip, f))) < 2:
            return printed
        return seen if seen in FACES or min(faces.sureness(strip, i) for i in range(SPACES)) >= PLAIN_FACE else ()

    def learn(self, state: State, view: View, extras: Mapping[str, Zone], idle: bool) -> Setup:
        setup = state.setup
        for player, seen in enumerate(view.boards):
            board: Palace = state.boards[player]
            for strip in board.remaining() if seen else ():
                assert seen is not None
                known, glazed = setup.strips[player][strip], len(board.windows[strip])
                if known[glazed] == seen.grids["faces"].seen[strip] or not (face := self._read_face(seen, strip)):
                    continue
                bare = not seen.rows["strips"][strip].seen
                turned = len(seen.rows["windows"][strip].seen) == 1 and face != known.front
                if turned and (not known.back or (bare and not (glazed and any(board.pieces[strip])))):
                    side = 1
                elif not glazed and (not known.front or (idle and bare and not any(board.pieces[strip]))):
                    side = 0
                else:
                    continue
                setup = self.game.tell(setup, Unknown("face", player, strip, (), side), face)
        return replace(setup, round_colours=self._round_colours(state, extras.get("round")))

    def round_seen(self, extras: Mapping[str, Zone]) -> int | None:
        zone = extras.get("round")
        return next((i for i in range(zone.p.shape[1]) if zone.best(0, i) in COLOURS), None) if zone else None

    def _round_colours(self, state: State, zone: Zone | None) -> Tiles:
        """Only rounds still to come, and this one until it is known, are read.

        Any few pieces in a line may pass for what is left of the indicator, so only a nearly full one overrules.
        """
        colours = list(state.setup.round_colours)
        seen = {
            round_: zone.best(0, round_)
            for round_ in range(state.round, len(colours))
            if zone and zone.visible[0, round_] and zone.p[0, round_, : len(COLOURS)].max() >= SURE_ROUND
        }
        for round_, colour in seen.items():
            overrules = len(seen) >= len(COLOURS) and (round_ > state.round or not any(state.factories))
            if overrules or not (colours[round_] or (round_ and colour in colours[1:])):
                colours[round_] = colour
        if colours[1:].count("") == 1 and len(left := set(COLOURS) - set(colours[1:])) == 1:
            colours[colours.index("", 1)] = left.pop()
        return tuple(colours)
