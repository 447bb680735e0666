import pytest

from companion.errors import StorageError
from companion.history import (
    Corrected,
    Dealt,
    Ended,
    History,
    Joined,
    Moved,
    Placed,
    Renamed,
    Seated,
    SetUp,
    Started,
    Stood,
    Tiled,
    Undone,
)
from companion.history.stored import from_json, to_json
from companion.rules import GAMES, Code, Move, Tiling, total
from tests.tracker.table import DEAL, ROUND, ROUND_SCORES, tiles

START = [
    Started(0.0, "classic", GAMES["classic"].setup(2), ("Ann",), (0, 1)),
    Dealt(1.0, tuple(tuple(sorted(tiles(own))) for own in DEAL.split())),
]
GAME = History.of([*START, *(Moved(3.0 + 2 * number, Move(*move)) for number, move in enumerate(ROUND))])


def test_a_round_ends_with_its_last_move_and_its_reasons_add_up():
    [round_] = GAME.rounds
    assert round_.scores == ROUND_SCORES == tuple(map(total, round_.reasons))
    assert GAME.thinking == (8.0, 8.0) and GAME.names == ("Ann", "P2") and GAME.result is None


def test_scores_follow_a_correction():
    assert GAME.then(Corrected(20.0, 1, Moved(3.0, Move(0, 0, "red", 4)))).state.scores == (3, 0)


def test_a_later_move_that_a_correction_makes_illegal_is_kept_and_marked():
    history = GAME.then(Corrected(20.0, 1, Moved(3.0, Move(0, 0, "red", 3))))
    assert [turn.violation.code for turn in history.turns if turn.violation] == [Code.MIXED_COLOURS]


def test_undoing_the_last_move_reopens_the_round():
    history = GAME.then(Undone(20.0, len(ROUND)))
    assert history.rounds[0].scores is None and history.state.centre == ("white", "white")


def test_names_and_seats_follow_the_first_player():
    history = History.of([*START, Seated(2.0, 1)])
    assert history.names == ("P1", "Ann") and history.started.seats == (1, 0)


def test_a_game_ended_by_hand_is_scored_as_it_stands():
    history = GAME.then(Undone(20.0, 2)).then(Ended(21.0))
    assert history.ended_by_hand and history.result.scores == (1, 0) and history.result.winners == (0,)


PLACED = (Placed(0, ("lines", 1, 0), "red"), Placed(1, ("wall", 0, 0), ""))
EVENTS = [
    *START,
    Joined(1.0, PLACED, (("red",), ()), ("marker",), 2, 1, (4, -1), True, 0, (1, 2)),
    Moved(2.0, Move(0, 1, "clear", 3, ("pink", 1)), by_hand=True),
    Tiled(3.0, Tiling(0, 1, 2)),
    Corrected(4.0, 3, Stood(3.5, Code.SPLIT_TAKE, 0, Move(0, 1, "red", 2), PLACED, ((),), ("red",), 1, (3, 4))),
    Seated(5.0, 1),
    Undone(6.0, 2),
    Renamed(7.0, ("نازنین", '"]')),
    SetUp(8.0, GAMES["sintra"].setup(2, 1, {"side": "B", "below_zero": True, "track": [0, 1, 5]})),
    Ended(9.0),
]


@pytest.mark.parametrize("event", EVENTS, ids=lambda event: type(event).__name__)
def test_an_event_comes_back_from_json_as_it_was(event):
    assert from_json(to_json(event)) == event


@pytest.mark.parametrize("text", ["", "[]", '{"version":1,"type":"moved"}', '{"version":1,"type":"dance"}', "[" * 9999])
def test_a_damaged_event_is_named_as_such(text):
    with pytest.raises(StorageError, match="damaged"):
        from_json(text)


def test_an_event_from_a_newer_version_asks_for_an_upgrade():
    with pytest.raises(StorageError, match="newer"):
        from_json('{"version":99,"type":"ended","time":0}')
