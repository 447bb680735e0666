"""The score pad: only what scored is tapped, or only the final scores."""

from dataclasses import dataclass, field, replace
from functools import partial

from companion.history import Counted, History, Jotted, Placed, Totalled
from companion.history.steps import with_board
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.context import Action, Context
from companion.presenter.pages.number import NumberPage
from companion.presenter.pages.play import round_title
from companion.presenter.reasons import sheet_sentence
from companion.presenter.words import capital
from companion.rules import Jotting, State, Why, total
from companion.rules.pad import WallTile, cells_before_tiling, columns_of, possible_tiles
from companion.rules.sintra.palace import SPACES
from ui.model import Button, Cell, Drawing, Group, Pad, Prompt, View

FLOOR_KEYS = 8
BROKEN_KEYS = 6
ROWS_ACROSS = 3  # keys, where a whole row of the wall is one key
WINDOWS_ACROSS = 4


def _players(c: Context, shown: int, choose: "PadChoice") -> tuple[Button, ...]:
    w, history = c.w, c.history
    return tuple(
        c.button(
            f"pad-{player}",
            w.name(player),
            partial(setattr, choose, "player", player),
            detail=w("Done") if player in history.counted else w.number(score),
            tone="primary" if player == shown else "plain",
            enabled=player not in history.counted,
        )
        for player, score in enumerate(history.state.scores)
    )


@dataclass
class PadChoice:
    player: int | None = None


def pad(c: Context, *actions: Button) -> View:
    """The next player's entry: on a phone its owner's, if that is still wanted."""
    history = c.history
    choice: PadChoice = c.kept("pad-player", (c.status.moment.game, history.state.round), PadChoice)
    waiting = [player for player in range(history.players) if player not in history.counted]
    player = next(player for player in (choice.player, c.own_player, waiting[0]) if player in waiting)
    assert player is not None
    players = _players(c, player, choice)
    if history.game.scores_in_turns:
        return _turns(c, player, players, *actions)
    occasion = (c.status.moment.game, history.state.round, history.state.boards[player], history.setup)
    page: BoardEntry = c.kept(f"pad-{player}", occasion, lambda: BoardEntry(player))
    final = None if history.entries else c.button("totals", c.w("Final scores"), partial(final_scores, c))
    return page.show(c, history.state, players, final, *actions)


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
                    tone="chosen" if new else "plain",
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


def _turns(c: Context, player: int, players: tuple[Button, ...], *actions: Button) -> View:
    """A game that scores as it goes: a filled strip, or steps down the track."""
    w, history = c.w, c.history
    game, state = history.game, history.state
    cells, shape = game.cells(state, player), game.zones[game.wall_zone]
    windows = []
    for window in range(shape.rows):
        glass = [tile for frame in range(shape.columns) if (tile := cells.get((game.wall_zone, window, frame)))]
        ask = partial(c.open, WindowEntry(player, window))
        drawing, free = boards.row(glass, shape.columns), len(glass) < shape.columns
        key = c.button(f"window-{window}", w.number(window + 1), ask, drawing=drawing, enabled=free)
        windows.append(replace(key, spoken=capital(w.line(window))))
    grid = (Group(f"row-{at}", tuple(windows[at : at + WINDOWS_ACROSS])) for at in range(0, shape.rows, WINDOWS_ACROSS))
    keys = tuple(
        c.button(f"broken-{count}", w.number(count), partial(_jot, c, Jotting(player, "broken", count)))
        for count in range(1, BROKEN_KEYS + 1)
    )
    note = sheet_sentence(w, history, len(history.entries) - 1) if history.entries else ""
    steps = game.gauges(state, player)["steps"]
    ask_broken = w("Or how many steps down the track? Now on step {count}.", count=steps)
    body = Pad(tuple(grid), keys, players, w("Touch the strip that was filled."), ask_broken, note)
    end = c.button("finish", w("Finish"), partial(finish, c))
    if not history.entries:
        end = c.button("totals", w("Final scores"), partial(final_scores, c))
    c.key = player
    return c.view("pad", w.name(player), body, end, *actions, subtitle=w("Score pad"))


def _jot(c: Context, jotting: Jotting, index: int | None = None) -> None:
    c.submit(Do(Match.keep_score, Jotted(0.0, jotting), index))


@dataclass
class WindowEntry:
    player: int
    window: int
    corrects: int | None = None
    keep: str | None = None

    def __call__(self, c: Context) -> View | None:
        history = c.status.history
        if history is None or not history.game.scores_in_turns or self.player >= history.players:
            return None
        w, game, c.key = c.w, history.game, self.keep
        if self.keep is None:
            headline = w("Which piece is kept?")
            choices = [
                c.button(
                    f"keep-{colour}",
                    capital(w.colour(colour)),
                    partial(setattr, self, "keep", colour),
                    drawing=boards.pieces([colour]),
                )
                for colour in game.colours
            ]
        else:
            headline, choices = w("How many of its pieces had the round's colour?"), []
            for count in range(SPACES + 1):
                enter = partial(_jot, c, Jotting(self.player, "window", self.window, self.keep, count), self.corrects)
                choices.append(c.button(f"matching-{count}", w.number(count), enter, c.back))
        body, strip = Prompt(headline, choices=tuple(choices)), capital(w.line(self.window))
        return c.view("pad-window", w.name(self.player), body, c.back_button(), subtitle=strip)


def finish(c: Context, counts: tuple[int, ...] = ()) -> None:
    """End a game that scores as it goes, which needs each player's leftover pieces."""
    history, player = c.history, len(counts)
    if player < history.players:
        cells = history.game.cells(history.state, player)
        strips = sum(("windows", strip, 1) not in cells for strip in range(history.game.zones["windows"].rows))
        ask = c.w("How many pieces are left on the strips?")
        limits = range((SPACES - 1) * strips + 1)
        c.open(NumberPage(c.w.name(player), ask, limits, lambda c, count: finish(c, (*counts, count))))
        return
    for player, count in enumerate(counts):
        _jot(c, Jotting(player, "leftovers", count))
    c.submit(Do(Match.end_game))
    c.home()


def correct_jotting(c: Context, index: int, jotting: Jotting) -> None:
    if jotting.kind == "window":
        c.open(WindowEntry(jotting.player, jotting.number, index))
        return

    def give(c: Context, count: int) -> None:
        _jot(c, jotting._replace(number=count), index)
        c.back()

    limits = range(jotting.kind == "broken", 100)
    c.open(NumberPage(c.w("Correct an entry"), sheet_sentence(c.w, c.history, index), limits, give))


def final_scores(c: Context, scores: tuple[int, ...] = (), index: int | None = None) -> None:
    """Each player's in turn, and then who won a tie."""
    w, history = c.w, c.history
    if len(scores) < history.players:
        name, ask = w.name(len(scores)), w("Final score, with the bonuses")
        c.open(NumberPage(name, ask, range(-999, 1000), lambda c, score: final_scores(c, (*scores, score), index)))
        return
    in_play = {player: score for player, score in enumerate(scores) if player not in history.state.resigned}
    best = tuple(player for player, score in in_play.items() if score == max(in_play.values()))

    def enter(c: Context, winners: tuple[int, ...]) -> None:
        c.submit(Do(Match.keep_score, Totalled(0.0, scores, winners), index))
        c.home()

    def tie(c: Context) -> View:
        choices = [c.button(f"winner-{p}", c.w.name(p), partial(enter, c, (p,))) for p in best]
        shared = c.button("shared", c.w("They share the win"), partial(enter, c, best))
        body = Prompt(c.w("Who won the tie-break?"), choices=(*choices, shared))
        return c.view("pad-tie", c.w("Final scores"), body, c.back_button())

    if len(best) > 1:
        c.open(tie)
    else:
        enter(c, best)
