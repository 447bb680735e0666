"""What a page is given to make its view from, and where its buttons lead."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from companion.games import part
from companion.history import Event, History
from companion.loop.commands import AsSeen, Command, Do
from companion.loop.status import Camera, Desk, Status
from companion.match import Match
from companion.presenter.words import Words
from ui.model import (
    ROWS_A_PAGE,
    ROWS_ON_A_PHONE,
    Body,
    Button,
    Device,
    Drawing,
    Header,
    Point,
    Prompt,
    Row,
    Rows,
    Tone,
    View,
)

if TYPE_CHECKING:
    from companion.games.usual.pages import Pages

TOAST_SECONDS = 4.0
CORRECTIONS = (Match.correct, Match.keep_score, Match.tell, Match.state)

Action: TypeAlias = Callable[[], object]
Page: TypeAlias = Callable[["Context"], View | None]  # None: it has nothing to show any more, and closes


@dataclass
class GamePlan:
    """The next game, as far as the players have said."""

    game: str | None = None
    players: int | None = None
    names: tuple[str, ...] = ()
    options: dict[str, dict[str, object]] = field(default_factory=dict)  # by game
    levels: tuple[int, ...] = ()  # of the computer, in the order of the names; 0 for a person


@dataclass
class Visitor:
    """Somebody with the page open on a phone."""

    language: str = "en"
    watcher: bool = False
    secure: bool = False  # the browser would lend this page its camera
    place: int | None = None  # one of `History.places`
    name: str = ""
    game: object = None  # the one in which they were last seen to sit there
    filming: bool = False
    aiming: bool = False  # while filming, it shows its picture and not the boards
    camera_before: str = ""  # the camera from which this phone took over
    renewing: bool = False  # they have asked for new links, so are not shut out by them


class Practising(NamedTuple):
    """A game that is being tried on this screen alone, and where the screen was before."""

    desk: Desk
    pages: list[Page]
    home: dict[str, tuple[object, Any]]


@dataclass
class Session:
    """What the screen remembers. None of it is needed to go on with a game."""

    pages: list[Page] = field(default_factory=list)  # opened over the home screen
    draft: GamePlan = field(default_factory=GamePlan)  # the table's screens and phones all share one
    home: dict[str, tuple[object, Any]] = field(default_factory=dict)  # pages that the game itself brings up
    toast: tuple[str, float, Tone] = ("", 0.0, "good")  # a word of confirmation, and when it goes
    too_late: bool = False  # somebody else's tap came first. The referee's thread sets it
    held: list[Do] = field(default_factory=list)  # corrections of a finished game, which await a yes
    entered: list[Event] = field(default_factory=list)  # what this screen has put on the score pad
    visitor: Visitor | None = None  # None at the table's own screen
    practice: Practising | None = None

    def stop_practising(self) -> None:
        if self.practice:
            (_, self.pages, self.home), self.practice = self.practice, None


class Context:
    """Lives as long as one view."""

    def __init__(self, desk: Desk, status: Status, session: Session, now: float) -> None:
        self.desk, self.status, self.session, self.now = desk, status, session, now
        history = status.history
        game, names = (history.game.name, history.given_names) if history else (None, ())
        self.visitor = session.visitor
        self.w = Words((self.visitor or status.settings).language, game, names, on_screen=True)
        self.actions: dict[str, Action] = {}
        self.first: str | None = None  # where the focus starts; by default on the first button, and "" for nowhere
        self.key: Hashable = None  # when this changes, the focus starts again
        self.on_undo: Action | None = None
        self.undo: Button | None = None  # the game's own, once a page has made it
        self.on_type: Callable[[str], object] | None = None
        self.on_fill: Callable[[str], object] | None = None
        self.on_drag: Callable[[int, Point], object] | None = None
        self.wake = math.inf  # when the view goes out of date by itself
        self.showing: tuple[object, ...] = ()  # which page, and which kind of view

    @property
    def by_hand(self) -> bool:
        status = self.status
        if not status.watching:
            return True
        never_seen = status.history is not None and not status.history.started.seats
        return status.reading is None and (status.camera is Camera.NONE or never_seen)

    @property
    def history(self) -> History:
        assert self.status.history is not None
        return self.status.history

    @property
    def game_pages(self) -> "Pages":
        pages: Pages = part(self.history.game.name, "pages").Pages()
        return pages

    @property
    def own_player(self) -> int | None:
        """Whose phone this is."""
        history, place = self.status.history, self.visitor and self.visitor.place
        return history.places.index(place) if history and place in history.places else None

    @property
    def rows_a_page(self) -> int:
        return ROWS_ON_A_PHONE if self.visitor else ROWS_A_PAGE

    def release(self) -> None:
        """Nobody sees its view any more. Its actions refer back to it, and collecting such cycles holds up a move."""
        self.actions.clear()
        self.on_undo = None

    def wake_at(self, time: float) -> None:
        self.wake = min(self.wake, time)

    def kept(self, name: str, occasion: object, make: Callable[[], Any]) -> Any:
        """A home page that keeps what was entered on it for as long as the occasion is the same."""
        if name not in self.session.home or self.session.home[name][0] != occasion:
            self.session.home[name] = (occasion, make())
        return self.session.home[name][1]

    # Actions

    def submit(self, command: Command, sure: bool = False) -> None:
        """A command about the game goes with the game as this view shows it."""
        if isinstance(command, Do):
            if command.command in CORRECTIONS and self.status.history and self.history.over and not sure:
                self.session.held.append(command)
                return
            self.session.entered += command.given[:1] if command.command is Match.keep_score else ()
            command = AsSeen(command, self.status.moment, self.too_late)
        self.desk.submit(command)

    def toast(self, text: str, tone: Tone = "good", seconds: float = TOAST_SECONDS) -> None:
        self.session.toast = (text, self.now + seconds, tone)

    def too_late(self) -> None:
        self.session.too_late = True

    def open(self, page: Page) -> None:
        self.session.pages.append(page)

    def back(self) -> None:
        del self.session.pages[-1:]

    def home(self) -> None:
        self.session.pages.clear()

    # Parts of a view

    def target(self, id: str, *actions: Action) -> str:
        self.actions[id] = lambda: [action() for action in actions]
        return id

    def button(
        self,
        id: str,
        label: str,
        *actions: Action,
        tone: Tone = "plain",
        detail: str = "",
        drawing: Drawing | None = None,
        enabled: object = True,
        does: Device | None = None,
        repeats: bool = False,
        chosen: object = False,
    ) -> Button:
        if enabled:
            self.target(id, *actions)
        return Button(
            id, label, detail, drawing, "chosen" if chosen else tone, bool(enabled), does=does, repeats=repeats
        )

    def back_button(self) -> Button:
        return self.button("back", self.w("Back"), self.on_undo or self.back)

    def view(
        self,
        kind: str,
        title: str,
        body: Body,
        *actions: Button | None,
        subtitle: str = "",
        mark: Drawing | None = None,
    ) -> View:
        return View(kind, Header(title, subtitle, mark), body, tuple(filter(None, actions)))

    def sure(self, kind: str, title: str, question: str, text: str, verb: str, *actions: Action) -> View:
        """Asks before these actions. The focus starts on Back."""
        self.first, yes = "back", self.button("yes", verb, *actions, tone="alarm")
        return self.view(kind, title, Prompt(question, text, tone="warning"), self.back_button(), yes)

    def choice(self, kind: str, title: str, question: str, choices: Iterable[Button], *actions: Button) -> View:
        return self.view(kind, title, Prompt(question, choices=tuple(choices)), self.back_button(), *actions)


@dataclass
class Pager:
    """Shows a long list a page at a time."""

    page: int = 0
    size: int = ROWS_A_PAGE

    def pages(self, count: int) -> int:
        return max(1, -(-count // self.size))

    def shown(self, c: Context, count: int) -> range:
        self.size = c.rows_a_page
        self.page = min(self.page, self.pages(count) - 1)
        return range(self.page * self.size, min(count, (self.page + 1) * self.size))

    def rows(self, c: Context, rows: Sequence[Row]) -> tuple[Row, ...]:
        return tuple(rows[index] for index in self.shown(c, len(rows)))

    def buttons(self, c: Context, count: int) -> list[Button]:
        def turn(by: int) -> Action:
            return lambda: setattr(self, "page", (self.page + by) % self.pages(count))

        if self.pages(count) == 1:
            return []
        more = c.button("more", c.w("More"), turn(1), repeats=True)
        return (
            [more] if self.pages(count) == 2 else [c.button("previous", c.w("Previous"), turn(-1), repeats=True), more]
        )

    def view(self, c: Context, kind: str, title: str, body: Rows, count: int, *actions: Button | None) -> View:
        """`body` has the rows that are `shown`, of so many."""
        pages = self.pages(count)
        position = c.w("Page {page} of {pages}", page=self.page + 1, pages=pages) if pages > 1 else ""
        return c.view(kind, title, body, c.back_button(), *self.buttons(c, count), *actions, subtitle=position)
