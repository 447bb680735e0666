"""Sintra's turns that take nothing, and what they can be mistaken for."""

from dataclasses import replace

from companion.rules import PAWN, Move
from companion.rules.draft import replaced
from companion.tracker.model.observer import Observer
from tests.tracker.positions import SINTRA, SintraTable
from tests.tracker.table import MODELS


def under_way():
    """Both glaziers stand at the last strip, and it is the first player's turn."""
    table = SintraTable(backwards=True)
    return table.play(0, 0, table.colour, 7).play(1, 1, table.colour, 7)


def lifted(state, move):
    return SINTRA.apply(state, move)._replace(boards=state.boards)


def test_the_next_player_is_not_accused_after_a_return_that_did_not_show():
    table = SintraTable(backwards=True)
    table.play(0, 0, table.colour, 7).play(1, 3, "blue")
    in_view = table.reading

    def reading():
        first, second = (seen := in_view()).boards
        pawn = first.zones["glazier"]
        nowhere = replace(pawn, p=pawn.p * 0 + [0.0002 if name == PAWN else 0.9998 for name in pawn.classes])
        return replace(seen, boards=(replace(first, zones={**first.zones, "glazier": nowhere}), second))

    table.reading, returned = reading, SINTRA.play(table.state, Move.passing(0))
    moves = SINTRA.placements(returned, 1, 2, "pink")
    move = next(move for move in moves if "pink" in SINTRA.play(returned, move).boards[1].pieces[move.to])
    table.state = lifted(returned, move)
    table.wait().state = SINTRA.play(returned, move)
    assert not table.wait(10).tracker.flag_log


def test_a_glazier_that_is_moved_left_with_pieces_in_the_hand_has_not_returned():
    table = under_way()
    returned = SINTRA.play(table.state, Move.passing(0))._replace(turn=0)
    move = SINTRA.placements(returned, 0, 2, returned.setup.board_layouts[0][0].front[0])[0]
    table.state = lifted(table.state, move)
    table.wait().state = lifted(returned, move)
    table.wait(0.8).state = SINTRA.play(returned, move)
    assert table.wait(3).flag.violation.code == "glazier"
    assert len(table.history.turns) == 2


def test_a_factory_that_only_seems_short_of_a_piece_is_no_take():
    table = under_way()
    state = table.state
    table.state = state._replace(factories=replaced(state.factories, 2, [t for t in state.factories[2] if t != "blue"]))
    assert len(table.wait(10).history.turns) == 2


def test_a_turned_strip_under_a_hand_is_no_evidence_that_it_was_not_turned():
    table = SintraTable().fill_a_strip()
    reading, model = table.reading(), MODELS["sintra"]
    for zone in ("strips", "faces"):
        reading.boards[0].zones[zone].visible[0] = False
    seen = Observer(model).observe(reading).boards[0]
    assert table.state.boards[0].windows[0] and model.misfit(table.state, 0, seen, None) < 0.1


def test_a_kept_piece_may_rest_on_the_next_window_while_its_strip_is_turned():
    table = SintraTable()
    table.play(0, 0, table.colour, 0).play(1, 2, table.state.factories[2][0])
    done = SINTRA.play(table.state, SINTRA.complete(table.state, Move(0, 1, table.colour, 0)))
    board = done.boards[0]
    aside = board._replace(windows=((), board.windows[0], *board.windows[2:]))
    table.state = done._replace(boards=replaced(done.boards, 0, aside))
    assert not table.wait(1.8).tracker.flag_log
    assert table.wait(1).flag.violation.code == "wrong-wall-cell"
