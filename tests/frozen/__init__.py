"""Hard cases as the simulator once staged them, so that they stay hard when it changes.

To add one, call `freeze_game` or `freeze_evening` once, or save a picture here as WebP.
"""

import json
import lzma
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from pydantic import TypeAdapter

from benchmarks.evenings import Evening, Round, Shot
from companion.rules import GAMES, Tiling
from companion.rules.notation import parse_position, position_text
from vision.reading import PartReading, Reading, Zone

HERE = Path(__file__).parent
SHOTS = TypeAdapter(list[Shot])


def _save(name, content):
    (HERE / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(content).encode()))


def _load(name):
    return json.loads(lzma.decompress((HERE / f"{name}.json.xz").read_bytes()))


def frozen_picture(name):
    return cv2.imread(str(HERE / f"{name}.webp"))


def freeze_game(name, simulation, stills=False):
    """Each part's zones are stored once, since an unchanged part keeps the same object."""
    zones, looks = {}, []

    def number(own):
        spelt = {key: (zone.classes, zone.p.round(4).tolist(), zone.visible.tolist()) for key, zone in own.items()}
        return zones.setdefault(json.dumps(spelt), len(zones))

    for time, reading in simulation.readings(stills=stills):
        groups = (reading.boards, reading.factories, [reading.centre]) if reading else ()
        parts = [[(number(part.zones), part.clear, part.cube) for part in group] for group in groups]
        looks.append((time, reading and (reading.game, parts, reading.still, reading.settled, number(reading.extras))))
    _save(name, {"zones": list(map(json.loads, zones)), "looks": looks, "truth": simulation.truth(stills=stills)})


def frozen_game(name):
    """Its times with their readings, and its truth."""
    content = _load(name)

    @cache
    def zones(number):
        return {
            key: Zone(tuple(classes), np.reshape(p, (*np.shape(seen), len(classes))), np.array(seen, bool))
            for key, (classes, p, seen) in content["zones"][number].items()
        }

    def reading(time, game, parts, still, settled, extras):
        boards, factories, [centre] = (
            tuple(PartReading(zones(number), clear=clear, cube=cube) for number, clear, cube in own) for own in parts
        )
        return Reading(time, game, boards, factories, centre, still, settled, zones(extras))

    return [(time, look and reading(time, *look)) for time, look in content["looks"]], content["truth"]


def freeze_evening(name, evening, shots):
    game = evening.game
    rounds = [(position_text(game, own.turns[-1]), own.tiling) for own in evening.rounds]
    _save(name, {"game": game.name, "rounds": rounds, "shots": SHOTS.dump_python(shots, mode="json")})


def frozen_evening(name):
    """As much of it as its truth needs, and its photos."""
    content, evening = _load(name), Evening.__new__(Evening)
    game = evening.game = GAMES[content["game"]]
    ends = [(parse_position(game, end), [Tiling(*step) for step in tiling]) for end, tiling in content["rounds"]]
    evening.rounds = [Round([end], tiling, game.end_round(end, tiling)) for end, tiling in ends]
    evening.players, evening.final = ends[0][0].players, game.final_scores(evening.rounds[-1].after)
    return evening, SHOTS.validate_python(content["shots"])
