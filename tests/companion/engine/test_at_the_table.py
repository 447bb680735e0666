"""The computer in a seat, hints and reviews, as people meet them."""

import json
import sys
from random import Random
from subprocess import PIPE, Popen

import pytest

from companion.cli import run
from companion.computer.engines import EngineFailed, EngineProcess
from companion.computer.review import reviewing
from companion.engine.differences import Kind, differences
from companion.history import Aids
from companion.history.stored import from_json, to_json
from companion.journal.journal import Journal
from companion.journal.standings import standings_by_game
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.presenter.context import Session, Visitor
from companion.presenter.presenter import Presenter
from companion.presenter.sentences import sentence
from companion.presenter.speech import speech
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import record_of
from companion.rules import GAMES, Move
from companion.rules.notation import parse_move, parse_position
from tests.companion.engine.games import compiled, engine_for, engines
from tests.companion.engine.player import Player
from tests.companion.presenter.seat import sensible_move
from tests.tracker.table import DEAL as LETTERS
from tests.tracker.table import ROUND, played, tiles

pytestmark = pytest.mark.usefixtures("fresh_reviews")
CLASSIC = GAMES["classic"]
DEAL = [tiles(own) for own in LETTERS.split()]


@pytest.mark.parametrize("game", compiled())
def test_a_game_with_no_box_is_two_touches_away_and_is_stored_reviewed_and_tried_again(game, tmp_path):
    with Journal(tmp_path) as journal:
        seat = Player(Referee(journal))
        seat.tap(f"game-{game}")
        seat.tap("against", "level-3")
        history = seat.play_out()
        record = record_of(history)
        assert (record["computers"], record["no_box"]) == ([{"player": 2, "level": 3}], True)
        assert score(Document("", record)).record["final_scores"] == record["final_scores"]
        assert list(standings_by_game(journal.games)) == [f"{game}+computer"]
        assert "with the computer, no box" in seat.tap("menu", "past").body.rows[0].detail

        seat.tap("back", "back", "review")
        analysis = seat.view
        assert analysis.kind == "analysis" and len(analysis.body.choices) == 3
        review = seat.computer.review(history)
        assert review.accuracy(1) > review.accuracy(0)
        at = next(at for at, point in enumerate(review.points) if point.poor and point.player == 0)
        seat.presenter.context.actions[f"point-{at}"]()
        assert seat.view.kind == "better" and seat.view.body.headline.startswith("Better: ")
        stored = journal.games
        assert seat.tap("try").header.lamp == "Practice"
        assert seat.presenter.context.history.state == history.entries[review.points[at].step].before
        seat.presenter.context.submit(Do(Match.aid, 1, 1))
        assert seat.play_out(seed=1).steps != history.steps
        assert seat.tap("back").kind == "better"
        assert seat.history is history and journal.games == stored


def no_box(levels=(0, 2), **switches):
    seat = Player()
    seat.referee.submit(Do(Match.new_game, "classic", len(levels), aids=Aids(levels, **switches), box=False))
    return seat


@pytest.mark.parametrize(("levels", "wanted"), [((0, 2), [("classic", 2)]), ((0, 0), [])])
def test_the_engine_is_loaded_while_the_first_person_thinks_and_only_if_it_has_a_seat(levels, wanted):
    seat, loaded = no_box(levels), []
    seat.computer.engines.engine = lambda *table: loaded.append(table) or engine_for(*table)
    assert seat.view.kind == "enter-take" and seat.view and loaded == wanted


def test_a_press_too_many_while_the_computer_thinks_takes_nothing_back():
    seat = no_box()
    seat.computer.step = lambda: False
    while not seat.history.turns:
        seat.press("confirm")
    assert seat.press("confirm").kind == "menu" and len(seat.history.turns) == 1


def test_after_a_game_with_no_box_the_next_is_offered_under_new_game():
    seat = no_box()
    assert seat.tap("menu", "new-game").kind == "new-game" and "start" in seat.ids
    seat.tap("against", "level-4")
    assert seat.history.aids.levels == (0, 4) and not seat.history.has_box


def test_undo_takes_back_the_computers_reply_too_and_the_bag_deals_the_same_again():
    seat, rng = no_box(), Random(0)
    while seat.view.kind == "enter-take":
        before = seat.history
        seat.enter_move(move := sensible_move(CLASSIC, before.state, rng))
    dealt = seat.tap("skip", "deal") and seat.history.rounds[1].factories
    seat.tap("undo")
    assert seat.history.steps == before.steps
    seat.enter_move(move)
    seat.tap(*["skip"] * ("skip" in seat.ids), "deal")
    assert seat.history.rounds[1].factories == dealt


def test_hints_and_live_chances_are_off_until_the_table_turns_them_on_and_then_the_record_says_so():
    seat = no_box((0, 0))
    watcher = Presenter(seat.referee, session=Session(visitor=Visitor(watcher=True)))
    assert "hint" not in seat.ids and "to win" not in watcher.rebuild().body.cards[0].outlook
    assert not {"hints", "live_chances", "computers"} & record_of(seat.history).keys()
    seat.tap("menu", "computer", "hints-True", "chances-True", "back", "back", "hint")
    assert "Chance to win" in seat.view.body.text and "% to win" in watcher.rebuild().body.cards[0].outlook
    seat.tap("make", "menu", "computer", "hints-False")
    assert len(seat.history.turns) == 1
    assert {"hints": True, "live_chances": True}.items() <= record_of(seat.history).items()


def test_the_computer_takes_over_a_seat_that_a_player_leaves_and_asks_for_its_move_to_be_laid():
    seat, events = Player(), []
    seat.referee.listeners.append(lambda before, after, fresh: events.extend(fresh))
    seat.start_by_hand("classic", 2)
    seat.enter_deal(DEAL)
    seat.enter_move(CLASSIC.legal_moves(seat.history.state)[0])
    before = seat.referee.status
    view = seat.tap("menu", "players", "plays-1", "level-4", "back", "back")
    assert view.kind == "computer-move" and view.body.headline.startswith("Please lay this for Player 2: ")
    assert speech(before, seat.referee.status, "en").startswith("Please lay this")
    [plan] = seat.referee.status.plans
    assert Match(from_json(to_json(event)) for event in events).ledger.plans_due == (plan,)
    assert seat.tap("laid").kind == "enter-take" and seat.history.turns[-1].move == plan.move


def wrongly_laid():
    """The computer chose ROUND[1], and its tiles were put on another line."""
    table = played(ROUND[:1])
    table.say("aid", table.history.places[1], 3)
    table.say("plan", table.history.state, Move(*ROUND[1]))
    return table.play(*ROUND[1][:3], 3)


def test_the_camera_flags_any_other_move_until_the_computers_is_laid():
    table = wrongly_laid()
    assert (table.flag.code, table.flag.move) == ("not-as-planned", Move(*ROUND[1]))
    assert sentence(table.flag, game="classic").endswith("lay this: yellow from factory 2 to line 2.")
    table.lift(1, 3).put(1, ROUND[1][3]).wait(3)
    assert table.flag is None and table.moves == ROUND[:2] and len(table.tracker.flag_log) == 1


@pytest.mark.parametrize("answer", ["let_stand", "deny_flag", "play on"])
def test_another_move_for_the_computer_can_stand_or_be_the_cameras_mistake(answer):
    table = wrongly_laid()
    table.play(*ROUND[2]) if answer == "play on" else table.say(answer)
    assert table.flag is None and len(table.tracker.flag_log) == 1
    assert table.moves[1][3] == (ROUND[1][3] if answer == "deny_flag" else 3)


def test_the_engines_process_starts_when_asked_and_again_after_it_has_died():
    engine_for("classic")
    process, state = EngineProcess(lambda share: None), CLASSIC.deal(CLASSIC.start(CLASSIC.setup(2)), DEAL)
    assert process.process is None
    try:
        move = process.ask("classic", 2, "choose_move", state, 3, "")
        process.process.kill()
        with pytest.raises(EngineFailed):
            process.ask("classic", 2, "outlook", state)
        assert process.ask("classic", 2, "choose_move", state, 3, "") == move
    finally:
        process.close()


def test_the_game_goes_on_while_the_engine_is_dead():
    class Dead:
        def ask(self, *question):
            raise EngineFailed("killed")

    seat = Player(own=Dead())
    seat.referee.submit(Do(Match.new_game, "classic", 2, aids=Aids((2, 0)), box=False))
    assert "cannot think" in seat.view.body.last_move
    seat.enter_move(CLASSIC.legal_moves(seat.history.state)[0])
    seat.enter_move(CLASSIC.legal_moves(seat.history.state)[0])
    seat.computer.engines = engines()
    assert seat.view.kind == "enter-take" and len(seat.history.turns) == 3


def test_a_reason_says_which_tiles_fall_and_which_line_is_finished():
    state = parse_position(CLASSIC, "- - - - - +rrrkk | 5 lines:,,,k | 5 floor:1 lines:b,bb,y,y,w | round 2 turn 1")
    lines = (("1:centre/red/1", "2:centre/black/floor"), ("1:centre/black/2", "2:centre/red/floor"))
    played, better = ([parse_move(CLASSIC, state, move) for move in line] for line in lines)
    own, theirs, points = differences(CLASSIC, state, played, better)
    assert (own.kind, own.player, own.in_better, own.tiles) == (Kind.SPILT, 0, False, ("red", "red"))
    assert (theirs.kind, theirs.player, theirs.in_better, theirs.rows) == (Kind.FINISHED, 0, True, (1,))
    assert (points.player, points.points, points.other_points) == (0, 6, 4)


def whole_game(name="classic"):
    seat = Player()
    seat.referee.submit(Do(Match.new_game, name, 2, aids=Aids((1, 2)), box=False))
    return seat.play_out()


@pytest.mark.long
def test_review_gives_every_move_a_verdict_and_the_same_again_at_once(tmp_path, capsys):
    history = whole_game("classic-grey")
    (file := tmp_path / "game.json").write_text(json.dumps(record_of(history)))
    assert run(["review", str(file), "--json"]) == 0
    first = capsys.readouterr()
    record = json.loads(first.out)
    moves = [move for round_ in record["rounds"] for move in round_["moves"]]
    assert "Reviewing" in first.err and len(record["accuracy"]) == 2 and len(record["moments"]) == 3
    for move in moves:
        assert sum(move["chances"]) == pytest.approx(1, abs=0.002) and move["loss"] >= 0
        assert ("better" in move) == (move["verdict"] != "best")
    assert {"best", "good", "inaccuracy"} <= {move["verdict"] for move in moves}
    assert run(["review", str(file), "--json"]) == 0 and capsys.readouterr() == (first.out, "")
    assert run(["review", str(file)]) == 0 and "Accuracy" in capsys.readouterr().out


def test_luck_and_play_add_up_to_the_result():
    *_, review = reviewing(history := whole_game(), engines())
    deals = [point for point in review.points if point.judgement is None]
    assert len(deals) == len(history.rounds) and sum(map(review.luck, range(2))) == pytest.approx(0, abs=1e-4)
    assert [chance > 0 for chance in review.points[-1].chances] == [p in history.result.winners for p in range(2)]


def test_hint_answers_each_line_before_it_reads_the_next():
    engine_for("classic")
    record = {"game": "classic", "players": 2, "rounds": [{"factories": DEAL, "moves": []}]}
    command = [sys.executable, "-m", "companion", "hint", "-", "--json", "--seconds", "0.02"]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as product:
        for player in (1, 2, 1):
            print(json.dumps(record), file=product.stdin, flush=True)
            moves = json.loads(product.stdout.readline())["moves"]
            assert len(moves) > 20 and moves[0]["player"] == player and 0 < moves[0]["chance"] < 1
            assert moves[0]["points"] >= moves[-1]["points"]
            record["rounds"][0]["moves"].append(moves[0])
        output, error = product.communicate(json.dumps(record_of(whole_game())) + "\n")
    assert (product.returncode, output) == (
        2,
        "",
    ) and "line 4: there is no move to make, since the game is over" in error
