"""Seeded games at a simulated table: as frames, as settled stills or as readings, each with its truth.

simulation = Simulation(Story(game, players=3, seed=1, messy=True))
for frame in simulation.frames(): ...
simulation.truth()
"""

from companion.simulation.simulation import Simulation
from companion.simulation.story import Cue, Incident, Story, demo_story, some_restless
from vision.render.restless import Restless

__all__ = ["Cue", "Incident", "Restless", "Simulation", "Story", "demo_story", "some_restless"]
