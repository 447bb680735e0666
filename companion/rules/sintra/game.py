"""Azul: Stained Glass of Sintra (2018)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, cast

from companion.rules.draft import replaced
from companion.rules.game import Game
from companion.rules.kernel import stopped_at_zero as at_least_zero
from companion.rules.sintra import kernel
from companion.rules.sintra.kernel import ROUNDS, SPACES, STRIPS
from companion.rules.sintra.moves import (
    GLAZIER,
    ROUND_COLOUR,
    TRACK,
    TRACK_END,
    WINDOW,
    WINDOW_TO_RIGHT,
    Choices,
    Glazed,
    choices,
    choosing,
    round_colour,
)
from companion.rules.sintra.palace import BARE, Palace
from companion.rules.sintra.strips import COLOURS, FACES, JOKER, SETS, Strip, laid_out, likely_backs
from companion.rules.state import (
    FLOOR,
    MARKER,
    PAWN,
    UNSAID,
    Cell,
    Cells,
    Colour,
    Edition,
    Jotting,
    Move,
    Option,
    OptionValue,
    Own,
    Phase,
    Position,
    Setup,
    Shape,
    State,
    Tiles,
    Unknown,
)
from companion.rules.verdicts import Code, Reason, Reasons, SetupError, Violation, stopped_at_zero, total

SUPPLY = dict.fromkeys(COLOURS, 20)
ZONES = {
    "strips": Shape(STRIPS, SPACES, False),
    "faces": Shape(STRIPS, SPACES, True, pieces=False),
    "windows": Shape(STRIPS, 2, False),
    "glazier": Shape(STRIPS, 1, True, pieces=False),
}
OPTIONS = (
    Option("side", "A", ("A", "B")),
    Option("below_zero", False, (False, True)),
    Option("track", (0, 1, 2, 4, 5, 8, 10, 12, 15, 18), lengths=(2, 20), rising=True),
    Option("window_values", (4, 3, 3, 2, 2, 1, 1, 2), lengths=(STRIPS, STRIPS)),
)


@lru_cache(maxsize=4096)
def lay(face: Tiles, pieces: Tiles, colour: Colour, count: int, jokers: int | None) -> tuple[Tiles, int]:
    """A strip with as many pieces as fit, and how many of them went on jokers."""
    matching = [i for i, space in enumerate(face) if space == colour and not pieces[i]]
    wild = [i for i, space in enumerate(face) if space == JOKER and not pieces[i]]
    on_matching, on_jokers = kernel.laid(count, len(matching), len(wild), jokers or 0)
    used = matching[:on_matching] + wild[:on_jokers]
    return tuple([colour if i in used else piece for i, piece in enumerate(pieces)]), on_jokers


@lru_cache(maxsize=4096)
def ways(face: Tiles, pieces: Tiles, colour: Colour, count: int) -> tuple[Own, ...]:
    """Each choice of kept piece and jokers for a take on this strip; none if no piece fits."""
    found: dict[Tiles, int | None] = {}
    for wanted in (None, *range(1, face.count(JOKER) + 1)) if colour in face else (None,):
        after, used = lay(face, pieces, colour, count, wanted)
        if after != pieces:
            found.setdefault(after, None if wanted is None else used)
    return tuple(
        () if keep is None and jokers is None else (keep, jokers)
        for after, jokers in found.items()
        for keep in (dict.fromkeys(after) if all(after) else (None,))
    )


class Sintra(Game):
    name = "sintra"
    edition = Edition("Azul: Stained Glass of Sintra", 256226)
    colours = COLOURS
    further_choices = Choices._fields
    prints = (JOKER,)
    supply = SUPPLY
    zones = ZONES
    target_zone = "strips"
    wall_zone = "windows"
    codes = frozenset({*Code, GLAZIER}) - {Code.NOT_ON_OFFER, Code.LINE_FULL}
    options = OPTIONS
    rounds = ROUNDS
    factory_size = 4
    scores_in_turns = True

    # Setting up

    def setup(
        self,
        players: int,
        first_player: int = 0,
        options: Mapping[str, object] | None = None,
        table_layout: Sequence[Any] = (),
        board_layouts: Sequence[Sequence[Any]] = (),
    ) -> Setup:
        setup = super().setup(players, first_player, options)
        colours = tuple(table_layout) or ("",) * ROUNDS
        laid = tuple(tuple(Strip(tuple(front), tuple(back)) for front, back in own) for own in board_layouts)
        laid = laid or ((Strip(()),) * STRIPS,) * players
        if len(colours) != ROUNDS or not set(colours) <= {*COLOURS, ""}:
            raise SetupError(f"round_colours must be {ROUNDS} of {', '.join(COLOURS)}")
        if len(laid) != players or any(len(own) != STRIPS for own in laid):
            raise SetupError(f"strips must list {STRIPS} strips for each of the {players} players")
        for face in (face for own in laid for strip in own for face in strip):
            if len(face) not in (0, SPACES) or not set(face) <= {*COLOURS, JOKER}:
                raise SetupError(f"each face of a strip must be {SPACES} of {', '.join(COLOURS)} and {JOKER}")
        return replace(setup, table_layout=colours, board_layouts=laid)

    def shuffled_setup(self, players: int, rng: Random, options: Mapping[str, object] | None = None) -> Setup:
        colours = (rng.choice(COLOURS), *rng.sample(COLOURS, 5))
        return self.setup(players, 0, options, colours, [laid_out(own, rng) for own in rng.sample(SETS, players)])

    def setup_fields(self, setup: Setup) -> dict[str, object]:
        others = {key: value for key, value in setup.options.items() if key != "side"}
        return super().setup_fields(replace(setup, options=others)) | {
            "side": self.option(setup, "side"),
            "round_colours": [colour or None for colour in setup.table_layout],
            "strips": [
                [{"front": list(front), "back": list(back)} for front, back in own] for own in setup.board_layouts
            ],
        }

    def _full_bag(self, state: State) -> Tiles | None:
        return super()._full_bag(state) if all(state.setup.table_layout) else None

    def to_deal(self, state: State) -> int:
        unseen = state.setup.table_layout[state.round :].count("")
        return min(super().to_deal(state), max(0, self.stock(state).total() - unseen))

    def unknowns(self, state: State) -> list[Unknown]:
        if state.phase is Phase.OVER:
            return []
        found, colours = [], state.setup.table_layout
        if not colours[state.round]:
            left = [colour for colour in COLOURS if state.round == 0 or colour not in colours[1:]] or COLOURS
            found.append(round_colour(state.round, tuple((colour,) for colour in left)))
        for player, (board, strips) in enumerate(zip(state.boards, state.setup.board_layouts, strict=True)):
            for strip in board.remaining():
                if not strips[strip][flipped := len(board.windows[strip])]:
                    fronts = tuple(face for face in FACES if JOKER not in face)
                    found.append(
                        Unknown("face", player, strip, likely_backs(strips, strip) if flipped else fronts, flipped)
                    )
        return found

    def tell(self, setup: Setup, unknown: Unknown, answer: Tiles) -> Setup:
        if unknown.player is None:
            return replace(setup, table_layout=replaced(setup.table_layout, unknown.number, answer[0]))
        own = setup.board_layouts[unknown.player]
        strip = Strip(*replaced(own[unknown.number], unknown.side, tuple(answer)))
        return replace(
            setup, board_layouts=replaced(setup.board_layouts, unknown.player, replaced(own, unknown.number, strip))
        )

    def learn(self, state: State, boards: Sequence[Cells], extras: Cells | None = None) -> Setup:
        setup = state.setup
        for unknown in self.unknowns(state):
            if unknown.player is not None:
                face = tuple(boards[unknown.player].get(("faces", unknown.number, i), "") for i in range(SPACES))
                if set(face) <= {*COLOURS, JOKER}:
                    setup = self.tell(setup, unknown, face)
        for (_, _, round_), colour in (extras or {}).items():
            if colour in COLOURS and not setup.table_layout[round_]:
                setup = self.tell(setup, round_colour(round_), (colour,))
        return setup

    def _numbers(self, state: State, key: str) -> tuple[int, ...]:
        return cast(tuple[int, ...], self.option(state.setup, key))

    def stops_at_zero(self, setup: Setup) -> bool:
        return not self.option(setup, "below_zero")

    # Turns

    def _passes(self, state: State) -> list[Move]:
        """The glazier returns."""
        return [Move.passing(state.turn)] if state.boards[state.turn].can_return() else []

    def placements(self, state: State, player: int, source: int, colour: Colour) -> list[Move]:
        board: Palace = state.boards[player]
        strips, count, reach = state.setup.board_layouts[player], state.source(source).count(colour), board.in_reach()
        return [
            Move(player, source, colour, to, more)
            for to in reach
            for more in ways(board.face(strips, to), board.pieces[to], colour, count)
        ] or [Move(player, source, colour, to) for to in (reach if board.glazier in reach else [FLOOR, *reach])]

    def legal_count(self, state: State) -> int:
        board: Palace = state.boards[state.turn]
        strips, reach, count = state.setup.board_layouts[state.turn], board.in_reach(), len(self._passes(state))
        rooms = [(board.face(strips, to), board.pieces[to]) for to in reach]
        for colour in self.colours:
            places = sum([bool(ways(*room, colour, 1)) for room in rooms]) or len(reach) + (board.glazier not in reach)
            count += places * sum([colour in heap for heap in (*state.factories, state.centre)])
        return count * (state.phase is Phase.DRAFT)

    def clears(self, move: Move) -> bool:
        return bool(choices(move).keep)

    def in_usual_spaces(self, move: Move) -> Move:
        return choosing(move, choices(move).keep)

    def move_fields(self, move: Move) -> dict[str, object]:
        if not move.takes:
            return {"player": move.player + 1, "return_glazier": True}
        given = {key: value for key, value in choices(move)._asdict().items() if value is not None}
        return super().move_fields(move) | given

    def complete(self, state: State, move: Move) -> Move:
        board: Palace = state.boards[move.player]
        if not move.takes:
            return move
        if move.to in (FLOOR, board.glazier):  # two spellings of staying put, but only when nothing fits there
            stays = move._replace(to=board.glazier if board.glazier in board.remaining() else FLOOR)
            if stays in self.placements(state, move.player, move.source, move.colour) and not self._fits(state, stays):
                return stays
        if move.to not in board.remaining():
            return move
        spaces = board.face(state.setup.board_layouts[move.player], move.to), board.pieces[move.to]
        take = move.colour, self.taken(state, move)[0]
        keep, jokers = choices(move)
        jokers = None if jokers == lay(*spaces, *take, None)[1] else jokers
        after = lay(*spaces, *take, jokers)[0]
        return choosing(move, after[0] if keep is None and all(after) and len(set(after)) == 1 else keep, jokers)

    def _fits(self, state: State, move: Move) -> bool:
        """Whether any piece of the take has a space on the move's strip."""
        if move.to == FLOOR:
            return False
        board: Palace = state.boards[move.player]
        face = board.face(state.setup.board_layouts[move.player], move.to)
        return bool(ways(face, board.pieces[move.to], move.colour, state.source(move.source).count(move.colour)))

    def placement_refusal(self, state: State, move: Move) -> Violation | None:
        board: Palace = state.boards[move.player]
        player, source, colour, to = move.player, move.source, move.colour, move.to
        if not move.takes:
            return None if board.can_return() else Violation(GLAZIER, player, "at-start")
        if not FLOOR <= to < STRIPS:
            return Violation(Code.UNEXPLAINED, player, "no-such-line", to)
        legal, move = self.placements(state, player, source, colour), self.complete(state, move)
        if move in legal:
            return None
        fault = Violation(Code.MUST_PLACE, player, colour=colour, allowed=tuple(dict.fromkeys(m.to for m in legal)))
        if to == FLOOR:
            return fault
        fault = fault._replace(line=to)
        if to < board.glazier:
            return fault._replace(code=GLAZIER)
        if to not in board.remaining():
            return fault._replace(code=GLAZIER, kind="gone")
        if to not in fault.allowed:
            return fault._replace(code=Code.COLOUR_NOT_ALLOWED, kind="no-space")
        keep, jokers = choices(move)
        if any(other.to == to and choices(other).jokers == jokers for other in legal):
            return Violation(Code.UNEXPLAINED, player, "keep", to, colour=keep)
        return Violation(Code.UNEXPLAINED, player, "jokers", to, count=jokers)

    def _laid(self, state: State, move: Move, count: int) -> tuple[Tiles, int]:
        """The move's strip with the pieces on it, and how many of them break."""
        if move.to == FLOOR:
            return BARE, count
        board: Palace = state.boards[move.player]
        face, before = board.face(state.setup.board_layouts[move.player], move.to), board.pieces[move.to]
        strip = lay(face, before, move.colour, count, choices(move).jokers)[0]
        return strip, count - before.count("") + strip.count("")

    def overflow(self, state: State, move: Move) -> int:
        return self._laid(state, move, self.taken(state, move)[0])[1]

    def _place(self, state: State, move: Move, count: int, marker: bool) -> tuple[Palace, int]:
        board: Palace = state.boards[move.player]
        if not move.takes:
            return board._replace(glazier=min(kernel.leftmost(board.fewer_than(2)), board.glazier)), 0
        (pieces, windows, glazier, steps, lost), (strip, broken), points = board, self._laid(state, move, count), 0
        if broken or marker:
            steps, lost, points = self._broken(state, move.player, broken + marker)
        if move.to != FLOOR:
            glazier, pieces = move.to, replaced(pieces, move.to, BARE if all(strip) else strip)
        if all(strip):
            values = self._numbers(state, "window_values")
            points += strip.count(self._round_colour(state)) + sum([values[w] for w in board.scoring_windows(glazier)])
            windows = replaced(windows, glazier, (*windows[glazier], choices(move).keep or move.colour))
        return Palace(pieces, windows, glazier, steps, lost), points

    def move_reasons(self, state: State, move: Move) -> Reasons:
        count, marker = self.taken(state, move)
        strip, broken = self._laid(state, move, count)
        reasons = self._breakage(state, move.player, broken + marker) if broken or marker else ()
        return (
            reasons + self._glazing(state, self._place(state, move, count, marker)[0], strip) if all(strip) else reasons
        )

    def _round_colour(self, state: State) -> Colour:
        colour: Colour = state.setup.table_layout[min(state.round, ROUNDS - 1)]
        return colour

    def _broken(self, state: State, player: int, count: int) -> tuple[int, int, int]:
        """The player's place on the track after so many steps, all that they have lost there, and their points now."""
        board: Palace = state.boards[player]
        track, score = self._numbers(state, "track"), state.scores[player]
        laps, steps = kernel.broken(board.steps, count, len(track))
        after = score - laps * track[-1]
        return (
            steps,
            board.lost + score - after,
            (at_least_zero(after) if laps and self.stops_at_zero(state.setup) else after) - score,
        )

    def _breakage(self, state: State, player: int, count: int) -> Reasons:
        track = self._numbers(state, "track")
        reasons = (Reason(TRACK_END, -track[-1]),) * kernel.broken(state.boards[player].steps, count, len(track))[0]
        return (
            stopped_at_zero(state.scores[player], reasons) if reasons and self.stops_at_zero(state.setup) else reasons
        )

    def _glazing(self, state: State, board: Palace, strip: Tiles) -> Reasons:
        """The points for the window under the glazier, just glazed from these pieces."""
        window, values, colour = board.glazier, self._numbers(state, "window_values"), self._round_colour(state)
        cells = tuple(("strips", window, i) for i, piece in enumerate(strip) if piece == colour)
        matching = (Reason(ROUND_COLOUR, len(cells), cells, window, colour=colour, count=len(cells)),) * bool(cells)
        return matching + tuple(
            Reason(WINDOW if other == window else WINDOW_TO_RIGHT, values[other], board.window_cells(other), other)
            for other in board.scoring_windows(window)
        )

    # The score pad

    def jotting_fields(self, jotting: Jotting) -> dict[str, object]:
        if jotting.kind != "window":
            return super().jotting_fields(jotting)
        keep, matching = Glazed(*jotting.more)
        return {"player": jotting.player + 1, "window": jotting.number + 1, "keep": keep, "in_round_colour": matching}

    def jotted(self, state: State, jotting: Jotting) -> tuple[State, Reasons] | None:
        (player, kind, number, _), (keep, matching) = jotting, Glazed(*jotting.more)
        board: Palace = state.boards[player]
        reasons: Reasons = ()
        if kind == "window" and number in board.remaining() and keep in COLOURS and 0 <= matching <= SPACES:
            windows = replaced(board.windows, number, (*board.windows[number], keep))
            board = board._replace(windows=windows, glazier=number)
            reasons = (Reason(ROUND_COLOUR, matching, line=number, count=matching),) * bool(matching)
            reasons += self._glazing(state, board, ())
        elif kind == "broken" and 0 < number <= sum(SUPPLY.values()):
            (steps, lost, _), reasons = self._broken(state, player, number), self._breakage(state, player, number)
            board = board._replace(steps=steps, lost=lost)
        elif kind == "leftovers" and 0 <= number <= (SPACES - 1) * len(board.remaining()):
            spaces = [(strip, space) for space in range(SPACES) for strip in board.remaining()][:number]
            pieces = (tuple(UNSAID * ((s, i) in spaces) for i in range(SPACES)) for s in range(STRIPS))
            board = board._replace(pieces=tuple(pieces))
        else:
            return None
        scores = replaced(state.scores, player, state.scores[player] + total(reasons))
        return state._replace(boards=replaced(state.boards, player, board), scores=scores), reasons

    # Boards as cells

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        return {("strips", *cell[1:]): space for cell, space in self.cells(state, player).items() if cell[0] == "faces"}

    def cells(self, state: State, player: int) -> Cells:
        board: Palace = state.boards[player]
        strips = state.setup.board_layouts[player]
        faces = [strips[s][len(window)] if len(window) < 2 else () for s, window in enumerate(board.windows)]
        return {
            (zone, row, column): tile
            for zone, rows in (("strips", board.pieces), ("faces", faces), ("windows", board.windows))
            for row, tiles in enumerate(rows)
            for column, tile in enumerate(tiles)
            if tile
        } | {("glazier", board.glazier, 0): PAWN}

    def held(self, state: State) -> Counter[Colour]:
        pieces = [piece for board in state.boards for row in (*board.pieces, *board.windows) for piece in row if piece]
        return Counter([*pieces, *self.extras(state).values()])

    def extras(self, state: State) -> Cells:
        colours = enumerate(state.setup.table_layout)
        return {("round", 0, round_): colour for round_, colour in colours if colour and round_ >= state.round}

    def gauges(self, state: State, player: int) -> Mapping[str, int]:
        board: Palace = state.boards[player]
        return {"steps": board.steps, "track": self._numbers(state, "track")[board.steps], "lost": board.lost}

    def _board(self, cells: Cells, before: Palace | None) -> Palace:
        before, every = before or Palace(), range(STRIPS)
        tiles = {cell: tile for cell, tile in cells.items() if tile != MARKER}
        return before._replace(
            pieces=tuple(tuple(tiles.get(("strips", s, i), "") for i in range(SPACES)) for s in every),
            windows=tuple(tuple(filter(None, (tiles.get(("windows", s, i)) for i in (0, 1)))) for s in every),
            glazier=next((s for s in every if ("glazier", s, 0) in cells), before.glazier),
        )

    def join(
        self,
        setup: Setup,
        position: Position,
        scores: Sequence[int],
        round: int | None = None,
        turn: int = 0,
        marker: int | None = None,
        gauges: Sequence[Mapping[str, int]] = (),
    ) -> State:
        state = super().join(setup, position, scores, round, turn, marker)
        boards, last = list(state.boards), len(self._numbers(state, "track")) - 2
        for player, own in enumerate(gauges):
            boards[player] = boards[player]._replace(steps=min(own.get("steps", 0), last), lost=own.get("lost", 0))
        return state._replace(boards=tuple(boards))

    def problems(self, cells: Cells, options: Mapping[str, OptionValue] | None = None) -> tuple[Violation, ...]:
        return tuple(
            Violation(Code.COLOUR_NOT_ALLOWED, None, "no-space", cell[1], colour=piece, cells=(cell,))
            for cell, piece in sorted(cells.items())
            if cell[0] == "strips" and cells.get(("faces", *cell[1:]), JOKER) not in (piece, JOKER)
        )

    # Scoring

    def _bonuses(self, state: State, player: int) -> Reasons:
        board: Palace = state.boards[player]
        owed = self._numbers(state, "track")[board.steps]
        side = board.ornaments() if self.option(state.setup, "side") == "A" else board.full_windows()
        return board.leftovers() + ((Reason(TRACK, -owed, count=board.steps),) if owed else ()) + side

    def tie_break(self, state: State, player: int) -> int:
        gauges = self.gauges(state, player)
        return -gauges["lost"] - gauges["track"]
