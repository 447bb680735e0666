"""One board on the score pad, at the end of a round."""

from dataclasses import dataclass, field, replace
from functools import partial

from companion.history import Counted, History, Placed
from companion.history.steps import with_board
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.context import Action, Context
from companion.presenter.pages.play import round_title
from companion.presenter.words import capital
from companion.rules import State, Why, total
from companion.rules.pad import WallTile, cells_before_tiling, columns_of, possible_tiles
from ui.model import Button, Cell, Drawing, Group, Pad, Prompt, View

FLOOR_KEYS = 8
ROWS_ACROSS = 3  # keys, where a whole row of the wall is one key


@dataclass
class BoardEntry:
    """A tap for each tile that reached the wall; then the floor's count, which enters the board."""

    player: int
    corrects: int | None = None
    tiles: dict[int, WallTile] = field(default_factory=dict)  # by line
    floor_from: int = 0

    @staticmethod
    def correcting(history: History, index: int, player: int) -> "BoardEntry":
        entry = history.entries[index]
        reasons = history.game.round_reasons(entry.ended or entry.after, player, entry.tiling)
        tiles = (WallTile(r.line or 0, r.column or 0, r.colour or "") for r in reasons if r.why is Why.TILE)
        return BoardEntry(player, index, {tile.line: tile for tile in tiles})

    def __call__(self, c: Context) -> View | None:
        entries = c.history.entries[self.corrects or 0 :] if c.status.history else ()
        if not entries or not isinstance(step := entries[0].step, Counted) or step.player != self.player:
            return None
        return self.show(c, entries[0].before, (), c.back_button())

    def _step(self, c: Context, floor: int) -> Counted:
        game, tiles = c.history.game, self.tiles.values()
        cells = tuple(Placed(self.player, *placed) for placed in cells_before_tiling(game, tiles, floor).items())
        return Counted(0.0, self.player, cells, columns_of(game, self.player, tiles))

    def _tap(self, c: Context, line: int, ways: list[WallTile]) -> None:
        if self.tiles.get(line) in ways:
            del self.tiles[line]
        elif len(ways) == 1:
            self.tiles[line] = ways[0]
        else:
            c.open(partial(self._which_colour, ways))

    def _which_colour(self, ways: list[WallTile], c: Context) -> View:
        w = c.w
        choices = tuple(
            c.button(
                f"colour-{tile.colour}",
                capital(w.colour(tile.colour)),
                partial(self.tiles.__setitem__, tile.line, tile),
                c.back,
                drawing=boards.pieces([tile.colour]),
            )
            for tile in ways
        )
        body = Prompt(w("Which colour?"), capital(w.line(ways[0].line)), choices=choices)
        return c.view("pad-colour", w.name(self.player), body, c.back_button())

    def _wall(self, c: Context, state: State) -> tuple[Group, ...]:
        w, game, player = c.w, c.history.game, self.player
        cells, printed = game.cells(state, player), game.printed(state, player)
        size, rows = game.zones[game.wall_zone].rows, []
        for line in range(size):
            ways, picked = possible_tiles(game, state, player, line, list(self.tiles.values())), self.tiles.get(line)
            keys = []
            for column in range(size) if game.floor_costs else (None,):
                here = [tile for tile in ways if column in (None, tile.column)]
                new = picked if picked in here else None
                if column is None:
                    piece, under, label = None, here[0].colour if len(here) == 1 else None, w.number(line + 1)
                    spoken = capital(w.line(line))
                else:
                    cell = (game.wall_zone, line, column)
                    piece, under, label = cells.get(cell), printed.get(cell), ""
                    spoken = boards.cell_name(w, game, cell)
                piece = new.colour if new else piece
                key = c.button(
                    f"wall-{line}" if column is None else f"wall-{line}-{column}",
                    label,
                    partial(self._tap, c, line, here),
                    drawing=Drawing(1, 1, (Cell(0, 0, piece, under, mark="right" if new else None),)),
                    chosen=new,
                    enabled=here,
                )
                keys.append(replace(key, spoken=w.listed(filter(None, (spoken, w.colour(piece or under))))))
            rows.append(keys)
        if not game.floor_costs:
            rows = [[row[0] for row in rows[at : at + ROWS_ACROSS]] for at in range(0, size, ROWS_ACROSS)]
        return tuple(Group(f"row-{number}", tuple(keys)) for number, keys in enumerate(rows))

    def _floor(self, c: Context) -> tuple[Button, ...]:
        w, game = c.w, c.history.game
        counts = range(self.floor_from, self.floor_from + FLOOR_KEYS - (not game.floor_costs))

        def enter(count: int) -> Action:
            return lambda: c.submit(Do(Match.keep_score, self._step(c, count), self.corrects))

        keys = [c.button(f"floor-{count}", w.number(count), enter(count), c.back) for count in counts]
        if not game.floor_costs:  # a heap has no limit, and the keys come round again
            more = counts.stop if counts.stop + FLOOR_KEYS < game.zones["floor"].columns else 0
            keys.append(c.button("floor-more", w("More"), partial(setattr, self, "floor_from", more), repeats=True))
        return tuple(keys)

    def show(self, c: Context, state: State, players: tuple[Button, ...], *actions: Button | None) -> View:
        w, history, step = c.w, c.history, self._step(c, 0)
        points = total(history.game.round_reasons(with_board(history.game, state, step), self.player, step.tiling))
        text = w("Touch each {piece} that reached the {wall}.")
        ask = w("Then how many went to {floor}, with the marker?")
        note = w("On the {wall}: {points}", points=w.number(points, signed=True)) if points else ""
        if self.tiles and self.corrects is None:
            c.on_undo = self.tiles.popitem
            own = c.button("undo", w("Undo"), c.on_undo, detail=w("The last {piece}"))
            actions = tuple(own if action and action.id == "undo" else action for action in actions)
        c.key, c.first = (self.player, state.round), "row-0"
        body = Pad(self._wall(c, state), self._floor(c), players, text, ask, note)
        return c.view("pad", w.name(self.player), body, *actions, subtitle=round_title(w, history, state))
