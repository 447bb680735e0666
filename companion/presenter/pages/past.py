"""Stored games: the list, and one game's result."""

from dataclasses import dataclass, field
from functools import partial

from companion.history import History
from companion.history.names import UNNAMED
from companion.journal.shelf import PastGame
from companion.loop.commands import Do
from companion.loop.past_games import DeleteGame, EraseGame, ResumeGame, SettleGame
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.boards.table import offer
from companion.presenter.context import Context, Pager
from companion.presenter.pages.analysis import review_page
from companion.presenter.pages.mending import game_names
from companion.presenter.pages.outcome import outcome_note
from companion.presenter.pages.play import still_cards
from companion.presenter.pages.results import results_body, summary_body
from companion.presenter.pages.sharing import Share, keeping
from companion.presenter.pages.standings import Standings, changes_in
from companion.presenter.stored import date_words, game_title, marks, scores_line, words_for
from companion.presenter.words import Words
from ui.model import Body, Prompt, Row, Rows, Scores, View


def _about(w: Words, past: PastGame) -> str:
    parts = [game_title(w, past.summary.game), date_words(w, past), *marks(w, past.summary)]
    return w.listed(
        parts + [w("unfinished") if not past.summary.finished else w("provisional")] * (not past.summary.counts)
    )


@dataclass
class PastGames:
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View:
        w, games = c.w, c.status.shelf.games
        rows = tuple(
            Row(scores_line(w, past.summary), _about(w, past), id=c.target(f"game-{past.id}", _opener(c, past)))
            for past in (games[at] for at in self.pager.shown(c, len(games)))
        )
        body = Rows(rows, "" if rows else w("No game has been finished yet."))
        standings = c.button("standings", w("Standings"), lambda: c.open(Standings()), enabled=_any_count(games))
        manage = c.button("manage", w("Manage"), partial(c.open, _manage))
        return self.pager.view(c, "past-games", w("Past games"), body, len(games), standings, manage)


def _any_count(games: tuple[PastGame, ...]) -> bool:
    return any(past.summary.counts and not all(map(UNNAMED.fullmatch, past.summary.players)) for past in games)


def _opener(c: Context, past: PastGame) -> partial[None]:
    return partial(c.open, PastGamePage(past.id))


def _manage(c: Context) -> View:
    w, count = c.w, len(c.status.shelf.deleted)
    detail = w.plural("{count} game", "{count} games", count)
    deleted = c.button("deleted", w("Deleted games"), lambda: c.open(DeletedGames()), detail=detail, enabled=count)
    return c.choice("manage-games", w("Past games"), "", (deleted, *keeping(c)))


@dataclass
class DeletedGames:
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View:
        w, games, rows = c.w, c.status.shelf.deleted, []
        for past in (games[at] for at in self.pager.shown(c, len(games))):
            back = c.button(f"undelete-{past.id}", w("Bring back"), partial(c.submit, DeleteGame(past.id, False)))
            # Whoever has the players' link may delete a game, and only the table's owner may make that final.
            erase = (
                c.button(f"erase-{past.id}", w("Erase"), partial(c.open, partial(_erasing, past.id)))
                if not c.visitor
                else None
            )
            rows.append(Row(scores_line(w, past.summary), _about(w, past), buttons=(back, *filter(None, [erase]))))
        body = Rows(tuple(rows), "" if rows else w("Every game is back in the list."))
        return self.pager.view(c, "deleted-games", w("Deleted games"), body, len(games))


def _erasing(game: int, c: Context) -> View | None:
    if (past := c.status.shelf.find(game)) is None or not past.summary.deleted:
        return None
    w, c.first = c.w, "back"
    about = w.listed((scores_line(w, past.summary), _about(w, past)))
    text = w("{game}. Not even a backup will bring it back.", game=about)
    body = Prompt(w("Erase this game for good?"), text, tone="alarm")
    yes = c.button("yes", w("Erase"), partial(c.submit, EraseGame(game)), tone="alarm")
    return c.view("erase-game", w("Deleted games"), body, yes, c.back_button())


@dataclass
class PastGamePage:
    id: int
    _read: tuple[PastGame, History | None] | None = None

    def _history(self, c: Context, past: PastGame) -> History | None:
        """None unless every move is there."""
        if past.id == c.status.shelf.present:
            return c.status.history
        if self._read is None or self._read[0] != past:
            self._read = past, c.status.shelf.read(past.id)
        history = self._read[1]
        return history if history and history.over == past.summary.finished else None

    def __call__(self, c: Context) -> View | None:
        if (past := c.status.shelf.find(self.id)) is None:
            return None
        summary, history = past.summary, self._history(c, past)
        if summary.deleted:
            return self._deleted(c, past)
        w = words_for(c.w.language, summary)
        body: Body = summary_body(w, summary)
        subtitle = date_words(w, past)
        if history and history.over:
            body, subtitle = (
                results_body(w, history, summary.doubts, changes_in(c.status.shelf, past.id)),
                w.listed(filter(None, (subtitle, outcome_note(w, history)))),
            )
        elif history:
            body = Scores(
                still_cards(w, history, history.state), w("Unfinished, in round {number}", number=_round(history))
            )
        else:
            subtitle = w.listed((subtitle, w("its moves were lost")))
        review = c.button(
            "review", w("Review"), lambda: c.open(review_page(c, w, history)) if history else None, enabled=history
        )
        share = c.button("share", w("Share"), lambda: c.open(Share(past.id)))
        if summary.doubts:
            share = c.button("settle", w("It is right"), partial(c.submit, SettleGame(past.id)), tone="warning")
        resume = c.button("resume", w("Resume"), partial(self._ask_to_resume, c), tone="primary", enabled=history)
        return c.view(
            "past-game" if summary.finished else "past-unfinished",
            game_title(w, summary.game),
            body,
            c.back_button(),
            review,
            c.button("names", w("Names"), partial(c.open, partial(game_names, past.id))),
            c.button("delete", w("Delete game"), partial(c.submit, DeleteGame(past.id))),
            share if summary.finished else resume,
            subtitle=subtitle,
        )

    def _deleted(self, c: Context, past: PastGame) -> View:
        w, c.first = c.w, "back"
        text = w("It no longer counts in the standings. You can bring it back at any time from Past games, Manage.")
        back = c.button("undelete", w("Bring back"), partial(c.submit, DeleteGame(past.id, False)))
        body = Prompt(w("The game is deleted"), text, tone="warning")
        return c.view("game-deleted", w("Past games"), body, back, c.button("back", w("OK"), c.back, tone="primary"))

    def _ask_to_resume(self, c: Context) -> None:
        history = c.status.history
        if history and history.entries and not history.over:
            c.open(self._sure)
        else:
            self._resume(c)

    def _sure(self, c: Context) -> View:
        verb, text = c.w("Resume"), c.w("The present game is kept among the past games, and can be resumed too.")
        return c.sure("resume-game", verb, c.w("Leave the present game?"), text, verb, partial(self._resume, c))

    def _resume(self, c: Context) -> None:
        """Paused, or the camera would take whatever lies on the table for moves that it had missed."""
        history = self._read and self._read[1]
        c.submit(Do(Match.pause))
        c.submit(ResumeGame(self.id))
        c.submit(Do(Match.watch, bool(history and history.started.seats) or c.status.camera is Camera.NONE))
        c.home()
        c.open(SetOut(self.id))


def _round(history: History) -> int:
    return history.state.round + 1


@dataclass
class SetOut:
    """The table as it must be laid before a resumed game goes on."""

    id: int
    _began: bool = False

    def __call__(self, c: Context) -> View | None:
        w, status = c.w, c.status
        here = status.history is not None and status.shelf.present == self.id
        if self._began and not (here and status.paused):
            return None
        go_on = c.button("go-on", w("Go on"), partial(c.submit, Do(Match.pause, False)), c.home, tone="primary")
        c.first = "go-on"
        if not here:
            return c.view("resuming", w("Resume"), Prompt(w("One moment")), go_on)
        self._began, history, state = True, c.history, c.history.state
        table = offer(w, history.game, state) if history.by_moves else None
        body = Scores(still_cards(w, history, state), w("Set the table out like this, then go on."), offer=table)
        subtitle = w("Round {number}", number=_round(history))
        return c.view("set-out", w("Set the table"), body, go_on, subtitle=subtitle)
