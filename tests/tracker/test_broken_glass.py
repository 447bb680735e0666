"""Sintra's takes of which every piece is broken, so that only the centre tells of them."""

from dataclasses import replace

from companion.rules import CENTRE, Move
from companion.rules.draft import replaced
from companion.tracker.params import DEFAULTS
from companion.tracker.search.priors import MovePriors
from companion.tracker.search.survivors import Survivors
from tests.tracker.positions import SINTRA, SintraTable


def cornered():
    """Both glaziers stand at the last strip, and none of the three pieces in the centre fits there."""
    table = SintraTable(backwards=True)
    table.play(0, 0, table.colour, 7).play(1, 1, table.colour, 7)
    assert table.state.centre == ("blue", "clear", "orange")
    return table


def test_such_a_take_does_not_excuse_a_stray_piece():
    table = cornered().play(0, CENTRE, "blue")
    mine, theirs = table.state.boards
    theirs = theirs._replace(pieces=replaced(theirs.pieces, 7, (table.colour,) * 2 + ("",) * 3))
    table.state = table.state._replace(boards=(mine, theirs))
    table.wait(10)
    assert len(table.history.turns) == 3
    assert (table.flag.violation.code, table.flag.player) == ("unexplained", 1)


def test_the_count_of_clear_pieces_outlasts_a_glaziers_return():
    table = cornered().play(0, CENTRE, "blue").wait(5)
    in_view = table.reading
    table.reading = lambda: replace(in_view(), centre=replace(in_view().centre, clear=False))
    table.state = SINTRA.play(table.state, Move.passing(1))
    assert len(table.wait(3).history.turns) == 4
    table.reading = in_view
    before = table.play(0, CENTRE, "clear").state
    after = SINTRA.play(before, SINTRA.placements(before, 1, 2, "pink")[0])
    table.state = after._replace(boards=before.boards)  # the next player's piece is in the hand
    table.wait().state = after
    table.wait(5)
    assert [turn.move.take for turn in table.history.turns[4:]] == [(0, CENTRE, "clear"), (1, 2, "pink")]
    assert not table.tracker.flag_log


def test_several_turns_that_rest_on_such_a_take_must_stand_for_a_moment():
    table = SintraTable(backwards=True).play(0, 0, "yellow", 7).play(1, 1, "yellow", 6)
    for move in (Move(0, CENTRE, "blue", 7), Move(1, CENTRE, "orange", 6)):
        table.state = SINTRA.play(table.state, move)
    assert len(table.wait(0.4).history.turns) == 2
    assert len(table.wait(2).history.turns) == 4


def test_such_a_take_changes_its_colour_as_easily_as_another_changes_its_strip():
    table = cornered().play(0, CENTRE, "orange").wait(5)
    shown, unshown = (turn.move for turn in table.history.turns[1:])
    priors = MovePriors(Survivors(DEFAULTS), 2, (shown, unshown), [unshown])
    assert priors.of_move((shown,), unshown._replace(colour="blue")) == priors.of_move((shown,), unshown._replace(to=0))
    assert priors.of_move((), shown._replace(colour="pink")) > priors.of_move((), shown._replace(to=0))


def test_a_glaziers_return_is_not_undone_to_excuse_pieces_that_the_next_player_broke():
    table = SintraTable(backwards=True).play(0, 0, "yellow", 7).play(1, 2, "blue")
    table.state = SINTRA.play(table.state, Move.passing(0))
    before = table.wait(3).state
    taken = SINTRA.play(before, SINTRA.placements(before, 1, 3, "pink")[0])
    table.state = taken._replace(boards=before.boards)
    mine, theirs = table.wait(4).wait(1).state.boards
    table.state = table.state._replace(boards=(mine._replace(glazier=7), theirs))  # the first player begins to move
    assert table.wait(1).history.turns[-1].move == Move.passing(0)


def test_one_clear_piece_that_is_lost_from_sight_accuses_nobody():
    table = SintraTable().play(0, 2, "clear").play(1, 3, "blue")
    mine, theirs = table.state.boards
    table.state = table.state._replace(boards=(mine._replace(pieces=(("",) * 5,) * 8), theirs))
    assert not table.wait(10).tracker.flag_log
