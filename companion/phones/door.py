"""Takes connections on one port, plain or secure, and keeps those that show no secret from piling up."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress

from aiohttp.web import RequestHandler

from companion.phones import limits
from companion.phones.keys import Role

TLS_HANDSHAKE = b"\x16"  # the first byte of one; no HTTP request starts with it


class Door:
    def __init__(self, handler: Callable[[], RequestHandler], secure: Callable[[], ssl.SSLContext]) -> None:
        self._handler, self._secure = handler, secure
        self._context: asyncio.Future[ssl.SSLContext] | None = None
        self._strangers: dict[RequestHandler, asyncio.Task[None]] = {}  # oldest first
        self._known: dict[RequestHandler, Role] = {}

    async def keep(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        try:
            while True:
                with suppress(OSError):  # it has hung up already, or there are no file descriptors just now
                    connection, _ = await loop.sock_accept(listener)
                    if len(self._strangers) >= limits.MOST_STRANGERS:
                        self._strangers.pop(next(iter(self._strangers))).cancel()
                    handler = self._handler()
                    self._strangers[handler] = asyncio.create_task(self._receive(connection, handler))
                await asyncio.sleep(limits.ACCEPT_SECONDS)
        finally:
            for task in self._strangers.values():
                task.cancel()

    def admit(self, handler: RequestHandler, role: Role) -> bool:
        """This connection has shown a secret. False if its link has too many."""
        if handler not in self._known:
            self._known = {other: its for other, its in self._known.items() if other.transport}
            if sum(its == role for its in self._known.values()) >= limits.MOST_CONNECTIONS:
                return False
            self._known[handler] = role
            if task := self._strangers.pop(handler, None):
                task.cancel()
        return True

    async def _receive(self, connection: socket.socket, handler: RequestHandler) -> None:
        """Runs until the connection is admitted or its time is up."""
        loop = asyncio.get_running_loop()
        try:
            with suppress(OSError):
                async with asyncio.timeout(limits.STRANGER_SECONDS):
                    context = await self._context_for(connection)
                    await loop.connect_accepted_socket(lambda: handler, connection, ssl=context)
                    await loop.create_future()
        finally:
            self._strangers.pop(handler, None)
            if handler not in self._known:
                handler.transport.abort() if handler.transport else connection.close()

    async def _context_for(self, connection: socket.socket) -> ssl.SSLContext | None:
        loop, spoken = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(connection, spoken.set)
        try:
            await spoken.wait()
        finally:
            loop.remove_reader(connection)
        if connection.recv(1, socket.MSG_PEEK) != TLS_HANDSHAKE:
            return None
        if self._context is None or (self._context.done() and self._context.exception()):
            self._context = loop.run_in_executor(None, self._secure)
        return await asyncio.shield(self._context)
