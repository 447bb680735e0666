import math
from dataclasses import replace
from random import Random

import pytest

from companion.history import Stood
from companion.journal.journal import Journal
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.loop.status import About, Camera, Notice
from companion.match import Match
from companion.presenter import signals
from companion.presenter.pages.scoring import STEP_SECONDS
from companion.presenter.presenter import LEFT_OPEN_SECONDS, NOTICE_SECONDS
from companion.rules import GAMES, Code, Move
from companion.simulation import Cue, Simulation, Story
from companion.tour.stops import Still
from companion.tracker import Answer, Ask, Question
from tests.companion.presenter.seat import Seat, shuffled_deal
from ui.commands import Tap, Type
from vision.reading import Advice


class Watched(Seat):
    def __init__(self, story):
        super().__init__(Referee(camera=Camera.RUNNING))
        self.simulation = Simulation(story)
        self.readings = self.simulation.readings()

    def until(self, wanted=None):
        for time, reading in self.readings:
            self.referee.observe(reading) if reading else self.referee.tick(time)
            if wanted and wanted(self.referee.status):
                break
        return self.view


def scored(status):
    return status.history and status.history.rounds and status.history.rounds[0].scores


def test_the_end_of_a_round_steps_on_by_itself_and_then_says_what_to_deal():
    seat = Watched(Story("classic", 2, 1, rounds=1))
    view, notes = seat.until(scored), []
    while view.kind == "round-end":
        notes.append(view.body.note)
        seat.passed += STEP_SECONDS
        view = seat.view
    round_ = seat.history.rounds[0]
    assert len(notes) == sum(map(len, round_.reasons))
    assert [note for note in notes if "cube" in note] == [
        f"Move the score cube from 0 to {score}." if score else "The score cube stays on 0." for score in round_.scores
    ]
    assert view.header.title == "Deal 20 tiles"
    seat.passed += 600
    assert seat.view is view


def test_a_short_supply_is_counted_out():
    seat = Watched(Story("nine-row", 4, 1))
    seat.until(lambda s: s.history and s.stage == "dealing" and s.history.game.to_deal(s.history.state) < 25)
    due = seat.history.game.to_deal(seat.history.state)
    assert seat.tap("skip").body.last_move.startswith(f"Deal all {due} pieces that are left")


def test_a_windows_points_are_explained_as_they_are_scored():
    seat = Watched(Story("sintra", 2, 1))
    view = seat.until(lambda status: status.history and any(turn.reasons for turn in status.history.turns))
    while view.kind == "question":
        view = seat.tap("answer-0")
    *reasons, in_all = view.body.lines
    assert any(line.label.startswith("Window") for line in reasons)
    assert sum(int(line.value) for line in reasons) == int(in_all.value) == max(seat.history.state.scores)
    seat.passed = 60
    assert seat.view.kind == "play"


@pytest.mark.parametrize(("idle", "kind"), [(0, "menu"), (LEFT_OPEN_SECONDS + 1, "flag")])
def test_a_flag_takes_over_from_a_page_only_if_nobody_is_using_it(idle, kind):
    seat = Watched(Story("classic", 2, 1, cues=(Cue(Code.MIXED_COLOURS, 3, 8),), rounds=1))
    seat.until(lambda status: status.history)
    seat.tap("menu")
    seat.passed = idle
    view = seat.until(lambda status: status.flag)
    assert view.kind == kind
    assert kind == "flag" or seat.tap("banner").kind == "flag"


def test_a_misdeal_shows_which_factory_is_meant():
    seat = Watched(Story("classic", 2, 1, cues=(Cue(Code.MISDEAL, 1, 8),), rounds=2))
    view = seat.until(lambda status: status.flag)
    (disc,) = [patch for patch in view.body.table.patches if patch.mark == "wrong" and not patch.label]
    on_it = [c for c in view.body.table.cells if math.dist((c.x + 0.5, c.y + 0.5), (disc.x, disc.y)) < disc.width / 2]
    assert len(on_it) == seat.referee.status.flag.violation.count != 4


def test_joining_late_takes_the_scores_so_far():
    seat = Watched(Story("classic", 2, 1, rounds=2))
    second = seat.simulation.truth()["rounds"][1]["moves"][1]["time"]
    seat.readings = ((time, reading) for time, reading in seat.readings if time > second)
    assert seat.until(lambda status: status.question).kind == "joining"
    view = seat.tap("score-0+10", "score-0-1", "score-1+1", "done")
    assert [card.score for card in view.body.cards] == ["9", "1"]


def test_the_light_and_the_buzzer_follow_a_game():
    seat, heard, lights = Watched(Story("classic", 2, 1, cues=(Cue(Code.MIXED_COLOURS, 3, 8),))), [], []

    def listen(before, after, _events):
        heard.extend(filter(None, [signals.sound(before, after)]))
        lights.append((signals.light(after), bool(after.flags)))

    assert signals.light(seat.referee.status) == "waiting"
    seat.referee.listeners.append(listen)
    seat.until()
    rounds, turns = len(seat.history.rounds), len(seat.history.turns)
    assert [heard.count(sound) for sound in ("flag", "round", "end", "move")] == [1, rounds - 1, 1, turns - rounds]
    assert {light for light, flagged in lights if flagged} == {"flagged"}
    assert lights[-1][0] == "following"


def test_advice_is_given_while_aiming():
    seat = Seat(Referee(camera=Camera.RUNNING))
    seat.referee.report_view((Advice("glare", (400, 300)),), (800, 600))
    assert (seat.view.body.headline, seat.view.body.outlines[0].tone) == ("Glare", "alarm")


def test_a_passing_notice_goes_by_itself_and_a_grave_one_stays_until_it_is_read():
    seat = Seat()
    seat.referee.notify(Notice(About.JOURNAL_DAMAGED, "It is set aside as games.damaged."))
    seat.referee.notify(Notice(About.NO_GPIO, "No GPIO."))
    assert "buzzer" in seat.view.banner.text
    for _ in range(3):
        seat.passed += NOTICE_SECONDS + 1
        assert "damaged" in seat.view.banner.text
    assert "games.damaged" in seat.tap("banner").body.text
    assert seat.tap("ok").banner is None


def test_pause_stops_the_clock():
    seat = Watched(Story("classic", 2, 1, rounds=1))
    clocks = seat.until(lambda status: status.history and status.history.turns).clocks
    assert seat.press("pause").kind == "pause"
    seat.referee.tick(seat.referee.status.time + 500)
    assert seat.press("confirm").clocks == clocks


def test_a_hidden_focus_is_shown_before_it_is_confirmed():
    seat = Seat()
    assert seat.tap("menu", "shut-down").focus is None
    assert (seat.press("confirm").kind, seat.view.focus) == ("shut-down", "back")


def test_names_are_typed_in_either_script_and_offered_at_the_next_game(tmp_path):
    with Journal(tmp_path) as journal:
        seat = Seat(Referee(journal))
        seat.tap("name-0", "alphabet-1", *(f"key-{letter}" for letter in "سارا"), "done", "name-1")
        seat.presenter.handle(Type("[b]Ann\n" + "x" * 40))
        seat.tap("done", "start")
        seat.enter_deal(shuffled_deal(seat.history.game, seat.history.state, Random(0)))
        seat.enter_move(seat.history.game.legal_moves(seat.history.state)[0])
        assert seat.history.names == ("سارا", "[b]Ann" + "x" * 10)
    with Journal(tmp_path) as journal:
        seat = Seat(Referee(journal))
        seat.referee.submit(Do(Match.new_game, "classic", 2))
        seat.tap("menu", "players", "name-1", "known-0")
        assert seat.history.given_names == ("", "سارا")


def test_a_second_tap_on_a_screen_that_has_gone_does_nothing():
    seat = Seat()
    for command in (Do(Match.new_game, "classic", 2), Do(Match.enter_deal, (("red",) * 4,) * 5)):
        seat.referee.submit(command)
    seat.tap("take-0-red")
    seat.presenter.handle(Tap("to-3"))
    seat.presenter.handle(Tap("to-3"))
    assert [turn.move for turn in seat.history.turns] == [Move(0, 0, "red", 3)]


def wander(seat, rng):
    ids = [id for id in seat.ids if id != "shut-down" and (id not in ("start", "yes") or rng.random() < 0.2)]
    assert ids, seat.view.kind
    playing = [id for id in ids if id.startswith(("take", "to-", "way", "deal", "done", "tell", "column"))]
    if rng.random() < 0.1:
        seat.press(rng.choice(["next", "previous", "undo"]))
    else:
        seat.tap(rng.choice(playing if playing and rng.random() < 0.9 else ids))
    seat.passed += rng.random()
    return seat.view.kind


@pytest.mark.parametrize("game", GAMES)
def test_no_run_of_taps_and_presses_breaks_the_screen_or_leaves_it_with_no_way_on(game):
    rng, seat = Random(game), Seat()
    seat.start_by_hand(game, 3)
    assert len({wander(seat, rng) for _ in range(900)}) > 8


@pytest.mark.long
def test_no_page_breaks_when_the_game_changes_under_it():
    rng, statuses = Random(0), []
    for game, players in (("classic-grey", 4), ("sintra", 2)):
        watched = Watched(Story(game, players, 1, cues=(Cue(Code.MIXED_COLOURS, 2, 8),), rounds=2))
        watched.referee.listeners.append(lambda _before, after, _events: statuses.append(after))
        watched.until()
        watched.referee.submit(Do(Match.end_game))
        watched.referee.obey()
        statuses.extend([watched.referee.status, Referee().status] * 40)
    desk = Still(statuses[0])
    desk.obey = lambda: None
    seat, kinds = Seat(desk), set()
    for _ in range(4000):
        if rng.random() < 0.2:
            desk.status = rng.choice(statuses)
        kinds.add(wander(seat, rng))
    assert len(kinds) > 20


def test_scores_can_be_given_for_moves_that_were_missed():
    watched = Watched(Story("classic", 2, 1, rounds=2))
    watched.until(lambda status: scored(status) and status.history.rounds[1:])
    status, state, sent = watched.referee.status, watched.history.state, []
    gap = Stood(status.time, Code.UNEXPLAINED, None, None, (), state.factories, ("marker",), state.turn)
    desk = Still(replace(status, history=status.history.then(gap), question=Question(0, Ask.TABLE, (Answer(),))))
    desk.obey, desk.submit = lambda: None, sent.append
    seat = Seat(desk)
    seat.tap("scores", "score-1+10", "done")
    assert [seen.command.given[0] for seen in sent] == [(state.scores[0], state.scores[1] + 10)]
    assert seat.tap("moves").body.rows[0].detail == "Some moves were missed"


def test_by_hand_the_camera_is_ignored_and_afterwards_it_catches_up():
    seat = Watched(Story("classic", 2, 1, rounds=1))
    seat.until(lambda status: status.history and len(status.history.turns) == 2)
    assert seat.tap("menu", "by-hand").header.lamp == "By hand"
    third = seat.simulation.truth()["rounds"][0]["moves"][2]["time"]
    assert seat.until(lambda status: status.reading.time > third and status.reading.still).kind == "enter-take"
    assert len(seat.history.turns) == 2
    assert seat.tap("camera").kind == "play"
    seat.until()
    assert seat.history.state.scores == seat.simulation.state.scores
