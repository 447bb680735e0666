"""Starts and stops the server as the settings say. Until then no port is open, and nothing of it is loaded."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from companion.errors import InputError
from companion.history import Event
from companion.loop.commands import Dismiss
from companion.loop.referee import Referee
from companion.loop.status import About, Notice, Status
from companion.phones.network import listen
from companion.presenter.context import GamePlan
from companion.settings.values import host_and_port

if TYPE_CHECKING:
    from companion.phones.server import PhoneServer
    from hardware.phone import PhoneCamera

RETRY_SECONDS = 5.0  # between looks at the network, and at a port that was taken


class PhoneService:
    """Runs in a `with` block. With `needed`, entering it raises InputError if the page cannot be served.

    With no `folder`, the links last for this run only.
    """

    def __init__(
        self,
        referee: Referee,
        plan: GamePlan,
        folder: Path | None = None,
        camera: "PhoneCamera | None" = None,
        needed: bool = False,
    ) -> None:
        self._referee, self._plan, self._folder, self._camera, self._needed = referee, plan, folder, camera, needed
        self._server: PhoneServer | None = None
        self._renewals = referee.status.renewals
        self._problem = ""
        self._asked, self._closing = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="phones-switch", daemon=True)

    def __enter__(self) -> Self:
        if self._needed:
            self._server = self._start()
            self._referee.report(links=self._server.links())
        self._referee.listeners.append(self._heard)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._asked.set()
        self._thread.join()
        if self._server:
            self._server.close()

    def _heard(self, before: Status, after: Status, events: Sequence[Event]) -> None:
        """Under the referee's lock. A new reading alone can wait for the server's next look."""
        if (before.settings, before.renewals) != (after.settings, after.renewals):
            self._asked.set()
        only_seen = before.reading is not after.reading and before.moment == after.moment
        if server := self._server:
            server.announce(before, after, events)
        if server and not only_seen:
            server.nudge()

    def _run(self) -> None:
        while not self._closing:
            self._follow(self._referee.status)
            self._asked.wait(RETRY_SECONDS)
            self._asked.clear()

    def _follow(self, status: Status) -> None:
        problem = ""
        if self._server and not status.settings.phones:
            server, self._server = self._server, None
            server.close()
        elif status.settings.phones and self._server is None:
            try:
                self._server = self._start()
            except InputError as error:
                problem = str(error)
        if problem and problem != self._problem:
            self._referee.notify(Notice(About.NO_PHONES, problem))
        elif self._problem and not problem:
            self._referee.submit(Dismiss(About.NO_PHONES))
        self._problem = problem
        if self._server and status.renewals != self._renewals:
            self._renewals = status.renewals
            self._server.renew()
        self._referee.report(links=self._server.links() if self._server else None)

    def _start(self) -> "PhoneServer":
        from companion.phones.server import PhoneServer

        host, port = host_and_port(self._referee.status.settings.phones_address)
        return PhoneServer(listen(host, port), host, self._referee, self._plan, self._folder, self._camera)
