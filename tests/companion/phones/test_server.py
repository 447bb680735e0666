import io
import json
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from http.client import HTTPSConnection
from random import Random
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.cli.table import say_code
from companion.history import Keeping
from companion.loop.commands import ChangeSettings, Do
from companion.loop.status import About
from companion.match import Match
from companion.phones import limits
from companion.phones.certificate import secure_context
from companion.phones.keys import stored_secrets
from companion.phones.network import best_address
from companion.presenter.pages.phones import qr_modules
from companion.settings import SettingsFile, settings_path
from tests.companion.loop.by_hand import next_command
from tests.companion.phones.served import PATIENCE, WirePage, ask, until
from ui.model import Header, Invitation, View
from ui.window import save_picture

ROUTES = ("", "main.js", "words", "views", "picture", "command", "frame", "photo")


@pytest.fixture
def table(serve):
    """A classic game, three moves in."""
    served, rng = serve(), Random(0)
    served.tell(Do(Match.new_game, "classic", 2, ("Ann", "Bo")))
    for _ in range(4):
        served.tell(next_command(served.history, rng))
    return served


def address(url):
    return urlsplit(url).hostname, urlsplit(url).port


def picture(size, kind="JPEG"):
    Image.new("L", size).save(data := io.BytesIO(), kind)
    return data.getvalue()


def test_no_port_is_open_until_it_is_asked_for_and_it_closes_again(serve):
    served = serve(phones=False)
    assert served.status.links is None
    served.tell(ChangeSettings({"phones": True}))
    url = until(lambda: served.status.links).url
    assert ask(url).status == 200 and SettingsFile(settings_path(served.folder)).load().phones
    served.tell(ChangeSettings({"phones": False}))
    until(lambda: served.status.links is None)
    with pytest.raises(ConnectionRefusedError):
        ask(url)


def test_a_port_that_is_taken_is_a_notice_and_play_goes_on(serve):
    served = serve(phones=False)
    with socket.create_server(("127.0.0.1", 0)) as other:
        served.tell(ChangeSettings({"phones": True, "phones_address": f"127.0.0.1:{other.getsockname()[1]}"}))
        [notice] = until(lambda: served.status.notices)
    assert notice.code is About.NO_PHONES and "Choose another port" in notice.text


def test_without_a_secret_a_request_learns_nothing(table):
    origin = f"http://{urlsplit(table.url).netloc}"
    for start in (f"{origin}/", f"{origin}/{'a' * 22}/", table.url[:-2] + "/", f"{origin}/%ff%00/"):
        answers = [ask(start + route, method) for route in ROUTES for method in ("GET", "POST")]
        assert {answer.status for answer in answers} == {403}
        [text] = {answer.read() for answer in answers}
        assert b"Ann" not in text


def test_a_watcher_changes_nothing_and_never_sees_the_players_link(table):
    player, watcher = WirePage(table.url), WirePage(table.status.links.watch_url, open="secure", filming=1, place=0)
    assert watcher.view["kind"] == "scoreboard" and not watcher.view["actions"] and "Ann" in json.dumps(watcher.view)
    assert table.url.split("/")[-2] not in json.dumps(watcher.view)
    watcher.view["page"] = player.view["page"]
    undo = json.dumps({"tap": "undo", "serial": player.view["serial"]})
    assert {watcher.post(route, undo).status for route in ROUTES} == {403}
    assert ask(watcher.url + "picture").status == 403
    assert WirePage(watcher.url, page=player.view["page"]).view["kind"] == "scoreboard"
    assert len(table.history.turns) == 3


def test_another_site_cannot_act_through_a_browser(table):
    page = WirePage(table.url)
    undo = json.dumps({"tap": "undo", "serial": page.view["serial"]})
    assert page.post("command", undo, Origin="http://other.test").status == 403
    assert page.post("command", undo, Origin="null").status == 403
    assert page.post("command", undo, Sec_Fetch_Site="cross-site").status == 403
    assert page.post("command", undo, "text/plain").status == 415
    headers = ask(table.url).headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"] and "Set-Cookie" not in headers
    assert len(table.history.turns) == 3


def test_two_people_who_undo_at_once_take_back_one_move(table):
    first, second = WirePage(table.url), WirePage(table.url)
    first.tap("undo")
    until(lambda: len(table.history.turns) == 2)
    second.tap("undo")
    second.wait(lambda view: "too late" in json.dumps(view["banner"]))
    assert len(table.history.turns) == 2


def test_two_people_who_type_their_names_at_once_both_get_them(serve):
    served = serve()
    served.tell(Do(Match.new_game, "classic", 2))
    pages = [WirePage(served.url), WirePage(served.url)]
    for seat, page in enumerate(pages):
        page.tap("seat", "seats")
        page.tap(f"seat-{seat}", "keyboard")
    for page, name in zip(pages, (" Ine\u0302s\u202e\n", "李" * 30), strict=True):
        page.tap("done", text=name)
    until(lambda: served.history.names == ("Inês", "李" * 16))


def test_new_links_shut_out_everybody_but_whoever_asked_and_last_through_a_restart(table):
    old, asker, other = table.status.links, WirePage(table.url), WirePage(table.url)
    for id, then in (("menu", "menu"), ("phones", "phones"), ("renew", "renew-links"), ("yes", None)):
        asker.tap(id, then)
    moved = asker.wait(lambda view: "moved" in view)["moved"]
    until(lambda: not other.read())
    until(lambda: moved in table.url)
    assert "moved" not in other.view and [ask(url).status for url in vars(old).values()] == [403, 403]
    new = table.status.links
    table.close()
    table.start()
    assert table.status.links == new
    assert sys.platform == "win32" or (table.folder / "phones.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("stored", [b"", b"[]", b'{"version": 1, "player": "a", "watcher": "b"}', b"\xff"])
def test_damaged_secrets_are_replaced(tmp_path, stored):
    (tmp_path / "phones.json").write_bytes(stored)
    assert len((made := stored_secrets(tmp_path)).player) == 22 and stored_secrets(tmp_path) == made


@pytest.mark.parametrize(
    "body",
    ["", "[]", "[" * 3000, '{"tap": 3, "serial": 0}', '{"tap": "undo"}', '{"drag": 0, "to": [NaN, 0], "serial": 0}'],
)
def test_a_malformed_command_is_refused(table, body):
    assert WirePage(table.url).post("command", body).status == 400


def test_uploads_past_their_limits_are_refused_before_they_are_sent(table):
    page = WirePage(table.url)
    assert page.post("photo", b"x", "application/octet-stream").status == 409
    table.tell(Do(Match.new_game, "classic", 2, keeping=Keeping.PHOTOS))
    for route, most in (("command", 4_000), ("frame", 4_000_000), ("photo", 25_000_000)):
        answer = page.post(route, None, Content_Length=str(most + 1))
        assert answer.status == 413 and str(most // 1000) in json.load(answer)["error"]
    refusals = {"too-many-pixels": picture((8000, 8000), "PNG"), "no-board": picture((640, 480)), "not-a-picture": b"x"}
    for code, photo in refusals.items():
        assert json.load(page.post("photo", photo, "application/octet-stream"))["code"] == code


def test_only_the_last_phone_to_offer_is_the_camera_and_it_goes_on_after_a_restart(serve):
    served = serve()
    first, second = (WirePage(served.url, secure=1, open="secure") for _ in range(2))
    assert first.post("frame", picture((640, 480)), "image/jpeg").status == 409
    first.tap("film", "aiming")
    until(lambda: served.status.settings.camera == "phone")
    for frame, status in ((picture((640, 480)), 204), (picture((5000, 4000)), 400), (b"\xff\xd8", 400)):
        assert first.post("frame", frame, "image/jpeg").status == status
    second.tap("film", "aiming")
    first.wait(lambda view: not view["own"].get("filming"))
    assert first.post("frame", picture((640, 480)), "image/jpeg").status == 409
    served.close()
    served.start()
    assert SettingsFile(settings_path(served.folder)).load().camera == "auto"
    second = WirePage(served.url, page=second.view["page"], filming=1)
    until(lambda: served.status.settings.camera == "phone")
    second.tap("stop-filming")
    until(lambda: served.status.settings.camera == "none")


def test_watchers_cannot_crowd_out_the_players(table):
    watch_url = table.status.links.watch_url
    watchers = [WirePage(watch_url) for _ in range(limits.MOST_PAGES)]
    refused = ask(watch_url + "views")
    assert refused.status == 503 and "32" in json.load(refused)["error"]
    assert WirePage(table.url).view["kind"] == "enter-take"
    watchers.pop().response.close()
    until(lambda: ask(watch_url + "views").status == 200)


def test_too_many_commands_are_refused(table, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS", (0, 3))
    page = WirePage(table.url)
    nothing = json.dumps({"tap": "nothing", "serial": page.view["serial"]})
    assert [page.post("command", nothing).status for _ in range(4)] == [204, 204, 204, 429]


def test_silent_slow_and_garbled_clients_hold_up_neither_the_game_nor_a_page(table, capfd):
    rng, path = Random(1), urlsplit(table.url).path
    openings = [b"", b"GET /", b"\x16\x03", b"\x16" * 50, b"\0\xff\r\n\r\n"] * 30
    openings += [f"GET {path}views HTTP/1.1\r\nHost: a\r\n\r\n".encode()] * 3  # which never read
    openings += [f"POST {path}command HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n{{".encode()] * 3
    with ExitStack() as stack:
        for opening in openings:
            stack.enter_context(socket.create_connection(address(table.url), PATIENCE)).sendall(opening)
        page = WirePage(table.status.links.watch_url)
        while not table.history.over:
            table.tell(next_command(table.history, rng))
        page.wait(lambda view: view["body"]["type"] == "Results")
    assert capfd.readouterr().err == ""


def test_a_connection_that_shows_no_secret_is_dropped(table, monkeypatch):
    monkeypatch.setattr(limits, "STRANGER_SECONDS", 0.1)
    with socket.create_connection(address(table.url), PATIENCE) as silent:
        silent.sendall(b"GET / HT")
        with pytest.raises(ConnectionError):
            silent.recv(1) or silent.sendall(b"T" * 10**7)


def test_the_same_port_speaks_https_with_a_certificate_that_is_made_once(table):
    stored = table.folder / "phones.pem"
    assert not stored.exists()
    ssl.get_server_certificate(address(table.url))
    made = stored.read_bytes()
    table.close()
    table.start()
    connection = HTTPSConnection(*address(table.url), context=ssl.create_default_context(cafile=stored))
    connection.request("GET", urlsplit(table.url).path)
    assert connection.getresponse().status == 200 and stored.read_bytes() == made
    secure_context(table.folder, "127.0.0.1", datetime.now(UTC) + timedelta(days=900))
    assert stored.read_bytes() != made


def test_the_link_has_the_home_networks_address():
    adapters = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth0", "169.254.3.4"), ("wlan0", "10.0.0.7")]
    assert (best_address(adapters), best_address([])) == ("10.0.0.7", "127.0.0.1")


def test_play_with_no_camera_and_no_screen_prints_the_code_and_the_links(tmp_path):
    command = [sys.executable, "-m", "companion", "play", "--camera", "none", "--headless", "--json"]
    command += ["--data-dir", tmp_path, "--phones"]
    with subprocess.Popen([*command, "127.0.0.1:0"], stdout=-1, stderr=-1, encoding="utf-8") as play:
        try:
            links = next(event for line in play.stdout if (event := json.loads(line))["type"] == "phones")
            assert [WirePage(links[key]).view["kind"] for key in ("url", "watch_url")] == ["ways", "scoreboard"]
        finally:
            play.terminate()
        assert "█▀" in play.stderr.read() and play.wait(PATIENCE) == 0
    assert not SettingsFile(settings_path(tmp_path)).load().phones
    refused = subprocess.run([*command, "99999"], capture_output=True, text=True, check=False)
    assert refused.returncode == 2 and "a port from 0 to 65535" in refused.stderr


def test_the_codes_on_the_screen_and_in_the_terminal_scan_as_the_link(tmp_path, capfd):
    url = "http://192.168.1.20:8420/Zm9vYmFyYmF6cXV4MTIzNA/"
    view = View("phones", Header(""), Invitation("", "", url, qr_modules(url)))
    save_picture(view, (800, 480), tmp_path / "screen.png")
    capfd.readouterr()
    say_code(url)
    lines = capfd.readouterr().err.splitlines()
    light = np.array([[block in lit for block in line] for line in lines for lit in ("█▀", "█▄")], np.uint8)
    pictures = cv2.imread(str(tmp_path / "screen.png")), 255 * np.kron(light, np.ones((8, 8), np.uint8))
    assert [cv2.QRCodeDetector().detectAndDecode(picture)[0] for picture in pictures] == [url, url]
