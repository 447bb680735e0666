"""The web server's thread. The referee only ever nudges it, and never waits for it."""

import asyncio
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from companion.history import Event
from companion.loop.status import Desk, PhoneLinks, Status
from companion.phones import limits
from companion.phones.door import Door
from companion.phones.keys import LinkSecrets, links_of, renewed_secrets, stored_secrets
from companion.phones.network import reachable_host
from companion.phones.pages import OpenPages
from companion.phones.routes import Routes
from companion.presenter.context import GamePlan
from hardware.phone import PhoneCamera

LOOK_SECONDS = 0.25  # between looks at what changes with no nudge: clocks, and outlines on the live picture
REST_SECONDS = 0.02  # after each, so that a burst of changes is drawn once
PARTING_SECONDS = 0.3


def _quiet_log() -> logging.Logger:
    """Anybody on the network can send what is no HTTP, and should not be able to fill the log with it."""
    from aiohttp.http import HttpProcessingError

    log = logging.getLogger("companion.phones.http")
    clients_fault = (HttpProcessingError, web.RequestPayloadError, OSError)
    log.filters = [lambda record: not (record.exc_info and isinstance(record.exc_info[1], clients_fault))]
    return log


class PhoneServer:
    def __init__(
        self,
        listener: socket.socket,
        host: str,
        desk: Desk,
        plan: GamePlan,
        folder: Path | None,
        camera: PhoneCamera | None,
    ) -> None:
        self._listener, self._host, self._folder = listener, host, folder
        self._port: int = listener.getsockname()[1]
        self._secrets = stored_secrets(folder)
        self._pages = OpenPages(desk, plan)
        self._routes = Routes(desk, self._pages, self._secrets, camera)
        self._loop = asyncio.SelectorEventLoop()  # Windows' own cannot watch a socket
        self._nudged, self._closing = asyncio.Event(), False
        self._thread = threading.Thread(target=self._run, name="phones", daemon=True)
        self._thread.start()

    def links(self) -> PhoneLinks:
        return links_of(self._secrets, self._host, self._port)

    def announce(self, before: Status, after: Status, events: Sequence[Event]) -> None:
        if self._routes.feed.listeners:
            self._call(lambda: self._routes.feed.tell(before, after, events))

    def nudge(self) -> None:
        """Something has changed that the pages should show at once."""
        if not self._nudged.is_set():
            self._call(self._nudged.set)

    def renew(self) -> None:
        self._secrets = secrets = renewed_secrets(self._folder)
        self._call(lambda: self._change_locks(secrets))

    def close(self) -> None:
        self._closing = True
        self._call(self._nudged.set)
        self._thread.join(10 * PARTING_SECONDS)

    def _call(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(action)

    def _change_locks(self, secrets: LinkSecrets) -> None:
        self._routes.secrets = secrets
        self._pages.close(secrets.player)
        self._routes.feed.close()

    def _secure(self) -> ssl.SSLContext:
        from companion.phones.certificate import secure_context

        return secure_context(self._folder, reachable_host(self._host))

    def _run(self) -> None:
        with self._listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = web.Server(
            self._routes.answer,
            handler_cancellation=True,
            keepalive_timeout=limits.IDLE_SECONDS,
            auto_decompress=False,
            access_log=None,
            logger=_quiet_log(),
        )
        self._routes.door = door = Door(server, self._secure)
        keeping = asyncio.create_task(door.keep(self._listener))
        while not self._closing:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await self._nudged.wait()
            self._nudged.clear()
            self._pages.refresh()
            await asyncio.sleep(REST_SECONDS)
        keeping.cancel()
        self._pages.close()
        self._routes.pictures.close()
        self._routes.feed.close()
        server.pre_shutdown()
        await server.shutdown(PARTING_SECONDS)
