"""The camera is wrong or half blind for a long time, and the game goes on all the same."""

from dataclasses import replace

import numpy as np

from companion.rules import GAMES, Phase
from companion.simulation import Simulation, Story
from companion.tracker import Tracker
from companion.tracker.model.evidence import rows_of
from companion.tracker.model.factories import contents
from companion.tracker.model.observer import Observer
from companion.tracker.params import DEFAULTS, Trust
from companion.tracker.search.budget import Reserve
from tests.frozen import frozen_game
from tests.tracker.positions import SintraTable
from tests.tracker.table import MODELS, ROUND, ROUND_SCORES, Table, played
from vision.reading import EMPTY, MARKER, PartReading, Reading, Zone

SINTRA = (*GAMES["sintra"].colours, MARKER, EMPTY)


def heap(*names, sure=0.995):
    p = np.full((len(names), len(SINTRA)), (1 - sure) / (len(SINTRA) - 1))
    p[np.arange(len(names)), [SINTRA.index(name) for name in names]] = sure
    return Zone.heap(SINTRA, p)


def test_a_fresh_deal_on_a_flowered_cloth_is_no_game_in_progress():
    table = Table(deal=None)
    table.misread["centre"] = lambda tiles: [*tiles, "yellow", "yellow", "yellow"]
    table.deal("RRRB BBYY KKWR YYYY WBKK").wait(5)
    assert table.history.joined is None and table.undisturbed


class UnderAPhone(Table):
    """The first player's third line is never seen."""

    def _board(self, player):
        board = super()._board(player)
        board.zones["lines"].visible[2] = player != 0
        return board


def test_a_round_is_followed_with_one_line_hidden_throughout():
    table = UnderAPhone().play(*ROUND[0]).wait(20)
    assert table.moves == []  # for all that can be seen, the tiles are still in the hand
    for move in ROUND[1:]:
        table.play(*move)
    assert table.moves == ROUND and table.history.state.scores == ROUND_SCORES and table.undisturbed


def test_a_hidden_heap_may_hold_any_number():
    (floor,) = rows_of(replace(heap("pink"), visible=np.zeros((1, 1), bool)), Trust(5, 5))
    assert floor.cost(("blue",) * 4) == floor.cost(()) == 0


def test_searching_in_vain_is_rationed_by_the_films_clock():
    reserve = Reserve(DEFAULTS)
    reserve.spend(DEFAULTS.limit.reserve + 2 * DEFAULTS.limit.refill)
    assert [reserve.exhausted(now) for now in (0, 1.9, 2.1)] == [True, True, False]


def test_a_lost_table_is_searched_before_anyone_is_accused_or_it_is_taken_as_it_is():
    table = played(ROUND[:1])
    table.centre += ["white"] * 4
    table.rows[1][4] += ["white"] * 4
    table.wait(0.4).rows[1][4].clear()
    del table.centre[-4:]
    table.tracker.camera._policy._game._reserve.spend(2 * DEFAULTS.limit.reserve)
    for player, source, colour, line in ROUND[1:4]:
        table.take(colour, source).put(player, line).wait(0.2)
    assert table.wait(15).moves == ROUND[:4] and table.undisturbed


def test_a_flag_stays_up_while_a_part_of_the_table_is_not_searched():
    table = played(ROUND[:2]).play(1, 3, "yellow", 3).wait(2)
    flag = table.flag
    table.tracker.camera._policy._game._reserve.spend(2 * DEFAULTS.limit.reserve)
    assert flag and table.cover("factory 4").flag == flag


def followed(readings, spoil):
    tracker = Tracker(options={"side": "A"})
    for _, reading in readings:
        tracker.observe(spoil(reading, tracker))
    return tracker


def test_pieces_in_a_line_elsewhere_do_not_overrule_the_round_colours():
    simulation = Simulation(Story("sintra", 2, seed=2))
    colours = simulation.state.setup.table_layout

    def spoil(reading, tracker):
        late = tracker.history and tracker.history.state.round >= 3
        return replace(reading, extras={"round": heap(*[EMPTY] * 4, colours[1], colours[4])}) if late else reading

    tracker = followed(simulation.readings(stills=True), spoil)
    assert tracker.history.setup.table_layout == colours and tracker.history.state.scores == simulation.state.scores


def test_a_clear_piece_that_was_missed_in_the_deal_is_put_back_into_it():
    simulation = Simulation(Story("sintra", 2, seed=4, rounds=1))
    round_ = simulation.truth()["rounds"][0]
    taken = {move.get("from"): move.get("colour") for move in round_["moves"][1:]}
    index = next(
        number - 1
        for number, tiles in enumerate(round_["factories"], 1)
        if tiles.count("clear") == 1 and taken.get(number, "clear") != "clear"
    )

    def spoil(reading, tracker):
        factories = list(reading.factories)
        seen = [piece for piece in factories[index].heap.pieces() if piece != "clear"]
        factories[index] = replace(factories[index], zones={"heap": heap(*seen)})
        return replace(reading, factories=tuple(factories))

    history = followed(simulation.readings(stills=True), spoil).history
    assert [list(tiles) for tiles in history.rounds[0].factories] == round_["factories"]
    assert len(history.turns) == len(round_["moves"]) and history.state.phase is Phase.DEAL


def test_half_seen_pieces_do_not_fill_up_a_short_deal():
    readings, truth = frozen_game("short-deal-in-round-four")

    def spoil(reading, tracker):
        factories = list(reading.factories)
        for index, factory in enumerate(factories):
            if len(factory.heap.pieces()) == 3:
                p = np.vstack([factory.heap.p[0], 0.4 * heap("clear").p[0] + 0.6 * heap(EMPTY).p[0]])
                factories[index] = replace(factory, zones={"heap": Zone.heap(SINTRA, p)})
        return (
            replace(reading, factories=tuple(factories))
            if tracker.history and tracker.history.state.round == 3
            else reading
        )

    dealt = truth["rounds"][3]["factories"]
    assert min(map(len, dealt)) == 3
    history = followed(readings, spoil).history
    assert [list(tiles) for tiles in history.rounds[3].factories] == dealt


def test_a_glazier_that_was_never_seen_to_leave_its_start_is_not_taken_to_have_returned():
    table = SintraTable()
    table.play(0, 0, table.colour, 0)
    start, true_reading = table.reading().boards[1].zones["glazier"], table.reading

    def reading():
        first, second = (seen := true_reading()).boards
        stuck = replace(second, zones={**second.zones, "glazier": start})
        return replace(seen, boards=(first, stuck))

    table.reading = reading
    state, colour = table.state, table.state.factories[2][0]
    table.play(1, 2, colour, max(move.to for move in table.game.placements(state, 1, 2, colour))).wait(3)
    table.play(0, 3, colour).wait(10)
    assert [turn.move.takes for turn in table.history.turns] == [True] * 3 and not table.tracker.flag_log


def test_an_unsure_piece_is_sooner_a_colour_that_may_lie_there_than_nothing():
    zone = heap("clear")
    zone.p[0, 0, [SINTRA.index("clear"), SINTRA.index("blue")]] = 0.5, 0.49
    (centre,) = rows_of(zone, Trust(4.5, 3))
    assert centre.between((), ("blue",)) < 0.1 and centre.between((), ("pink",)) == 4.5


def dealt(*names, unsure):
    """What a Sintra factory is taken to hold, when its last piece may be nothing."""
    zone = heap(*names)
    zone.p[0, -1] = (1 - unsure) * zone.p[0, -1] + unsure * np.eye(len(SINTRA))[-1]
    part = PartReading({"heap": zone})
    return contents(
        Observer(MODELS["sintra"]).observe(Reading(0, "sintra", (), (part,), part)).factories[0], 4, DEFAULTS
    )


def test_a_fifth_piece_counts_sooner_if_it_is_clear_since_print_passes_only_for_a_coloured_one():
    assert len(dealt(*["pink"] * 4, "clear", unsure=0.05)) == 5
    assert len(dealt(*["pink"] * 4, "blue", unsure=0.05)) == 4


def test_what_looks_like_the_marker_on_a_factory_is_a_clear_piece():
    assert dealt(*["pink"] * 3, MARKER, unsure=0) == ("clear", "pink", "pink", "pink")
