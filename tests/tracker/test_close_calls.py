"""Tables that can be read in two ways. Each test fails without one particular rule of the policy or the search."""

from companion.rules import CENTRE, FLOOR, Code, Move
from companion.rules.sintra.moves import choices
from companion.tracker.model.tiles import without
from companion.tracker.search.runs import RunSearch
from tests.tracker.positions import SINTRA, SintraTable
from tests.tracker.table import ROUND, Table, played

THREE = "RRRB BBYY KKWR YWWB WBKY RYKW RKWB"  # for three players


def crowded():
    """Nine tiles lie in the centre, two of them red. It is the second player's turn."""
    table = Table(players=3, deal=THREE)
    for move in [(0, 5, "yellow", 1), (1, 6, "black", 1), (2, 4, "white", 1), (0, 0, "red", 2)]:
        table.play(*move)
    return table


def test_nobody_is_accused_while_the_fault_could_as_well_be_another_players():
    table = played([(0, 3, "yellow", 4), (1, 2, "black", 3)]).take("blue", 0)
    table.misread = {(0, 4): lambda row: [*row, "blue"], (1, 0): lambda _: ["blue"]}
    assert not table.wait(6).tracker.flag_log


def test_a_tile_left_in_a_crowded_centre_is_flagged_though_the_floor_that_lacks_it_is_hidden():
    table = crowded()
    table.hidden = {(1, "floor", 0)}
    table.take("red", CENTRE).put(1, 0, 1).centre.append(table.hand.pop(0))
    assert table.wait(4).flag.code is Code.TILES_LEFT_BEHIND


def test_a_factory_that_was_entered_short_is_made_whole_when_its_tile_turns_up():
    table = Table(deal=None)
    table.misread = {"factory 0": lambda tiles: tiles[:3]}
    table.deal("RRRB BBYY KKWR YYYY WBKK").play(0, 1, "yellow", 1).play(1, 2, "black", 3).wait(2)
    assert len(table.history.rounds[0].factories[0]) == 3
    assert len(table.play(0, 0, "red", 2).wait(3).history.rounds[0].factories[0]) == 4


def test_a_sleeve_that_hides_the_centre_for_a_moment_does_not_end_the_round():
    table = played(ROUND[:5])
    table.hidden, table.misread = {(0, "floor", 0)}, {"centre": lambda _: []}
    table.wait(0.6).misread = {}
    assert table.moves == ROUND[:5]


def test_a_tile_that_a_hand_carries_over_a_floor_is_no_move_while_the_centre_is_covered():
    table = played(ROUND[:3])
    table.covered, table.hidden, table.rows[1][FLOOR] = {"centre"}, {(1, "lines", 0)}, ["marker", *["blue"] * 3]
    assert table.wait(0.6).moves == ROUND[:3]
    assert table.wait(2).moves[3:] == [(1, CENTRE, "blue", FLOOR)]


def test_tiling_is_not_flagged_while_the_rounds_last_take_is_out_of_view():
    table = Table()
    for move in ROUND:
        table.play(*move)
    table.tidy().deal("RRRR BBBB YYYY KKKK WWWW")
    for move in [(1, 0, "red", FLOOR), (0, 1, "blue", 3), (1, 2, "yellow", FLOOR), (0, 3, "black", 4)]:
        table.play(*move)
    table.covered = {"factory 4", "centre", 1}
    table.take("white", 4).put(1, FLOOR).tile(0, 3).wait(4)
    assert not table.tracker.flag_log


class HalfMisread(Table):
    """On the first factory, the blue tile looks rather more like a white one."""

    def _heap(self, name, heap):
        part = super()._heap(name, heap)
        if name == "factory 0" and heap:
            p, colour = part.heap.p[0, heap.index("blue")], part.heap.classes.index
            p[colour("white")], p[colour("blue")] = 0.7, 0.28
        return part


def test_a_deal_is_mended_though_the_misread_tile_was_thought_to_be_in_the_hand():
    table = HalfMisread().take("blue", 0).wait(2).put(0, 0).wait(2)
    assert table.moves == [(0, 0, "blue", 0)] and table.undisturbed
    assert table.history.rounds[0].factories[0] == ("blue", "red", "red", "red")


def test_a_second_colour_that_is_put_down_late_is_not_a_second_turn():
    table = SintraTable().play(0, 0, "yellow", 0).play(1, 1, "yellow", 0).play(0, CENTRE, "blue", 3)
    after = SINTRA.play(table.state, Move(1, 2, "pink", 5))
    table.state = after._replace(centre=without(after.centre, ["blue"]))  # it is in the hand
    assert len(table.wait(2).history.turns) == 4
    table.state = SINTRA.apply(after, Move(1, CENTRE, "blue", 5))
    assert table.wait(4).flag.code is Code.MIXED_COLOURS


def test_another_kept_piece_is_entered_at_once():
    table = SintraTable().play(0, 0, "yellow", 1).play(1, 1, "blue", 4).play(0, 2, "orange", 1).play(1, 3, "blue", 4)
    before = table.state
    for keep in ("yellow", "orange"):
        table.state = SINTRA.play(before, Move(0, CENTRE, "orange", 1, (keep, None)))
        assert choices(table.wait(2).history.turns[-1].move).keep == keep


def test_hidden_turns_that_could_also_be_a_mistake_are_asked_about_and_not_waited_on():
    table = SintraTable().play(0, 0, "yellow", 0).play(1, 1, "yellow", 1).play(0, 2, "orange", 2)
    hidden = [Move.passing(1), Move(0, CENTRE, "blue", 5), Move(1, 3, "orange", 2)]
    for move in hidden:
        table.state = SINTRA.play(table.state, move)
    assert [turn.move for turn in table.wait(8).history.turns[3:]] == hidden
    assert table.tracker.question_log and not table.tracker.flag_log


def one_factory_left(**limits):
    table = Table("nine-row", deal="BBBKK GGGGK RRRBG YYYYW GRRBY", **limits)
    table.centre.clear()  # the marker would tell who was first in the centre
    for move in [(0, 0, "blue", 2), (1, 1, "green", 8), (0, 2, "red", 3), (1, 3, "yellow", 4)]:
        table.play(*move)
    return table.cover("lens")


def test_turns_that_were_seen_to_be_done_come_before_later_ones_that_could_stand_in_for_them():
    table = one_factory_left()
    table.take("yellow", 4).put(0, 0).take("green", CENTRE).put(1, 8).take("black", CENTRE).put(0, 8)
    assert len(table.cover().wait(1).moves) == 4  # four other turns would lead to the same table
    table.take("blue", CENTRE).put(1, 1).take("red", CENTRE).put(0, 6).wait(6)
    assert [colour for _, _, colour, _ in table.moves[4:]] == ["yellow", "green", "black", "blue", "red"]


def test_three_such_turns_are_soon_entered_with_a_question_though_a_floor_is_never_in_view():
    table = one_factory_left()
    table.hidden = {(1, "floor", 0)}
    table.take("yellow", 4).put(0, 0).take("green", CENTRE).put(1, 8).take("black", CENTRE).put(0, 8)
    assert len(table.cover().wait(4).moves) == 7 and len(table.tracker.question_log) == 1


def test_a_run_of_inferred_turns_is_doubted_from_its_first():
    table = one_factory_left(budget=600)  # too little for the whole round
    table.take("red", 4).put(0, 6).take("blue", CENTRE).put(1, 1).take("black", CENTRE).put(0, 8)
    assert table.take("green", CENTRE).put(1, 8).cover().wait(6).moves[4] == (0, 4, "red", 6)
    table.lift(0, 6).drop(CENTRE).take("yellow", CENTRE).put(0, 0)
    assert table.wait(4).moves[4] == (0, 4, "yellow", 0)


def test_turns_that_a_wide_search_found_are_not_lost_to_a_narrow_one(monkeypatch):
    table = one_factory_left()
    table.take("yellow", 4).put(0, 0).take("green", CENTRE).put(1, 8).take("black", CENTRE).put(0, 8).cover()
    monkeypatch.setattr(RunSearch, "runs", lambda _, root, *limits: [root])
    assert [colour for _, _, colour, _ in table.wait(5).moves[4:]] == ["yellow", "green", "black"]
