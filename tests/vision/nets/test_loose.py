from dataclasses import replace

import numpy as np
import pytest

from tests.vision.render.dealing import heap
from vision.draft.backdrop import HAND_SHARE
from vision.games.classic import measures as m
from vision.games.nine_row.layout import NineRowLayout
from vision.games.sintra.layout import SintraLayout
from vision.nets.loose import NETWORK, SCALE, Search, search
from vision.nets.network import Flips, balanced, turned_leans
from vision.render.scene import BoardScene, FactoryScene, Hand, Scene
from vision.render.table import SimulatedTable

REACH = 101
NETWORKS = {"classic": NETWORK, "nine-row": NineRowLayout.loose_network, "sintra": SintraLayout.loose_network}
COLOURS = {
    "classic": (*m.COLOURS, "marker"),
    "nine-row": ("red", "blue", "yellow", "green", "white", "black"),
    "sintra": ("pink", "orange", "yellow", "blue", "clear"),
}


def crowded(game, seed=4, **options):
    table = SimulatedTable(game, 2, 5, seed, **options)
    centre = heap(table, np.random.default_rng(0), 15, "centre", COLOURS[game])
    return table, Scene((BoardScene(),) * 2, (FactoryScene(),) * 5, centre)


def centre_view(table, scene):
    picture, height = table.draw(scene), table.box.look(scene.centre[0].colour).height
    view = table.plane.flatten(picture, (-REACH, -REACH), (2 * REACH, 2 * REACH - 3), SCALE, height)
    return balanced(view, np.percentile(picture[::8, ::8], 99.5, axis=(0, 1))), table.plane.lean([(0, 0)])[0]


@pytest.mark.parametrize(("game", "hard"), [("classic", True), ("nine-row", False), ("sintra", False)])
def test_each_piece_of_a_crowded_centre_is_found_once(game, hard):
    table, scene = crowded(game, hard=hard)
    pieces = search(*centre_view(table, scene), NETWORKS[game])[0]
    sure = pieces.sure > 0.5
    assert sure.sum() == len(scene.centre)
    for piece in scene.centre:
        apart = np.linalg.norm(pieces.spots[sure] / SCALE - REACH - (piece.x, piece.y), axis=1)
        assert apart.min() < 4
        if game != "nine-row":
            chances = dict(zip(COLOURS[game], pieces.tiles[sure][apart.argmin()], strict=False))
            assert chances[piece.colour] > (0.3 if game == "sintra" else 0.5)  # pale glass may pass for clear


def test_a_hand_is_marked_and_the_bare_table_is_not():
    table, scene = crowded("classic")
    bare = [(search(*centre_view(*crowded("classic", seed)))[1] > 0.5).mean() for seed in range(6)]
    assert np.mean(bare) < 0.005
    view, lean = centre_view(table, replace(scene, hands=(Hand(0, (0, 0)),)))
    hands = search(view, lean)[1]
    assert hands.shape == view.shape[:2]
    assert (hands[REACH - 50 : REACH + 50, REACH - 50 : REACH + 50] > 0.5).mean() > HAND_SHARE


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_view_has_no_pieces(level):
    pieces = search(np.full((50, 77, 3), level, np.uint8), (0.1, -0.4))[0]
    assert (pieces.spots.shape, pieces.sure.shape, pieces.tiles.shape) == ((0, 2), (0,), (0, 6))


@pytest.mark.parametrize("lean", [(x * a, y * b) for x, y in ((1, 2), (2, 1)) for a in (-1, 1) for b in (-1, 1)])
def test_a_turn_points_every_lean_the_same_way_and_can_be_undone(lean):
    picture, turn = np.zeros((9, 14), np.uint8), Flips.of(np.array(lean))
    picture[4, 5], picture[4 + lean[1], 5 + lean[0]] = 1, 2
    turned = turn.apply(picture)
    base, top = (np.argwhere(turned == mark)[:, ::-1] for mark in (1, 2))
    assert (top - base).tolist() == turned_leans(np.array([lean])).tolist() == [[2, 1]]
    assert turn.points_back(base, 14, 9).tolist() == [[5, 4]]
    assert np.array_equal(turn.undo(turned), picture)


@pytest.mark.parametrize("lean", [(0.2, 0.1), (-0.1, 0.3)])
def test_asking_about_what_changed_finds_what_asking_about_the_whole_does(lean, monkeypatch):
    table, scene = crowded("classic")
    outermost = max(scene.centre, key=lambda piece: piece.x + piece.y)
    fewer = replace(scene, centre=tuple(piece for piece in scene.centre if piece is not outermost))
    before, after = (centre_view(table, each)[0] for each in (scene, fewer))
    after = np.where(changed := np.abs(after.astype(int) - before).max(axis=2, keepdims=True) > 25, after, before)
    whole, watched, asked, run = search(after, lean)[0], Search(lean), [], NETWORK.run
    watched(before)
    monkeypatch.setattr(NETWORK, "run", lambda pictures, facts: asked.append(pictures.size) or run(pictures, facts))
    part = watched(after, changed[..., 0].astype(np.uint8))[0]
    assert 0 < sum(asked) < after.size / 2
    assert (part.sure > 0.5).sum() == (whole.sure > 0.5).sum() == len(fewer.centre)
    assert np.linalg.norm(part.spots[part.sure > 0.5, None] - whole.spots, axis=2).min(axis=1).max() < 0.5
