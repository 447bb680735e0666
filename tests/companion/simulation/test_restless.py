import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise

import av
import cv2
import numpy as np
import pytest

from companion.cli import run
from companion.rules import GAMES, MARKER
from companion.simulation import Restless, Simulation, Story, some_restless
from companion.simulation.grading import grade
from companion.simulation.simulation import sized
from companion.simulation.story import restless_named
from hardware.frames import shrink
from tests.companion.simulation.test_simulation import rows
from vision.geometry.plane import project

SIZE = (960, 540)
HABITS = "tipped,stacked,pulled,heaped,brisk,aside"


@cache
def simulated(names, game="classic", messy=False, players=2, rounds=2, seed=3):
    restless = restless_named(names, game, seed)
    return Simulation(Story(game, players, seed, messy, rounds=rounds, size=SIZE, restless=restless))


def place(simulation, scene, seat, cell):
    return project(simulation.table.board_pose(seat, scene), [simulation.table.box.cell(seat, cell)])


def test_a_mix_has_two_to_four_kinds_and_sixty_seeds_have_them_all():
    mixes = [some_restless("classic", seed) for seed in range(60)]
    assert {len(mix) for mix in mixes} == {2, 3, 4} and set().union(*mixes) == set(Restless) - {Restless.GLASS}
    assert restless_named("Some, sway", "classic", 5) == mixes[5] | {Restless.SWAY}


def test_a_steady_story_is_not_changed_by_restless_ones():
    """This figure is the released simulator's."""
    truth = Simulation(Story("classic", 2, seed=3, messy=True, rounds=2)).truth()
    assert "restless" not in truth and truth["seconds"] == 325.1


@pytest.mark.parametrize("game", GAMES)
def test_every_game_can_be_restless_in_every_way_at_once(game):
    simulation = simulated(",".join(Restless), game, messy=True, rounds=1)
    assert simulation.truth()["restless"] == list(Restless)
    frames = list(simulation.frames(fps=0.2))
    for frame in (frames[1], frames[-1]):
        assert cv2.absdiff(shrink(frame.picture()), frame.small()).mean() < 3.5 < frame.small().std()


@pytest.mark.parametrize(
    "name", ["sway", "handheld", "shadows", "fidget", "lean", "flicker", "sun", "exposure", "focus"]
)
def test_the_picture_changes_while_the_table_does_not(name):
    def unrest(simulation):
        scene = simulation.timeline.scene(0)
        scenes = [(time, replace(scene, covers=own.covers)) for time, own in simulation.scenes(2)]
        views = [simulation.footage.small(own, time) for time, own in scenes[:100]]
        return max(np.percentile(cv2.absdiff(view, views[0]), 99.5) for view in views)

    assert unrest(simulated(name)) > 1.5 * unrest(simulated("marker"))


@pytest.mark.parametrize("names", ["handheld,wide", "mirror,turned,sway", "wide,aside"])
def test_everything_stays_in_the_picture_and_is_where_the_footage_says(names):
    simulation = simulated(names)
    table, footage = simulation.table, simulation.footage
    corners = np.vstack([spot.corners() for spot in table.board_spots])
    for frame in list(simulation.frames())[::150]:
        scene, size = simulation.timeline.scene(frame.time), frame.picture().shape[1::-1]
        pixels = footage.pixels(corners, scene, frame.time)
        assert ((pixels >= 0) & (pixels < size)).all()
        if not scene.hands:
            points = np.vstack([place(simulation, scene, 0, ("wall", *cell)) for cell in np.ndindex(5, 5)])
            views = [(frame.picture(), footage.pixels(points, scene, frame.time))]
            views.append((table.draw(scene), table.plane.pixels(points)))
            ours, steady = (
                np.array([cv2.getRectSubPix(view, (7, 7), tuple(at)).mean(axis=(0, 1)) for at in ats])
                for view, ats in views
            )
            assert np.corrcoef(ours.ravel(), steady.ravel())[0, 1] > 0.9


def test_a_picture_turns_when_its_truth_says():
    simulation = simulated("turned")
    [incident] = simulation.truth()["incidents"]
    scene, footage = simulation.timeline.scene(0), simulation.footage
    before, after = (footage.small(scene, incident["time"] + delay) for delay in (-0.1, 0.1))
    assert f"{90 * footage.quarters} degrees" in incident["what"] and footage.quarters
    assert cv2.absdiff(np.ascontiguousarray(np.rot90(before, footage.quarters)), after).mean() < 3


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_cropped_picture_has_every_line_and_no_floor_and_no_mistake_lies_there(players):
    simulation = simulated("cropped", messy=True, players=players)
    table, timeline = simulation.table, simulation.timeline
    for seat in range(players):
        assert table.in_view(np.array([table.cell(seat, ("floor", 0, space)) for space in range(7)])).sum() <= 1
        for _, scene in simulation.scenes(stills=True)[::10]:
            corners = [
                place(simulation, scene, seat, cell) for cell in (("lines", 4, 0), ("wall", 4, 4), ("wall", 0, 4))
            ]
            pixels = simulation.footage.pixels(np.vstack(corners), scene, 0)
            assert ((pixels > 5) & (pixels < np.array(SIZE) - 5)).all()
    for fault in simulation.truth()["faults"]:
        if fault["code"] == "split-take":
            seat = simulation.seats[fault["player"] - 1]
            before, during = (
                timeline.scene(fault[key] + off).boards[seat].cells for key, off in (("from", -5), ("plain", 0))
            )
            assert not [cell for cell in during.keys() - before.keys() if cell[0] == "floor"]


@pytest.mark.parametrize("game", ["classic", "nine-row", "sintra"])
def test_hands_and_heads_hide_much_but_never_a_whole_change_or_mistake(game):
    simulation = simulated("fidget,lean", game, messy=True)
    scenes, target = list(simulation.scenes()), simulation.game.target_zone

    def hidden(scene, seat, cell):
        return any(cover.hides(place(simulation, scene, seat, cell)).any() for cover in scene.covers)

    assert np.mean([bool(scene.covers) for _, scene in scenes]) > 0.6
    assert {cover.head for _, scene in scenes for cover in scene.covers} == {True, False}
    for index, ((_, before), (_, after)) in enumerate(pairwise(scenes)):
        for seat, board in enumerate(after.boards):
            for cell in board.cells.keys() - before.boards[seat].cells.keys():
                assert sum(not hidden(scene, seat, cell) for _, scene in scenes[index : index + 100]) >= 6
    for fault in simulation.truth()["faults"]:
        _, scene = scenes[math.ceil(5 * fault["plain"])]
        for seat, board in enumerate(scene.boards):
            assert not any(hidden(scene, seat, cell) for cell in board.cells if cell[0] == target)


@pytest.mark.parametrize("game", GAMES)
def test_moved_furniture_leaves_the_game_as_it_is_and_comes_back(game):
    simulation = simulated(HABITS, game)
    truth, timeline = simulation.truth(), simulation.timeline
    rules, first = simulation.game, truth["rounds"][1]["moves"][0]["time"]
    last = timeline.scene(timeline.seconds)
    for player, seat in enumerate(simulation.seats):
        assert rows(rules, last.boards[seat].cells) == rows(rules, rules.cells(simulation.state, player))
        assert math.hypot(last.boards[seat].push.x, last.boards[seat].push.y) < 22
    scenes = [after for _, _, after in timeline.changes()]
    assert any(math.hypot(board.push.x, board.push.y) > 39 for scene in scenes for board in scene.boards)
    assert any(factory.away for scene in scenes for factory in scene.factories)
    assert any(abs(f.push.x) + abs(f.push.y) > 25 and f.pieces for scene in scenes for f in scene.factories)
    dealt = next(
        after
        for time, _, after in reversed(list(timeline.changes()))
        if time < first and all(len(f.pieces) >= 4 for f in after.factories)
    )
    assert all(not f.away and math.hypot(f.push.x, f.push.y) < 15 for f in dealt.factories)
    assert any(move.get("rushed") for round_ in truth["rounds"] for move in round_["moves"])


@pytest.mark.parametrize("seed", range(8))
def test_factories_aside_touch_neither_each_other_nor_the_centre_nor_surround_it(seed):
    table = simulated("aside", players=2 + seed % 3, rounds=1, seed=seed).table
    places = np.array([(spot.x, spot.y) for spot in table.factory_spots]) - table.centre
    apart = np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(len(places), 1)]
    turns = np.sort(np.arctan2(places[:, 1], places[:, 0]))
    assert apart.min() >= 75 and np.linalg.norm(places, axis=1).min() > table.heap_radius + 37
    assert np.diff(turns, append=turns[0] + 2 * np.pi).max() > np.radians(140)


def test_a_marker_that_is_kept_beside_the_board_is_never_on_it():
    simulation = simulated("marker")
    boards = [board for _, _, scene in simulation.timeline.changes() for board in scene.boards]
    assert any(board.marker for board in boards) and not any(MARKER in board.cells.values() for board in boards)
    for _, _, scene in simulation.timeline.changes():
        assert sum(bool(b.marker) for b in scene.boards) + Counter(p.colour for p in scene.centre)[MARKER] <= 1


def test_readings_lack_what_is_cut_off_or_covered():
    readings = [reading for _, reading in islice(simulated("cropped,fidget").readings(), 400) if reading]
    assert not any(board.zones["floor"].visible.sum() > 1 for reading in readings for board in reading.boards)
    assert any(reading.still and not b.zones["wall"].visible.all() for reading in readings for b in reading.boards)


def test_a_frame_is_sized_for_its_table():
    for game, players in (("classic", 2), ("nine-row", 3)):
        story = sized(Story(game, players, rounds=1, restless=frozenset({Restless.WIDE})), 1.2)
        assert 1.19 < Simulation(story).table.least_resolution() < 1.3


def test_gaps_are_counted_to_the_end_of_the_film():
    truth = simulated("sway").truth()
    marks = grade(truth, truth | {"gaps": [{"time": 3, "until": 5}, {"time": truth["seconds"] - 4, "until": None}]})
    assert (marks.gaps, marks.gap_seconds) == (2, 6)


def test_the_command_films_a_picture_that_turns_on_its_side(tmp_path):
    small = ["--game", "classic", "--rounds", "1", "--size", "480x270", "--fps", "1", "--seed", "1"]
    assert run(["simulate", str(tmp_path / "game"), *small, "--restless", "turned,mirror"]) == 0
    assert '"restless": ["mirror", "turned"]' in (tmp_path / "game.json").read_text()
    with av.open(str(tmp_path / "game.mp4")) as film:
        assert (film.streams.video[0].width, film.streams.video[0].height) == (480, 480)


def test_the_command_lists_the_kinds_when_one_is_unknown(tmp_path, capsys):
    assert run(["simulate", str(tmp_path / "game"), "--restless", "wobble"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "wobble" in line and "handheld" in line
