"""Whole evenings through the real page, in headless Chromium."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np
import pytest

from benchmarks.tally import pictures
from companion.journal.shelf import stored_games
from companion.loop.commands import Do
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.page_words import page_words
from companion.rules import CENTRE, FLOOR, GAMES, Phase
from companion.tour.stops import tour
from tests.companion.engine.games import engines
from tests.companion.engine.player import computer_screens
from tests.companion.loop.by_hand import next_command, some_deal
from tests.companion.phones.served import until
from tests.companion.presenter.lens import PlacingLens
from tests.companion.presenter.seat import sensible_move
from tests.companion.tally.games import played
from tests.tracker.table import LETTERS, ROUND, ROUND_SCORES, Table
from ui.web.wire import patch

pytest.importorskip("playwright")
from tests.companion.phones.handset import FAULTS, Handset

FILM = Path(__file__).parents[2] / "recordings" / "classic-messy-round.mp4"
TELEVISION = {"width": 1280, "height": 720}


class Lens:
    """Passes a hand-moved table's readings to whichever referee is running."""

    def __init__(self, served):
        self.served = served

    def observe(self, reading):
        self.served.referee.observe(reading)
        return []

    def tick(self, time):
        self.served.referee.tick(time)
        return []


def play_out(table, served, rng):
    letters = {colour: letter for letter, colour in LETTERS.items()}
    while not (history := served.history).over:
        game, state = history.game, history.state
        if state.phase is Phase.DEAL:
            deal = some_deal(game, state, rng)
            table.tidy().deal(" ".join("".join(map(letters.get, tiles)) for tiles in deal))
        else:
            move = sensible_move(game, state, rng)
            table.take(move.colour, move.source).put(move.player, move.to)
            del table.rows[move.player][FLOOR][7:]
            table.wait(2)
        assert served.history is not history


@pytest.mark.long
def test_a_whole_game_with_a_flag_a_question_a_correction_and_a_restart(browser, serve):
    served, table = serve(camera=None), Table(deal=None)
    table.tracker = Lens(served)
    table.deal("RRRB BBYY KKWR YYYY WBKK")
    with (
        Handset(browser, served.url) as ann,
        Handset(browser, served.url, "fa-IR") as omid,
        Handset(browser, served.status.links.watch_url, size=TELEVISION) as television,
    ):
        ann.sit(0, "<b>Аня</b>")
        omid.sit(1, "امید")
        assert omid.page.evaluate("document.dir") == "rtl"
        table.play(*ROUND[0])
        omid.says("نوبت شماست", ".call").shows("play")
        ann.says("امید", "h1").says("<b>Аня</b>", ".card.own")
        assert ann.page.locator(".call").count() == 0
        assert ann.page.get_by_role("img", name="Line 3: 3 red").count() == 1

        table.cover(1).play(1, 1, "yellow", 1).play(*ROUND[2]).wait(32)
        right = [answer.moves[0].to for answer in served.status.question.answers].index(1)
        ann.shows("question")
        omid.shows("question").tap(f"answer-{right}")
        ann.shows("play")
        table.cover()

        table.take("black", 2).put(1, 3, count=1).put(1, 4, count=1).wait(6)
        ann.shows("flag")
        television.says("one place", ".banner")
        table.lift(1, 4).put(1, 3).wait(2)
        ann.shows("play").says("Your turn", ".call")

        ann.tap("menu", "by-hand").shows("enter-take").tap("take-4-black", "to-4")
        until(lambda: len(served.history.turns) == 5)
        ann.tap("menu", "moves").shows("moves").tap("step-5", "take-4-black", "to-1").shows("moves")
        until(lambda: served.history.turns[-1].move.to == 1)
        table.take("black", 4).put(0, 1)

        served.close()
        ann.says("cannot be reached", "#trouble")
        served.start()
        table.wait()
        omid.says("نوبت شماست", ".call")
        ann.shows("play")
        for move in ROUND[5:]:
            table.play(*move)
        assert served.history.state.scores == ROUND_SCORES
        ann.shows("round-end").tap("skip").shows("deal")

        play_out(table, served, Random(1))
        ann.shows("round-end").tap("skip").shows("game-end")
        final = served.history.result.scores
        for handset in (ann, television):
            handset.says("".join(map(str, sorted(final, reverse=True))), "tbody tr:last-child")
        assert television.page.locator("[data-tap]").count() == 0
    [stored] = stored_games(served.folder)
    assert (stored.summary.players, stored.summary.scores) == (("<b>Аня</b>", "امید"), final)
    assert [move.source for move in (turn.move for turn in served.history.turns[:6])] == [0, 1, 3, 2, 4, CENTRE]


@pytest.mark.long
def test_a_game_is_scored_from_uploaded_photos_and_a_cell_is_corrected(browser, serve, tmp_path):
    game, rounds, rng, paths = GAMES["classic"], played("classic", 3, 1), Random(1), []
    for number, round_ in enumerate(rounds):
        [picture] = pictures(game, round_.turns[-1], rng, singly=False, cubes=False)
        cv2.imwrite(str(path := tmp_path / f"IMG_{number + 8}.jpg"), picture)
        paths.append(path)
    (notes := tmp_path / "notes.jpg").write_text("no picture")
    served = serve()
    with Handset(browser, served.url) as phone:
        phone.shows("ways").tap("photos").shows("photos-start")
        phone.upload(notes).says("no picture that can be read", "#trouble")
        phone.upload(paths[0]).shows("photos").says("End of round 1")
        scores = served.history.state.scores
        assert sorted(scores) == sorted(rounds[0].after.scores)

        player = scores.index(max(scores))
        line = served.history.rounds[0].reasons[player][0].line
        phone.tap(f"cell-{player}-lines-{line}-0").shows("photo-cell").tap("tile-none")
        until(lambda: served.history.state.scores[player] < scores[player])
        phone.shows("photos").page.wait_for_timeout(100)
        phone.says(str(served.history.state.scores[player]), f".card[data-seat='{player}'] .score").tap("undo")
        until(lambda: served.history.state.scores == scores)

        served.close()
        served.start()
        phone.page.reload()
        phone.upload(*paths[:0:-1]).shows("game-end")
    [stored] = stored_games(served.folder)
    assert stored.summary.finished and sorted(stored.summary.scores) == sorted(game.final_scores(rounds[-1].after))


def as_y4m(film, seconds, path):
    with av.open(str(film)) as video, path.open("wb") as out:
        stream = video.streams.video[0]
        out.write(f"YUV4MPEG2 W{stream.width} H{stream.height} F{round(stream.average_rate)}:1 Ip C420jpeg\n".encode())
        for frame in video.decode(stream):
            if frame.time > seconds:
                break
            out.write(b"FRAME\n" + frame.to_ndarray(format="yuv420p").tobytes())


@pytest.mark.long
def test_a_film_given_to_the_browser_as_its_camera_is_followed_over_https(launch, serve, tmp_path):
    moves = json.loads(FILM.with_suffix(".json").read_text())["rounds"][0]["moves"][:2]
    as_y4m(FILM, 22, film := tmp_path / "film.y4m")
    served, followed = serve(), []
    served.referee.listeners.append(lambda _, after, events: events and followed.append(after.history))
    flags = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"

    def same(history):
        seen = [history.game.move_fields(turn.move) for turn in history.turns[:2] if turn.move]
        return [(m["colour"], m["to"]) for m in seen] == [(m["colour"], m["to"]) for m in moves]

    with (
        launch(*flags, f"--use-file-for-fake-video-capture={film}") as browser,
        Handset(browser, served.url.replace("127.0.0.1", "table.test"), "fa") as phone,
    ):
        phone.tap("phone-camera").shows("camera-warning").tap("secure").shows("phone-camera")
        assert phone.page.url.startswith("https://") and phone.page.evaluate("document.dir") == "rtl"
        phone.tap("film")
        until(lambda: served.status.camera is Camera.RUNNING)
        phone.shows("aiming")
        phone.page.locator(".finder video").wait_for()
        phone.page.locator(".over polygon").nth(6).wait_for()
        phone.tap("scores").shows("play")
        until(lambda: any(map(same, followed)), 120)
        phone.tap("menu", "stop-filming")
        until(lambda: served.status.camera is Camera.NONE)
        phone.page.locator("video").wait_for(state="detached")
    film.unlink()


def test_a_phone_that_lost_the_network_catches_up_and_keeps_its_language(browser, serve):
    served, rng = serve(), Random(2)
    served.tell(Do(Match.new_game, "classic", 2, ("Ann", "Bo")))
    with Handset(browser, served.url) as phone:
        phone.page.get_by_role("button", name="فارسی").tap()
        phone.says("پخش کنید", "h1").context.set_offline(True)
        phone.page.evaluate("dispatchEvent(new Event('online'))")
        phone.says("در دسترس نیست", "#trouble")
        for _ in range(2):
            served.tell(next_command(served.history, rng))
        phone.context.set_offline(False)
        phone.shows("enter-take").says("Bo", "h1").page.reload()
        phone.says("نوبت", "h1")


@pytest.mark.long
@pytest.mark.parametrize(("game", "players", "language"), [("sintra", 4, "en"), ("nine-row", 2, "fa")])
@pytest.mark.usefixtures("fresh_reviews")
def test_every_screen_of_the_touchscreen_fits_a_phone_and_has_its_labels(browser, serve, game, players, language):
    with Handset(browser, serve().url) as phone:
        phone.page.route("**/views?*", lambda route: route.fulfill(body=f"data: {message}\n\n"))
        found = {}
        others = ((f"engine-{name}", view) for name, view in computer_screens(game, language, players))
        for name, view in (*tour(game, language, players), *others):
            message = patch(None, replace(view, kind=name), words=page_words(language))
            phone.page.evaluate("dispatchEvent(new Event('online'))")
            phone.page.locator(f"#page[data-kind='{name}']").wait_for()
            found[name] = phone.page.evaluate(FAULTS)
    assert len(found) > 25 and {name: faults for name, faults in found.items() if faults} == {}


HEARING = """() => {
  window.heard = [];
  speechSynthesis.getVoices = () => [];
  speechSynthesis.speak = ({ lang, text }) => heard.push(`${lang}: ${text}`);
}"""


def test_a_flag_is_read_aloud_if_asked_seen_close_up_and_denied(browser, serve):
    served, table = serve(camera=None), Table(deal=None)
    table.tracker = PlacingLens(served.referee)
    table.deal("RRRB BBYY KKWR YYYY WBKK").play(*ROUND[0])
    served.referee.show_preview(np.full((800, 1000, 3), 128, np.uint8))
    with Handset(browser, served.url) as ann, Handset(browser, served.url, "fa-IR") as omid:
        for phone in (ann, omid):
            phone.page.evaluate(HEARING)
        ann.page.get_by_role("button", name="Read aloud").tap()
        table.take("yellow", 3).put(0, 3).wait(6)
        omid.shows("flag")
        assert ann.shows("flag").page.get_by_role("img", name="Player 1, factory 4").count() == 1
        assert ann.page.evaluate("heard")[1].startswith("en: Player 1: it is Player 2's turn.")
        assert omid.page.evaluate("heard") == []
        ann.tap("close-up").shows("close-up")
        assert until(lambda: ann.page.evaluate("document.querySelector('.finder canvas:not(.blank)')?.width")) < 400
        ann.tap("camera-wrong").shows("camera-wrong").tap("deny")
        omid.shows("play")
        assert len(ann.page.evaluate("heard")) == 2


@pytest.mark.long
def test_a_game_against_the_computer_is_played_and_reviewed_on_the_page(browser, serve, fresh_reviews):
    served, rng = serve(engines=engines()), Random(4)
    with Handset(browser, served.url) as phone:
        phone.tap("against", "game-classic", "level-1")
        while not (history := until(lambda: served.status.awaited is None and served.history)).over:
            if history.state.phase is Phase.DEAL:
                phone.tap("skip", "deal")
            else:
                # A tap on the table as it was before the computer's move is dropped, as it should be.
                takes = {f"take-{source}-{colour}" for source, colour in history.game.takes(history.state)}
                until(lambda takes=takes: phone.keys("take-") == takes)
                move = sensible_move(history.game, history.state, rng)
                phone.tap(f"take-{move.source}-{move.colour}", f"to-{move.to}")
            until(lambda history=history: served.history is not history)
        phone.tap("skip", "review").shows("analysis").says("Accuracy").tap("point-3")
        phone.page.locator("#page:is([data-kind=review], [data-kind=better])").wait_for()
