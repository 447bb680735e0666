"""A live table that serves its page on loopback, and a client that speaks to it as the page does."""

import json
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from companion.computer.computer import Computer
from companion.journal.journal import Journal
from companion.loop.cameras import ChosenCamera
from companion.loop.live import Live
from companion.loop.referee import Referee
from companion.phones.service import PhoneService
from companion.presenter.context import GamePlan
from companion.settings import Settings

PATIENCE = 60.0


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


class ServedTable:
    """With `camera`, it has the loop of `play`. Without, the test gives the referee its readings."""

    def __init__(self, folder, camera="none", phones=True, engines=None):
        self.folder, self.camera, self.engines = folder, camera, engines
        self.settings = Settings(camera=camera or "none", phones=phones, phones_address="127.0.0.1:0")
        self.start()

    def start(self):
        self.stack = stack = ExitStack()
        self.referee = referee = Referee(stack.enter_context(Journal(self.folder)), settings=self.settings)
        if self.engines:
            stack.enter_context(Computer(self.engines, pause=0)).serve(referee)
        feed = stack.enter_context(ChosenCamera(self.settings)) if self.camera else None
        if feed:
            feed.follow(referee)
            stack.enter_context(Live(referee, feed))
        else:
            stop = threading.Event()
            thread = threading.Thread(target=lambda: [referee.obey(0.05) for _ in iter(stop.is_set, True)])
            thread.start()
            stack.callback(thread.join)
            stack.callback(stop.set)
        stack.enter_context(PhoneService(referee, GamePlan(), self.folder, feed and feed.phone, self.settings.phones))
        if self.status.links:
            self.settings = replace(self.settings, phones_address=urlsplit(self.url).netloc)

    def close(self):
        self.stack.close()

    @property
    def status(self):
        return self.referee.status

    @property
    def history(self):
        return self.status.history

    @property
    def url(self):
        return self.status.links.url

    def tell(self, *commands):
        for command in commands:
            before = self.status
            self.referee.submit(command)
            until(lambda before=before: self.status is not before)


def ask(url, method="GET", body=None, **headers):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, f"{parts.path}?{parts.query}", body, headers)
    return connection.getresponse()


class WirePage:
    def __init__(self, url, **query):
        self.url, self.view = url, {}
        self.response = ask(f"{url}views?{urlencode(query)}")
        assert self.response.status == 200
        self.read()

    def read(self):
        """False once the table has hung up."""
        line = self.response.readline()
        self.response.readline()
        return bool(line) and not self.view.update(json.loads(line.removeprefix(b"data: ")))

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(self.view):
            assert self.read() and time.monotonic() < deadline, self.view
        return self.view

    def post(self, route, body, kind="application/json", **headers):
        return ask(f"{self.url}{route}?page={self.view['page']}", "POST", body, Content_Type=kind, **headers)

    def tap(self, id, then=None, **more):
        assert self.post("command", json.dumps({"tap": id, "serial": self.view["serial"], **more})).status == 204
        return self.wait(lambda view: then in (None, view["kind"]))
