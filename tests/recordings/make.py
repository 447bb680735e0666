"""Draws the synthetic recordings in this folder: `python tests/recordings/make.py [NAME ...]`.

Each expected result is the simulation's truth, never the referee's output. The recordings are kept as they were drawn,
so that a change to the renderer cannot hide a change in the reader.
"""

import shutil
import sys
from pathlib import Path

from companion.records.expectations import readable
from companion.rules import Code
from companion.simulation import Cue, Incident, Simulation, Story
from companion.simulation.film import write_stills, write_video
from companion.simulation.simulation import Shot, SimulatedFrame

HERE = Path(__file__).parent
SMALL = {"preset": "slow", "g": "9999", "sc_threshold": "0"}
LAPSE_FPS = 2
LAPSE_FRAMES = 4  # for each settled view


def film(simulation, name):
    write_video(HERE / f"{name}.mp4", simulation.frames(), simulation.story.size, 5, crf="32", nr="400", **SMALL)


def time_lapse(simulation, name):
    """A film of the settled views alone. With no hands in it, a whole game takes little room."""
    shots = (Shot(simulation.table, scene) for _, scene in simulation.scenes(stills=True))
    frames = (SimulatedFrame(shot, 0, False) for shot in shots for _ in range(LAPSE_FRAMES))
    write_video(HERE / f"{name}.mp4", frames, simulation.story.size, LAPSE_FPS, crf="30", **SMALL)


def stills(simulation, name):
    shutil.rmtree(HERE / name, ignore_errors=True)
    write_stills(HERE / name, simulation.frames(stills=True), quality=55)


SLIPS = (Cue(Code.MIXED_COLOURS, 3, seconds=5), Cue(Incident.RUSHED, 5), Cue(Incident.BOARD_PUSHED, 8))
RECORDINGS = {
    "nine-row-whole-game": (time_lapse, Story("nine-row", 2, seed=1, size=(1920, 1080))),
    "classic-messy-round": (film, Story("classic", 2, seed=1, cues=SLIPS, rounds=1, size=(1280, 720), pace=0.6)),
    "classic-grey-stills": (stills, Story("classic-grey", 2, seed=1, rounds=1, size=(1280, 720))),
    "sintra-two-rounds": (time_lapse, Story("sintra", 2, seed=1, rounds=2, size=(1920, 1080))),
}


def expected(truth):
    for move in (move for round_ in truth["rounds"] for move in round_["moves"]):
        del move["time"]
    flags = [{"player": fault["player"], "code": fault["code"], "cleared": fault["fixed"]} for fault in truth["faults"]]
    return {key: value for key, value in truth.items() if key not in ("seconds", "faults", "incidents")} | {
        "flags": flags
    }


if __name__ == "__main__":
    for name in sys.argv[1:] or RECORDINGS:
        write, story = RECORDINGS[name]
        simulation = Simulation(story)
        write(simulation, name)
        (HERE / f"{name}.json").write_text(readable(expected(simulation.truth())))
