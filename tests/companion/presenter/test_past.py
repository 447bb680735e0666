"""Past games and the rules in brief, by touch and by buttons."""

from dataclasses import replace
from datetime import date, datetime
from random import Random

import pytest

from companion.games import part
from companion.history import Counted, Keeping, Placed, Totalled
from companion.journal.bg_stats import play_link
from companion.journal.journal import Journal
from companion.journal.shelf import PastGame, Summary
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter import lessons
from companion.presenter.dates import day
from companion.presenter.focus import Focus
from companion.presenter.pages.phones import qr_modules
from companion.presenter.result_picture import result_picture
from companion.presenter.words import Words
from companion.rules import GAMES, Move, Position, total
from companion.simulation import Simulation, Story
from tests.companion.loop.by_hand import new_game, tell
from tests.companion.presenter.seat import Seat
from ui.commands import Type


class AtTheButtons(Seat):
    """Reaches everything with "next" and "confirm"."""

    def tap(self, *ids):
        for id in ids:
            for _ in range(60):
                view = self.view
                if view.focus in (id, Focus(view).group_of(id) or id):
                    self.press("confirm")
                    if view.focus == id:
                        break
                else:
                    self.press("next")
            else:
                pytest.fail(f"the buttons never reach {id}")
        return self.view


@pytest.fixture
def referee(tmp_path):
    with Journal(tmp_path) as journal:
        yield Referee(journal)


@pytest.fixture(params=[Seat, AtTheButtons])
def seat(request, referee):
    """Games 1 and 2 are finished, 3 was left, and 4 is under way."""
    rng = Random(2)
    for names in (("Ann", "Bo"), ("Anm", "Bo")):
        new_game(referee, rng, names=names, steps=14)
        tell(referee, Do(Match.end_game))
    new_game(referee, rng, "nine-row", ("Cy", "Di"), steps=5)
    new_game(referee, rng, names=("Ed", "Flo"), steps=3)
    return request.param(referee)


def retype(seat, name):
    seat.tap("type")
    while seat.view.body.entry:
        seat.tap("delete")
    seat.presenter.handle(Type(name))
    return seat.tap("done")


@pytest.mark.parametrize("game", GAMES)
def test_a_past_game_opens_as_it_ended_and_goes_move_by_move(referee, game):
    history = new_game(referee, Random(4), game).history
    seat = Seat(referee)
    ended = seat.view.body
    assert seat.tap("share").kind == "share"
    tell(referee, Do(Match.new_game, "classic", 3))
    assert seat.tap("back", "menu", "past", "game-1").body == ended
    assert {c.seat: c.score for c in seat.tap("review").body.cards} == {c.seat: c.score for c in ended.cards}
    seen = [seat.tap("round").body]
    while "next" in seat.ids:
        seen.append(seat.tap("next").body)
    assert seen[0].last_move == "Round 1 is dealt"
    assert sum(bool(body.last_pieces) for body in seen) == sum(turn.count > 0 for turn in history.turns)
    ends = [body for body in seen if body.last_move.startswith("End of round")]
    assert [tuple(int(card.score.replace("−", "-")) for card in body.cards) for body in ends] == [
        round_.scores for round_ in history.rounds
    ]


def test_a_game_of_which_only_the_totals_were_kept_opens_too(referee):
    tell(
        referee,
        Do(Match.new_game, "classic", 2, keeping=Keeping.PAD),
        Do(Match.keep_score, Totalled(0, (40, 52), (1,))),
        Do(Match.new_game),
    )
    seat, shelf = Seat(referee), referee.status.shelf
    assert seat.tap("menu", "past", "game-1").body.headline == "Player 2 wins"
    assert [card.score for card in seat.tap("review", "round").body.cards] == ["40", "52"]
    assert result_picture(shelf.games[0], shelf.read(1), "en") == result_picture(shelf.games[0], None, "en")


def test_a_game_on_the_score_pad_is_resumed_and_reviewed(referee):
    board = Counted(0, 0, (Placed(0, ("lines", 0, 0), "blue"),))
    tell(
        referee, Do(Match.new_game, "classic", 2, keeping=Keeping.PAD), Do(Match.keep_score, board), Do(Match.new_game)
    )
    seat = Seat(referee)
    assert seat.tap("menu", "past", "game-1", "resume").kind == "set-out" and "factories" not in seat.ids
    assert seat.tap("go-on").kind == "pad"
    tell(referee, Do(Match.keep_score, Counted(0, 1, ())), Do(Match.end_game), Do(Match.new_game, "classic", 3))
    first = seat.tap("menu", "past", "game-1", "review", "round").body
    assert first.last_move == "Player 1's board, before it is scored"
    assert [card.outlook for card in seat.tap("next", "next").body.cards] == ["+1", ""]


def test_a_game_whose_moves_were_lost_still_shows_and_shares_its_result(seat):
    status = seat.referee.status
    seat.referee.status = replace(status, shelf=replace(status.shelf, read=lambda game: None))
    view = seat.tap("menu", "past", "game-1")
    assert view.header.subtitle.endswith("its moves were lost") and "review" not in seat.ids
    assert [line.value for line in view.body.lines] == list(map(str, status.shelf.find(1).summary.scores))
    assert seat.tap("share").kind == "share"


def test_resuming_shows_the_table_to_set_and_waits(seat):
    assert seat.tap("menu", "past", "game-3", "resume").kind == "resume-game"
    assert (seat.tap("yes").kind, seat.referee.status.paused) == ("set-out", True)
    drawn = sorted(cell.piece for cell in seat.view.body.offer.cells if cell.piece != "marker")
    state = seat.history.state
    assert drawn == sorted([*(tile for tiles in state.factories for tile in tiles), *set(state.centre)])
    assert (seat.tap("go-on").kind, seat.history.names) == ("enter-take", ("Cy", "Di"))
    assert [row.id for row in seat.tap("menu", "past").body.rows] == ["game-4", "game-2", "game-1"]


def test_the_camera_follows_a_resumed_game_to_its_end(tmp_path):
    simulation = Simulation(Story("classic", 2, 3))
    readings, later = list(simulation.readings()), 5000.0

    def watch(referee, some, delay=0.0):
        for now, reading in some:
            referee.observe(replace(reading, time=now + delay)) if reading else referee.tick(now + delay)

    half = len(readings) // 2
    with Journal(tmp_path) as journal:
        referee = Referee(journal, camera=Camera.RUNNING)
        watch(referee, readings[:half])
        tell(referee, Do(Match.new_game))
        another = list(Simulation(Story("classic", 3, 4)).readings())
        watch(referee, another[: len(another) // 8], readings[half][0])
        assert referee.status.history.players == 3
        seat = Seat(referee)
        seat.tap("menu", "past", "game-1", "resume", "yes")
        steps = seat.history.steps
        watch(referee, another[len(another) // 8 : len(another) // 4], readings[half][0])  # the table is being set
        assert seat.history.steps == steps
        referee.tick(readings[half][0] + later)
        seat.tap("go-on")
        watch(referee, readings[half:], later)
        assert list(seat.history.result.scores) == simulation.truth()["final_scores"]
        assert (referee.status.flag_log, referee.status.shelf.present) == ((), 1)
        assert seat.history.time < later


def test_the_longest_names_still_fit_a_code():
    summary = Summary("sintra", tuple("🎲" * 40 + seat for seat in "abcd"), (100,) * 4, (0,), 6)
    assert qr_modules(play_link(PastGame(1000, datetime.now(), summary)))


def test_a_game_is_deleted_and_brought_back_at_once_or_later(seat):
    assert seat.tap("menu", "past", "game-2", "delete").kind == "game-deleted"
    assert seat.tap("undelete").kind == "past-game"
    assert [row.id for row in seat.tap("delete", "back").body.rows] == ["game-3", "game-1"]
    assert {row.label for row in seat.tap("standings").body.rows} == {"Ann", "Bo"}
    assert len(seat.tap("back", "manage", "deleted", "undelete-2", "back", "back").body.rows) == 3


def open_player(seat, name):
    return seat.tap(next(row.id for row in seat.view.body.rows if row.label == name))


def test_a_misspelt_name_is_merged_after_asking(seat):
    seat.tap("menu", "past", "standings")
    assert [row.label for row in open_player(seat, "Anm").body.rows] == ["Against Bo"]
    seat.tap("mend")
    assert retype(seat, "Bo").kind == "name-clash"
    seat.tap("back", "mend")
    assert retype(seat, "Ann").body.headline == "Are Anm and Ann one player?"
    rows = seat.tap("yes").body.rows
    assert {row.label for row in rows} == {"Ann", "Bo"} and all("in 2 games" in row.detail for row in rows)


def test_a_name_is_changed_in_one_game_only(seat):
    seat.tap("menu", "past", "game-1", "names", "name-1")
    assert [row.label for row in retype(seat, "Bea").body.rows] == ["Ann", "Bea"]
    assert [past.summary.players[1] for past in seat.referee.status.shelf.games] == ["Di", "Bo", "Bea"]


def test_the_screen_shows_each_link_as_a_code(seat):
    assert seat.tap("menu", "past", "game-1", "share", "bg-stats").body.url.startswith("https://app.bgstatsapp.com/")
    assert seat.tap("back", "picture").kind == "phones-off"
    seat.tap("on")
    assert seat.referee.status.settings.phones


@pytest.mark.parametrize("sitting", [Seat, AtTheButtons])
@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_its_lessons_each_with_a_picture(sitting, game):
    seat = sitting()
    pages = [seat.tap("menu", "how-to-play", game).body]
    while seat.tap("next").kind == "lesson":
        pages.append(seat.view.body)
    assert len({page.headline for page in pages}) == len(lessons.lessons_of(game))
    assert all(any(cell.piece for cell in page.drawing.cells) for page in pages)


@pytest.mark.parametrize("game", GAMES)
def test_every_board_in_the_lessons_is_legal(game):
    for lesson in lessons.lessons_of(game):
        if isinstance(lesson.draw, lessons.Example):
            assert GAMES[game].problems(GAMES[game].cells(lesson.draw.state(GAMES[game]), 0)) == (), lesson.headline


@pytest.mark.parametrize(
    ("game", "example"),
    [("classic", part("classic", "lessons").SCORE), ("nine-row", part("nine-row", "lessons").SCORE)],
)
def test_the_rules_give_the_five_points_of_the_lesson(game, example):
    cells = dict(example.cells)
    _, row, _ = new = next(cell for cell, mark in example.marks.items() if mark == "right")
    cells |= dict.fromkeys((("lines", row, column) for column in range(row + 1)), cells.pop(new))
    (reason,) = GAMES[game].appraise(cells).round
    assert (reason.points, reason.cells[0], set(reason.cells)) == (5, new, set(example.marks))


def test_the_rules_give_the_seven_points_of_sintras_lesson():
    game = GAMES["sintra"]
    cells = {cell: tile for cell, tile in part("sintra", "lessons").SCORE.cells.items() if cell[:2] != ("windows", 2)}
    state = game.adopt(part("sintra", "lessons").SCORE.state(game), Position((cells, {}), (("blue",) * 5,) * 5))
    assert total(game.move_reasons(state, Move(0, 0, "blue", 2, ("blue", None)))) == 7


def test_persian_dates_are_in_the_solar_calendar():
    assert (day(Words("fa"), date(2026, 3, 21)), day(Words(), date(2026, 3, 21))) == ("۱ فروردین ۱۴۰۵", "21 Mar 2026")
