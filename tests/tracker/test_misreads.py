"""What the camera gets wrong for a long while must not become an accusation, a wrong move or a stuck game."""

from companion.rules import CENTRE, Code
from tests.tracker.table import ROUND, Table, played


class Unsure(Table):
    """`doubts` maps a part to a function that changes the probabilities of its zones in place."""

    def __init__(self, *arguments, **settings):
        self.doubts = {}
        super().__init__(*arguments, **settings)

    def _heap(self, name, heap):
        part = super()._heap(name, heap)
        self.doubts.get(name, id)(part.zones)
        return part

    def _board(self, player):
        part = super()._board(player)
        self.doubts.get(player, id)(part.zones)
        return part


def believe(zone, row, column, **chances):
    zone.p[row, column] = [chances.get(name, 0.0001) for name in zone.classes]


def test_a_lone_tile_that_seems_to_change_colour_accuses_nobody():
    table = played(ROUND[:2])
    table.misread = {(0, 2): lambda row: ["yellow", *row[1:]]}
    assert table.wait(10).undisturbed and table.moves == ROUND[:2]


def test_one_piece_of_print_on_an_emptied_factory_accuses_nobody():
    table = played(ROUND[:2])
    table.misread = {"factory 0": lambda _: ["white"]}
    assert table.wait(10).undisturbed and table.moves == ROUND[:2]


def test_a_light_that_tints_a_whole_line_accuses_nobody():
    table = Unsure().play(*ROUND[0]).play(*ROUND[1])
    table.doubts = {0: lambda zones: [believe(zones["lines"], 2, c, yellow=0.82, red=0.18) for c in range(3)]}
    assert table.wait(10).undisturbed and table.moves == ROUND[:2]


def test_a_move_is_entered_in_the_end_though_one_of_its_tiles_is_never_seen():
    table = Table()
    table.misread = {(0, 2): lambda row: row[:2]}
    assert table.play(*ROUND[0]).moves == []
    assert table.wait(4).moves == ROUND[:1] and table.undisturbed


def test_a_speck_that_has_long_passed_for_a_tile_does_not_draw_a_move_to_its_line():
    table = played([(0, 1, "blue", 4), (1, 3, "yellow", 3)])
    table.misread = {(0, 1): lambda _: ["blue"]}
    assert table.wait(1.4).play(0, 0, "blue", 4).moves[2:] == [(0, 0, "blue", 4)]


def test_a_misdeal_stays_flagged_when_its_fifth_tile_is_only_unsure():
    table = Unsure(deal="RRRBY BBYY KKWR YYYY WBKK").wait(2)
    table.doubts = {"factory 0": lambda zones: believe(zones["heap"], 0, 4, yellow=0.4, empty=0.6)}
    assert table.wait(2).flag.code is Code.MISDEAL and not table.moves


def test_a_tile_that_had_another_colour_in_the_deal_is_mended_from_the_centre():
    table = Unsure(deal=None)
    table.doubts = {
        "factory 0": lambda zones: zones["heap"].p.size and believe(zones["heap"], 0, 3, white=0.7, blue=0.3)
    }
    table.deal("RRRB BBYY KKWR YYYY WBKK").play(*ROUND[0]).wait(3)
    assert table.history.rounds[0].factories[0] == ("blue", "red", "red", "red") and table.undisturbed


def test_two_glared_tiles_are_worked_out_though_a_move_was_entered_from_them_and_the_next_too():
    table = Unsure(deal=None)
    table.doubts = {"factory 0": lambda zones: [believe(zones["heap"], 0, at, white=0.75, blue=0.25) for at in (0, 1)]}
    table.deal("BBRW KRWW BBYY YYYY KKKR").play(0, 3, "yellow", 4).doubts = {}
    table.misread = {(1, 3): lambda _: ["red"], "centre": lambda heap: [heap[0], "white", "white", *heap[2:]]}
    table.play(1, 0, "blue", 3).play(0, 1, "white", 3)
    assert table.moves[1] == (1, 0, "red", 3)
    table.misread = {}
    assert table.wait(5).moves[1:] == [(1, 0, "blue", 3), (0, 1, "white", 3)] and table.undisturbed
    assert table.history.rounds[0].factories[0] == ("blue", "blue", "red", "white")


def test_a_line_whose_tiles_all_seem_to_change_colour_accuses_nobody():
    table = played(ROUND[:2])
    table.misread[0, 2] = lambda row: ["white"] * len(row)
    assert not table.wait(6).tracker.flag_log


def test_a_take_that_looks_half_done_is_whole_if_a_tile_was_nearly_read_as_another_colour():
    def unsure(zones):
        if zones["heap"].p.size:
            believe(zones["heap"], 0, -1, red=0.55, black=0.45)

    table = Unsure(deal=None)
    table.doubts = {"factory 0": unsure}
    table.deal("RRRK BBYY KKWR YYYY WBKK")
    table.doubts = {"centre": unsure}
    assert table.play(*ROUND[0]).wait(1).moves == ROUND[:1]
    assert table.history.rounds[0].factories[0] == ("black", "red", "red", "red") and table.undisturbed


def test_a_dealers_sleeve_over_two_tiles_does_not_begin_the_play():
    table = Table(deal="RRRB BBYY KKWR YYYY WB")
    table.misread["factory 1"] = lambda heap: heap[:2]
    table.wait(5).misread.clear()
    assert table.deal("RRRB BBYY KKWR YYYY WBKK").play(*ROUND[0]).moves == ROUND[:1] and table.undisturbed


def test_a_marker_that_is_left_behind_is_flagged_though_it_is_never_quite_sure():
    table = Unsure()
    table.doubts = {"centre": lambda zones: believe(zones["heap"], 0, 0, marker=0.88, empty=0.12)}
    table.play(*ROUND[0]).wait().take("blue", CENTRE, marker=False).put(1, 0)
    assert table.wait(3).flag.code is Code.MARKER_NOT_TAKEN


def test_a_tile_that_has_gone_to_another_line_is_not_two_misreads():
    table = played([(0, 2, "white", 2), (1, 1, "yellow", 1)])
    table.cover(1).lift(0, 2).put(0, 4).wait(3).cover()
    assert table.wait(4).moves[0] == (0, 2, "white", 4)


def test_an_older_move_is_changed_though_hands_keep_passing():
    table = played([(0, 2, "white", 2), (1, 1, "yellow", 1)]).lift(0, 2).put(0, 4)
    for _ in range(4):
        table.wait(1.2).covered = {"factory 4"}
        table.wait(0.2).covered = set()
    assert table.moves[0] == (0, 2, "white", 4)


def test_several_unsure_tiles_do_not_add_up_to_an_accusation():
    table = Unsure().play(*ROUND[0]).play(*ROUND[1])
    table.misread = {(0, 4): lambda _: ["white"] * 5}
    table.doubts = {0: lambda zones: [believe(zones["lines"], 4, c, white=0.72, empty=0.28) for c in range(5)]}
    assert not table.wait(10).tracker.flag_log


def test_a_mistake_is_named_though_one_of_its_tiles_was_nearly_read_as_another_colour_in_the_deal():
    table = Unsure(deal=None)
    table.doubts = {"factory 0": lambda zones: believe(zones["heap"], 0, 0, blue=0.55, black=0.45)}
    table.deal("KKRW BBYY KKWR YYYY WBKK").doubts = {}
    assert table.take("black", 0).put(0, 1, count=1).put(0, 3).wait(5).flag.code is Code.SPLIT_TAKE


def test_a_tile_is_no_stray_if_a_move_that_is_nearly_as_likely_would_explain_it():
    table = Unsure(deal="YWBR BBYY KKWR YYYY WBKK")
    table.doubts = {"centre": lambda zones: believe(zones["heap"], 0, -1, empty=0.88, red=0.12)}
    table.misread = {"centre": lambda heap: heap[:2]}
    assert not table.play(0, 0, "yellow", 0).wait(2).tracker.flag_log


def test_a_tile_that_may_be_a_turn_out_of_order_or_a_stray_is_flagged_as_one_of_them():
    table = Unsure().play(*ROUND[0])
    table.doubts = {"centre": lambda zones: believe(zones["heap"], 0, 1, blue=0.6, empty=0.4)}
    table.rows[0][4].append("blue")
    assert table.wait(4).flag.player == 0
