"""The pages that are open. Each has its own presenter, and remembers the last few views that it was sent."""

import asyncio
import logging
import secrets
from collections.abc import Iterable, Mapping
from functools import partial

from companion.loop.commands import Command as RefereeCommand
from companion.loop.status import Desk, Status
from companion.phones import limits
from companion.phones.keys import Role
from companion.phones.limits import Allowance
from companion.presenter.catalogue import LANGUAGES
from companion.presenter.context import Context, GamePlan, Session, Visitor
from companion.presenter.pages.names import LONGEST_NAME, typed
from companion.presenter.pages.phones import PHONE, phone_camera, start_filming
from companion.presenter.presenter import Presenter
from companion.rules import PLAYERS
from ui.commands import Command
from ui.model import View
from ui.web.wire import changes
from vision.arrays import Picture

REMEMBERED_VIEWS = 12
log = logging.getLogger(__name__)


class Gallery:
    """A watcher's desk, at which nothing can be done."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    @property
    def status(self) -> Status:
        return self._desk.status

    def submit(self, command: RefereeCommand) -> None:
        """A watcher only looks."""

    def preview(self) -> Picture | None:
        return None


def language_of(asked: Mapping[str, str], tables: str) -> str:
    """The one that was chosen on this phone, or else the first of the browser's that is known, or else the table's."""
    wanted = (asked.get("language", ""), *asked.get("prefers", "").split(","))
    return next((code for tag in wanted if (code := tag.partition("-")[0].strip().lower()) in LANGUAGES), tables)


class OpenPage:
    def __init__(self, desk: Desk, role: Role, plan: GamePlan, asked: Mapping[str, str]) -> None:
        self.id, self.role = secrets.token_urlsafe(12), role
        place = next((at for at in range(PLAYERS[-1]) if str(at) == asked.get("place")), None)
        name = typed(asked.get("name", "")[: 4 * LONGEST_NAME])
        language = language_of(asked, desk.status.settings.language)
        self.visitor = Visitor(language, role == "watcher", bool(asked.get("secure")), place, name)
        self._session = Session(draft=plan, visitor=self.visitor)
        if role == "player" and asked.get("open") in ("secure", "secure-afresh"):  # the button that led here
            self._session.pages.append(partial(phone_camera, afresh=asked["open"] != "secure"))
        self._presenter = Presenter(desk if role == "player" else Gallery(desk), session=self._session)
        self.view: View = self._presenter.refresh()
        self.serial = 0
        self._seen: dict[int, Context] = {0: self._presenter.context}
        self.line: asyncio.Event | None = None  # while it is connected; set when there is something to send
        self.moved = ""  # its new secret
        self.commands, self.frames = Allowance(*limits.COMMANDS), Allowance(*limits.FRAMES)

    def refresh(self, afresh: bool = False) -> None:
        """`afresh`: something about the visitor has changed, which the presenter does not watch."""
        try:
            view = self._presenter.rebuild() if afresh else self._presenter.refresh()
        except Exception:  # one page must not take the others with it
            log.exception("A phone's page could not be made.")
            self._session.pages.clear()
            return
        if view is not self.view and changes(self.view, view):
            self.serial += 1
            if self.line:
                self.line.set()
        context = self._presenter.context
        for serial in (self.serial - REMEMBERED_VIEWS, self.serial):
            if (old := self._seen.pop(serial, context)) is not context:
                old.release()
        self.view, self._seen[self.serial] = view, context

    def handle(self, commands: Iterable[Command], serial: int) -> bool:
        """False if the view on which they were given is too old to be known."""
        self.refresh()
        if (seen := self._seen.get(serial)) is None:
            return False
        for command in commands:
            self._presenter.handle(command, seen)
        self.refresh()
        return True

    def hang_up(self) -> None:
        line, self.line = self.line, None
        if line:
            line.set()


class OpenPages:
    """One that has lost its connection is kept until its room is needed, so that a phone wakes where it was."""

    def __init__(self, desk: Desk, plan: GamePlan) -> None:
        self._desk, self._plan = desk, plan
        self._pages: dict[str, OpenPage] = {}
        self._filming: OpenPage | None = None
        self._camera = desk.status.settings.camera

    def find(self, id: str, role: Role) -> OpenPage | None:
        page = self._pages.get(id)
        return page if page and page.role == role else None

    def connect(self, role: Role, asked: Mapping[str, str]) -> OpenPage | None:
        """None if there is no room."""
        if (page := self.find(asked.get("page", ""), role)) is None:
            alike = [other for other in self._pages.values() if other.role == role]
            if len(alike) >= limits.MOST_PAGES:
                if (asleep := next((other for other in alike if other.line is None), None)) is None:
                    return None
                del self._pages[asleep.id]
            page = OpenPage(self._desk, role, self._plan, asked)
            if role == "player" and asked.get("filming") and self._desk.status.cameras and not self._filming:
                start_filming(self._desk, page.visitor)  # the table has restarted under it
        page.hang_up()
        page.line = asyncio.Event()
        page.visitor.language = language_of(asked, page.visitor.language)
        self._pages[page.id] = self._pages.pop(page.id, page)
        self._keep_one_camera()
        page.refresh(afresh=True)
        return page

    def refresh(self) -> None:
        self._keep_one_camera()
        for page in self._pages.values():
            if page.line:
                page.refresh()

    def _keep_one_camera(self) -> None:
        """The last phone to offer is the camera, until another kind is chosen."""
        before, self._camera = self._camera, self._desk.status.settings.camera
        offers = [page for page in self._pages.values() if page.visitor.filming]
        offers.sort(key=lambda page: page is not self._filming)
        self._filming = offers.pop() if offers and not before == PHONE != self._camera else None
        for page in offers:
            if self._filming:
                self._filming.visitor.camera_before = self._filming.visitor.camera_before or page.visitor.camera_before
            page.visitor.filming, page.visitor.camera_before = False, ""
            page.refresh(afresh=True)

    def close(self, new_secret: str = "") -> None:
        """Whoever asked for the new links is given theirs."""
        for page in self._pages.values():
            page.moved = new_secret if page.visitor.renewing else ""
            page.hang_up()
        self._pages.clear()
        self._filming = None
