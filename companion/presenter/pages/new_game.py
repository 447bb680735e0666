"""The game, its players and their names: for the next game, or for the one being played."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

from companion.history import Aids, History, Keeping
from companion.journal.shelf import Summary
from companion.loop.commands import Do
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.boards.table import table
from companion.presenter.context import Context
from companion.presenter.pages.names import NamePage
from companion.presenter.pages.opponents import give_seat, level_button, named
from companion.presenter.pages.options import OptionsPage
from companion.presenter.stored import game_title
from companion.rules import GAMES, PLAYERS, Game
from ui.model import Button, Row, Rows, View

Way: TypeAlias = Literal["camera", "by-hand", "pad", "no-box"]
OtherWay: TypeAlias = Callable[[Context], Button | None]  # gives a button that leads to another page


def _seeing(c: Context) -> bool:
    return c.status.camera is not Camera.NONE or c.status.reading is not None


def _last_played(c: Context) -> Summary | None:
    return next((past.summary for past in c.status.shelf.games if past.summary.game in GAMES), None)


def next_game(c: Context) -> Game:
    """The game that was chosen, or else the one on the table, or the one played last."""
    known = c.status.reading or _last_played(c)
    return GAMES[c.session.draft.game or (known.game if known else next(iter(GAMES)))]


def leaving(c: Context) -> str:
    return c.w("This leaves the present game") if c.status.history and not c.history.over else ""


def game_keys(c: Context, games: Iterable[str], chosen: str | None, *give: Callable[[str], object]) -> list[Button]:
    return [
        c.button(
            f"game-{game}", game_title(c.w, game), *(partial(action, game) for action in give), chosen=game == chosen
        )
        for game in games
    ]


def choose_game(games: Iterable[str], chosen: str, give: Callable[[str], object], c: Context) -> View:
    return c.choice("which-game", c.w("Which game?"), "", game_keys(c, games, chosen, give, lambda _: c.back()))


def _plan_name(c: Context, place: int, name: str) -> None:
    names = [*c.session.draft.names, *[""] * PLAYERS[-1]][: PLAYERS[-1]]
    c.session.draft.names = (*names[:place], name, *names[place + 1 :])


def _plan_level(place: int, c: Context, level: int) -> None:
    aids = Aids(c.session.draft.levels)
    c.session.draft.levels = tuple(level if other == place else aids.level(other) for other in range(PLAYERS[-1]))


def name_place(c: Context, place: int, name: str) -> None:
    """By place, since the first move renumbers the players, perhaps while a name is being typed."""
    if c.status.history:
        c.submit(Do(Match.name_player, place, name))
    else:
        _plan_name(c, place, name)
        c.submit(Do(Match.rename, c.session.draft.names))


@dataclass
class NewGamePage:
    afresh: bool = False  # the present game is left when the new one is started, and not before
    leaves: float | None = None  # when that game started
    way: Way | None = None  # if it has been chosen already
    other: OtherWay | None = None

    @staticmethod
    def remember(c: Context) -> None:
        """The present game's players and options are offered for the next."""
        draft, history = c.session.draft, c.status.history
        if history:
            people = (name * (not history.aids.level(at)) for at, name in enumerate(history.given_names))
            draft.names, draft.levels = tuple(name for _, name in sorted(zip(history.places, people, strict=True))), ()
            draft.options[history.game.name] = dict(history.setup.options)
            if c.by_hand:
                draft.game, draft.players = history.game.name, history.players

    @staticmethod
    def start_afresh(c: Context, way: Way | None = None, other: OtherWay | None = None) -> None:
        NewGamePage.remember(c)
        history = c.status.history
        c.open(NewGamePage(bool(history), history.started.time if history else None, way, other))

    def __call__(self, c: Context) -> View:
        draft, history = c.session.draft, c.status.history
        if self.afresh and history and history.started.time != self.leaves:  # the deal came first: this is that game
            self.afresh = False
            if seats := history.started.seats:  # else somebody else has started it, with these names or their own
                c.submit(Do(Match.rename, tuple((*draft.names, *[""] * history.players)[seat] for seat in seats)))
                c.submit(Do(Match.set_options, draft.options.get(history.game.name, {})))
        return self.show(c, c.back_button(), self.other(c) if self.other else None)

    def _present(self, c: Context) -> History | None:
        return None if self.afresh else c.status.history

    def _rename(self, seat: int, c: Context, name: str) -> None:
        (_plan_name if self.afresh else name_place)(c, seat, name)

    def _set_options(self, game: Game, c: Context, options: dict[str, object]) -> None:
        c.session.draft.options[game.name] = options
        history = self._present(c)
        if not self.afresh and (history is None or history.game is game):
            c.submit(Do(Match.set_options, options))

    def _start(self, c: Context, players: int, way: Way) -> None:
        draft, game, by_hand = c.session.draft, next_game(c), way != "camera"
        chosen = game.name if by_hand else draft.game
        levels = () if way == "pad" else draft.levels[:players]
        names = named(replace(c.w, on_screen=False), draft.names[:players] if by_hand else draft.names, levels)
        options, keeping = draft.options.get(game.name, {}), Keeping.PAD if way == "pad" else Keeping.MOVES
        table = chosen, players if by_hand else None, names, options
        c.submit(Do(Match.new_game, *table, keeping=keeping, aids=Aids(levels), box=way != "no-box"))
        if c.status.paused:
            c.submit(Do(Match.pause, False))
        c.submit(Do(Match.watch, not by_hand or not _seeing(c)))
        c.session.home.clear()
        c.home()

    def _choices(self, c: Context, players: int, seeing: bool) -> list[Row]:
        w, draft, reading = c.w, c.session.draft, c.status.reading
        chosen = None if seeing and draft.game is None and reading is None else next_game(c).name
        games = game_keys(c, GAMES, chosen, partial(setattr, draft, "game"))
        if seeing and (draft.game or reading is None):
            free = partial(setattr, draft, "game", None)
            games.append(c.button("game-any", w("Any"), free, chosen=not chosen))
        counts = tuple(
            c.button(
                f"players-{count}", w.number(count), partial(setattr, draft, "players", count), chosen=count == players
            )
            for count in PLAYERS
        )
        return [Row(w("Game"), buttons=tuple(games)), Row(w("Players"), buttons=counts)]

    def show(self, c: Context, leave: Button, other: Button | None = None) -> View:
        draft, history, reading = c.session.draft, self._present(c), c.status.reading
        seeing = _seeing(c) if self.way is None else self.way == "camera"
        last = _last_played(c)
        seen = len(reading.boards) if reading else len(last.players) if last else 0
        seen = min(max(seen, PLAYERS[0]), PLAYERS[-1])
        game, players = (history.game, history.players) if history else (next_game(c), draft.players or seen)
        w = c.w if history else replace(c.w, game=game.name, names=draft.names)
        rows = [Row(w(w.terms.title))] if history else self._choices(c, players, seeing)
        for player in range(players):
            seat = history.places[player] if history else player
            page = NamePage(w.names[player] if player < len(w.names) else "", partial(self._rename, seat), w.names)
            detail = w("Touch to change the name")
            rename, keys = c.target(f"name-{player}", partial(c.open, page)), tuple[Button, ...]()
            if c.status.computer and self.way != "pad" and not (history and (history.over or not history.by_moves)):
                aids, give = (history.aids, give_seat) if history else (Aids(draft.levels), _plan_level)
                keys = (level_button(c, player, w.name(player), aids.level(player), partial(give, seat)),)
            rows.append(Row(w.name(player), detail, seat=player, buttons=keys, id=rename))
        given = dict(history.setup.options) if history else draft.options.get(game.name, {})
        options = OptionsPage(game, dict(given), partial(self._set_options, game))
        can_change = game.options and not (history and history.over)
        actions = [leave, c.button("options", w("Options"), partial(c.open, options), enabled=can_change)]
        body = Rows(tuple(rows), table=table(w, c.status, next_game=history is None))
        if history:
            return c.view("players", w("Players"), body, *actions)
        actions += [other] if other else []
        if self.way is None:
            actions.append(c.button("pad", w("Score pad"), partial(self._start, c, players, "pad")))
        if self.way is None and seeing:
            actions.append(c.button("by-hand", w("By hand"), partial(self._start, c, players, "by-hand")))
        way = self.way or ("camera" if seeing else "by-hand")
        actions.append(c.button("start", w("Start"), partial(self._start, c, players, way), tone="primary"))
        c.first = "start"
        return c.view("new-game", w("New game"), body, *actions, subtitle=leaving(c) if self.afresh else "")
