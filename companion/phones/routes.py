"""What a link answers. Its secret is the first part of every path, and there is no cookie for another site to ride."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web

from companion.loop.status import Desk
from companion.phones import limits
from companion.phones.door import Door
from companion.phones.downloads import Downloads
from companion.phones.feed import Feed, state_fields
from companion.phones.keys import LinkSecrets, Role
from companion.phones.limits import Allowance
from companion.phones.pages import OpenPage, OpenPages, language_of
from companion.phones.pictures import PictureDesk
from companion.phones.refusals import TurnedAway
from companion.presenter.catalogue import LANGUAGES
from companion.presenter.merges import merge_sentences
from companion.presenter.page_words import page_words
from companion.presenter.pages.sharing import BACKUP, CASE, PICTURE, SPREADSHEET
from companion.presenter.refusals import refusal_sentence
from companion.presenter.words import Words
from hardware.errors import BadFile
from hardware.phone import PhoneCamera
from ui.model import View
from ui.web.files import page_files
from ui.web.wire import commands_of, patch

BEAT_SECONDS = 5.0  # the page takes a longer silence for a lost network
MOST_ADDRESSES = 1024
FOR_WATCHERS = ("words", "views", "state.json", "events")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; "
    "base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",
    "Server": "Azul",
}
Route = Callable[[web.BaseRequest, Role], Awaitable[web.StreamResponse]]


def _reply(content: bytes = b"", kind: str = "application/json", status: int = 200) -> web.Response:
    charset = "utf-8" if kind.startswith("text") else None
    return web.Response(body=content, status=status, content_type=kind, charset=charset, headers=HEADERS)


def _file(content: bytes, kind: str, name: str, how: str = "attachment") -> web.Response:
    response = _reply(content, kind)
    response.headers["Content-Disposition"] = f'{how}; filename="azul-{name}"'
    return response


def _from_another_site(request: web.BaseRequest) -> bool:
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        return True
    try:
        return "Origin" in request.headers and urlsplit(request.headers["Origin"]).netloc != request.host
    except ValueError:
        return True


def _check_size(size: int | None, most: int) -> None:
    if (size or 0) > most:
        raise TurnedAway(413, "too-large", limit=most // 1000)


async def _body(request: web.BaseRequest, kind: str, most: int, seconds: float = limits.ARRIVAL_SECONDS) -> bytes:
    """`kind` is never one that a form on another site can send."""
    _check_size(request.content_length, most)
    if request.content_type != kind or "Content-Encoding" in request.headers:
        raise TurnedAway(415, "malformed")
    content = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.content.iter_any():
                content += chunk
                _check_size(len(content), most)
    except TimeoutError:
        raise TurnedAway(408, "too-slow") from None
    return bytes(content)


class Routes:
    door: Door

    def __init__(self, desk: Desk, pages: OpenPages, secrets: LinkSecrets, camera: PhoneCamera | None) -> None:
        self.secrets = secrets
        self.pictures = PictureDesk(desk)
        self._desk, self._pages, self._camera = desk, pages, camera
        self._requests: dict[tuple[str | None, Role], Allowance] = {}
        self._openings = {role: Allowance(*limits.OPENINGS) for role in ("player", "watcher")}
        self._frames_arriving = asyncio.Semaphore(limits.MOST_FRAMES_ARRIVING)
        self._gets: dict[str, Route] = {"words": self._words, "views": self._views, "picture": self._picture}
        self._posts: dict[str, Route] = {"command": self._command, "frame": self._frame, "photo": self._photo}
        self._downloads = Downloads(desk)
        self._gets |= {PICTURE: self._result, SPREADSHEET: self._spreadsheet, BACKUP: self._backup, CASE: self._case}
        self.feed = Feed()
        self._gets |= {"state.json": self._state, "events": self._events}
        self._posts["restore"] = self._restore
        self._restoring = asyncio.Lock()

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        secret, slash, name = request.path.removeprefix("/").partition("/")
        if (role := self.secrets.role(secret)) is None:
            text = "\n\n".join(refusal_sentence(Words(language), "no-secret") for language in LANGUAGES)
            response = _reply(text.encode(), "text/plain", 403)
            response.force_close()
            return response
        try:
            self._admit(request, role)
            if not slash:
                return web.Response(status=307, headers={**HEADERS, "Location": f"/{secret}/"})
            return await self._route(request, role, name)
        except TurnedAway as refusal:
            sentence = refusal_sentence(Words(self._language(request)), refusal.code, **refusal.facts)
            response = _reply(json.dumps({"code": refusal.code, "error": sentence}).encode(), status=refusal.status)
            if "text/html" in request.headers.get("Accept", ""):  # a person has followed a link
                response = _reply(sentence.encode(), "text/plain", refusal.status)
            if refusal.status in (429, 503):
                response.headers["Retry-After"] = "1"
            response.force_close()
            return response

    def _admit(self, request: web.BaseRequest, role: Role) -> None:
        if len(self._requests) > MOST_ADDRESSES:
            self._requests.clear()
        if not self._requests.setdefault((request.remote, role), Allowance(*limits.REQUESTS)).take():
            raise TurnedAway(429, "too-fast")
        if not self.door.admit(request.protocol, role):
            raise TurnedAway(503, "too-many-pages", limit=limits.MOST_PAGES)

    async def _route(self, request: web.BaseRequest, role: Role, name: str) -> web.StreamResponse:
        reads = request.method in ("GET", "HEAD")
        if reads and (file := page_files().get(name or "index.html")):
            response = _reply(*file)
            if file.type.startswith("font"):
                response.headers["Cache-Control"] = "private, max-age=86400"
            return response
        if role == "watcher" and (not reads or (name in self._gets and name not in FOR_WATCHERS)):
            raise TurnedAway(403, "watcher")
        if _from_another_site(request):
            raise TurnedAway(403, "other-site")
        if (route := {"GET": self._gets, "POST": self._posts}.get(request.method, {}).get(name)) is None:
            raise TurnedAway(404, "not-found")
        return await route(request, role)

    def _language(self, request: web.BaseRequest) -> str:
        return language_of(request.query, self._desk.status.settings.language)

    def _sender(self, request: web.BaseRequest, role: Role) -> OpenPage:
        if (page := self._pages.find(request.query.get("page", ""), role)) is None:
            raise TurnedAway(409, "lost-place")
        return page

    async def _words(self, request: web.BaseRequest, role: Role) -> web.Response:
        return _reply(json.dumps(page_words(self._language(request))).encode())

    async def _views(self, request: web.BaseRequest, role: Role) -> web.StreamResponse:
        """The whole view, then each change. A slow page misses the views in between, and nothing queues up for it."""
        if not self._openings[role].take():
            raise TurnedAway(429, "too-fast")
        if (page := self._pages.connect(role, request.query)) is None or (line := page.line) is None:
            raise TurnedAway(503, "too-many-pages", limit=limits.MOST_PAGES)
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"})
        sent: View | None = None
        try:
            await response.prepare(request)
            while page.line is line:
                line.clear()
                first = {} if sent else {"page": page.id, "words": page_words(page.visitor.language)}
                message, sent = patch(sent, page.view, serial=page.serial, **first), page.view
                async with asyncio.timeout(limits.ARRIVAL_SECONDS):
                    await response.write(f"data: {message}\n\n".encode())
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT_SECONDS):
                        await line.wait()
            if page.moved:
                await response.write(f"data: {json.dumps({'moved': page.moved})}\n\n".encode())
        except OSError:  # it has gone, or does not read
            if request.transport:
                request.transport.abort()
        finally:
            if page.line is line:
                page.line = None
        response.force_close()
        return response

    async def _state(self, request: web.BaseRequest, role: Role) -> web.Response:
        return _reply(json.dumps(state_fields(self._desk.status)).encode())

    async def _events(self, request: web.BaseRequest, role: Role) -> web.StreamResponse:
        if len(self.feed.listeners) >= limits.MOST_PAGES:
            raise TurnedAway(503, "too-many-pages", limit=limits.MOST_PAGES)
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"})
        with self.feed.listening() as lines, suppress(OSError):
            await response.prepare(request)
            message: str | None = ":"  # a comment, which keeps the connection alive
            while message:
                async with asyncio.timeout(limits.ARRIVAL_SECONDS):
                    await response.write(f"{message}\n\n".encode())
                try:
                    line = await asyncio.wait_for(lines.get(), BEAT_SECONDS)
                    message = line and f"data: {line}"
                except TimeoutError:
                    message = ":"
        response.force_close()
        return response

    async def _command(self, request: web.BaseRequest, role: Role) -> web.Response:
        content = await _body(request, "application/json", limits.COMMAND_BYTES)
        try:
            message = json.loads(content)
            commands, serial = commands_of(message), int(message["serial"])
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            raise TurnedAway(400, "malformed") from None
        page = self._sender(request, role)
        if not page.commands.take():
            raise TurnedAway(429, "too-fast")
        if not page.handle(commands, serial):
            raise TurnedAway(409, "lost-place")
        return _reply(status=204)

    async def _frame(self, request: web.BaseRequest, role: Role) -> web.Response:
        _check_size(request.content_length, limits.FRAME_BYTES)
        page = self._sender(request, role)
        if self._camera is None or not page.visitor.filming:
            raise TurnedAway(409, "not-the-camera")
        if not page.frames.take() or self._frames_arriving.locked():
            raise TurnedAway(429, "too-fast")
        async with self._frames_arriving:
            content = await _body(request, "image/jpeg", limits.FRAME_BYTES)
        try:
            self._camera.put(content)
        except BadFile:
            raise TurnedAway(400, "not-a-picture") from None
        return _reply(status=204)

    async def _photo(self, request: web.BaseRequest, role: Role) -> web.Response:
        """It needs no open page, since a phone's browser may put the page to sleep while the photo is taken."""
        with self.pictures.turn():
            content = await _body(request, "application/octet-stream", limits.PHOTO_BYTES, limits.PHOTO_SECONDS)
            await self.pictures.add_photo(content)
        return _reply(status=204)

    async def _picture(self, request: web.BaseRequest, role: Role) -> web.Response:
        return _reply(await self.pictures.preview(), "image/jpeg")

    async def _result(self, request: web.BaseRequest, role: Role) -> web.Response:
        picture = await self._downloads.picture(request.query.get("game", ""), self._language(request))
        return _file(picture, "image/png", PICTURE, "inline")

    async def _spreadsheet(self, request: web.BaseRequest, role: Role) -> web.Response:
        return _file(await self._downloads.spreadsheet(), "text/csv", SPREADSHEET)

    async def _backup(self, request: web.BaseRequest, role: Role) -> web.Response:
        return _file(await self._downloads.backup(), "application/zip", BACKUP)

    async def _case(self, request: web.BaseRequest, role: Role) -> web.Response:
        return _file(await self._downloads.case(), "application/zip", CASE)

    async def _restore(self, request: web.BaseRequest, role: Role) -> web.Response:
        if self._restoring.locked():
            raise TurnedAway(429, "too-fast")
        async with self._restoring:
            content = await _body(request, "application/octet-stream", limits.PHOTO_BYTES, limits.PHOTO_SECONDS)
            report = await self._downloads.restore(content)
        w = Words(self._language(request))
        return _reply(json.dumps({"message": " ".join(merge_sentences(w, report))}).encode())
