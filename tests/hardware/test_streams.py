"""Against a stand-in for a phone's camera app, on this machine."""

import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice

import cv2
import pytest

from hardware.errors import BadSource, CameraLost
from hardware.feed import CameraState, Feed
from hardware.streams import StreamCamera
from tests.hardware.media import card, eventually, is_card, write_film

JPEG = cv2.imencode(".jpg", card(640, 480))[1].tobytes()


class Phone(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits += 1
        if self.path in self.server.pages:
            kind, body = self.server.pages[self.path]
            self.begin(kind, len(body) if kind != "video/mp2t" else None)
            self.wfile.write(body)
        elif self.path == "/video" and self.server.filming:
            self.begin("multipart/x-mixed-replace; boundary=frame")
            with suppress(OSError):
                self.film()
        else:
            self.send_error(401 if self.path.startswith("/private") else 404)

    def begin(self, kind, length=None):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        if length:
            self.send_header("Content-Length", length)
        self.end_headers()

    def film(self):
        for _ in range(3000):
            if not self.server.filming:
                return
            if not self.server.frozen:
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(JPEG))
                self.wfile.write(JPEG + b"\r\n")
            time.sleep(0.01)

    def log_message(self, *_):
        pass


@pytest.fixture
def phone():
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.filming, server.frozen, server.visits = True, False, 0
        server.pages = {"/": ("text/html", b"<html>Camera app</html>" * 20), "/shot.jpg": ("image/jpeg", JPEG)}
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.filming = False
        server.shutdown()


def first(address, how_many=1, clock=time.monotonic):
    with closing(StreamCamera(address).frames(clock)) as frames:
        return list(islice(frames, how_many))


def test_a_phones_stream_is_thinned_and_in_colour(phone):
    ticks = count()
    frames = first(f"{phone.address}/video", 3, clock=lambda: next(ticks) / 10)
    assert [frame.time for frame in frames] == [0, 0.2, 0.4]
    assert is_card(frames[1].picture())
    assert frames[1].small().shape == (240, 320)


def test_an_address_of_one_picture_is_asked_again_and_again(phone):
    assert [is_card(frame.picture()) for frame in first(f"{phone.address}/shot.jpg", 2)] == [True, True]
    assert phone.visits >= 2


def test_an_h264_stream_and_its_backlog(phone, tmp_path):
    phone.pages["/live"] = ("video/mp2t", write_film(tmp_path / "a.ts", [card()] * 10).read_bytes())
    seconds = count()  # a machine that takes a second over each fifth of a second
    frames = first(f"{phone.address}/live", 4, clock=lambda: next(seconds))
    assert all(is_card(frame.picture()) for frame in frames)
    assert phone.visits == 2


@pytest.mark.parametrize(("switch", "broken"), [("filming", False), ("frozen", True)])
def test_the_game_goes_on_when_the_phone_returns(phone, switch, broken):
    with Feed(StreamCamera(f"{phone.address}/video", timeouts=(5, 0.3)), retry_seconds=0.02) as feed:
        eventually(feed.next)
        setattr(phone, switch, broken)
        assert "127.0.0.1" in eventually(lambda: feed.problem)
        feed.next(0)
        setattr(phone, switch, not broken)
        eventually(lambda: feed.next() and feed.state == CameraState.RUNNING)


@pytest.mark.parametrize(
    ("path", "advice"), [("/", "often /video"), ("/nothing", "often /video"), ("/private?key=hush", "password")]
)
def test_a_wrong_address_says_what_to_change_and_shows_no_secret(phone, path, advice):
    with pytest.raises(CameraLost, match=advice) as raised:
        first(phone.address.replace("//", "//ann:hush@") + path)
    assert "hush" not in str(raised.value)


def test_a_file_on_a_server_is_not_raced_through(phone, tmp_path):
    film = write_film(tmp_path / "a.mp4", [card()] * 10, movflags="faststart")
    phone.pages["/a.mp4"] = ("video/mp4", film.read_bytes())
    with pytest.raises(BadSource, match="Download it"):
        first(f"{phone.address}/a.mp4")


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("rtsp://ann:p@ss@127.0.0.1:554/live?key=1", "rtsp://127.0.0.1:554/***"),
        ("rtsp://127.0.0.1/user=ann&password=x&channel=1", "rtsp://127.0.0.1/***"),
        ("http://[::1]:8080/t0ken/video", "http://[::1]:8080/***"),
    ],
)
def test_a_streams_name_holds_no_secret(address, name):
    assert StreamCamera(address).name == name
