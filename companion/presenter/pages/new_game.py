"""The game, its players and their names: for the next game, or for the one being played."""

from dataclasses import dataclass, replace
from functools import partial

from companion.history import History
from companion.loop.commands import NewGame, Pause, Rename, SetOptions, Watch
from companion.loop.status import Camera
from companion.presenter.context import Context
from companion.presenter.pages.names import NamePage
from companion.presenter.pages.options import OptionsPage
from companion.presenter.terms import TERMS
from companion.rules import GAMES, PLAYERS, Game
from ui.model import Button, Row, Rows, View


def _seeing(c: Context) -> bool:
    return c.status.camera is not Camera.NONE or c.status.reading is not None


def next_game(c: Context) -> Game:
    """The game that was chosen, or else the one on the table."""
    reading = c.status.reading
    return GAMES[c.session.draft.game or (reading.game if reading else next(iter(GAMES)))]


@dataclass
class NewGamePage:
    afresh: bool = False  # the present game is left when the new one is started, and not before
    leaves: float | None = None  # when that game started

    @staticmethod
    def start_afresh(c: Context) -> None:
        draft, history = c.session.draft, c.status.history
        if history:
            seats = history.started.seats or range(history.players)
            draft.names = tuple(name for _, name in sorted(zip(seats, history.given_names, strict=True)))
            draft.options[history.game.name] = dict(history.setup.options)
            if c.by_hand:
                draft.game, draft.players = history.game.name, history.players
        c.open(NewGamePage(True, history.started.time) if history else NewGamePage())

    def __call__(self, c: Context) -> View:
        draft, history = c.session.draft, c.status.history
        if self.afresh and history and history.started.time != self.leaves:  # the deal came first: this is that game
            self.afresh = False
            c.submit(Rename(tuple((*draft.names, *[""] * history.players)[seat] for seat in history.started.seats)))
            c.submit(SetOptions(draft.options.get(history.game.name, {})))
        return self.show(c, c.back_button())

    def _present(self, c: Context) -> History | None:
        return None if self.afresh else c.status.history

    def _rename(self, seat: int, c: Context, name: str) -> None:
        """By seat, since the first move renumbers the players, perhaps while a name is being typed."""
        draft, history = c.session.draft, self._present(c)
        names = list(history.given_names if history else (*draft.names, *[""] * PLAYERS[-1])[: PLAYERS[-1]])
        seats = history.started.seats if history else ()
        if (player := seats.index(seat) if seat in seats else seat) < len(names):
            names[player] = name
        if history is None:
            draft.names = tuple(names)
        if not self.afresh:
            c.submit(Rename(tuple(names)))

    def _set_options(self, game: Game, c: Context, options: dict[str, object]) -> None:
        c.session.draft.options[game.name] = options
        history = self._present(c)
        if not self.afresh and (history is None or history.game is game):
            c.submit(SetOptions(options))

    def _start(self, c: Context, players: int, by_hand: bool) -> None:
        draft, game = c.session.draft, next_game(c)
        chosen = game.name if by_hand else draft.game
        names = draft.names[:players] if by_hand else draft.names
        c.submit(NewGame(chosen, players if by_hand else None, names, draft.options.get(game.name, {})))
        if c.status.paused:
            c.submit(Pause(False))
        c.submit(Watch(not by_hand or not _seeing(c)))
        c.session.home.clear()
        c.home()

    def _game_row(self, c: Context, players: int, seeing: bool) -> Row:
        w, draft, reading, game = c.w, c.session.draft, c.status.reading, next_game(c)
        cycle: list[str | None] = [*GAMES, None] if seeing else [*GAMES]
        following = cycle[(cycle.index(draft.game if seeing else game.name) + 1) % len(cycle)]
        automatic = seeing and draft.game is None
        label = w("Any game") if automatic and reading is None else w(TERMS[game.name].title)
        detail = "" if not automatic else w("Seen on the table") if reading else w("The camera will tell")
        more = PLAYERS[(PLAYERS.index(players) + 1) % len(PLAYERS)]
        change = c.button("game", w("Change game"), lambda: setattr(draft, "game", following))
        count = c.button("players", w("{count} players", count=players), lambda: setattr(draft, "players", more))
        return Row(label, detail, buttons=(change, count))

    def show(self, c: Context, leave: Button) -> View:
        draft, history, reading = c.session.draft, self._present(c), c.status.reading
        seeing = _seeing(c)
        seen = min(max(len(reading.boards) if reading else 0, PLAYERS[0]), PLAYERS[-1])
        game, players = (history.game, history.players) if history else (next_game(c), draft.players or seen)
        w = c.w if history else replace(c.w, game=game.name, names=draft.names)
        rows = [Row(w(w.terms.title)) if history else self._game_row(c, players, seeing)]
        for player in range(players):
            seat = history.started.seats[player] if history and history.started.seats else player
            page = NamePage(w.names[player] if player < len(w.names) else "", partial(self._rename, seat), w.names)
            detail = (
                w("Board {number} in the camera's picture", number=seat + 1)
                if reading
                else w("Touch to change the name")
            )
            rows.append(Row(w.name(player), detail, seat=player, id=c.target(f"name-{player}", partial(c.open, page))))
        given = dict(history.setup.options) if history else draft.options.get(game.name, {})
        options = OptionsPage(game, dict(given), partial(self._set_options, game))
        can_change = game.options and not (history and history.over)
        actions = [leave, c.button("options", w("Options"), partial(c.open, options), enabled=can_change)]
        if history:
            return c.view("players", w("Players"), Rows(tuple(rows)), *actions)
        if seeing:
            actions.append(c.button("by-hand", w("By hand"), partial(self._start, c, players, True)))
        actions.append(c.button("start", w("Start"), partial(self._start, c, players, not seeing), tone="primary"))
        c.first = "start"
        leaving = self.afresh and c.status.history is not None and not c.history.over
        subtitle = w("This leaves the present game") if leaving else ""
        return c.view("new-game", w("New game"), Rows(tuple(rows)), *actions, subtitle=subtitle)
