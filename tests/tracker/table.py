"""A table at which a test moves tiles by hand, and a camera that reads it for a tracker."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from companion.history.stored import from_json, to_json
from companion.rules import CENTRE, FLOOR, GAMES, MARKER, Move
from companion.tracker import Tracker
from companion.tracker.model.boards import board_model
from companion.tracker.params import DEFAULTS
from vision.reading import EMPTY, PartReading, Reading, Zone

LETTERS = {"B": "blue", "Y": "yellow", "R": "red", "K": "black", "W": "white", "G": "green"}
MODELS = {name: board_model(game, DEFAULTS) for name, game in GAMES.items()}
DEAL = "RRRB BBYY KKWR YYYY WBKK"


def tiles(letters):
    return [LETTERS[letter] for letter in letters]


def with_limits(**limits):
    return replace(DEFAULTS, limit=replace(DEFAULTS.limit, **limits))


class Table:
    """Players, factories and lines count from 0. Nothing here knows the rules."""

    def __init__(self, game="classic", players=2, deal=DEAL, **limits):
        self.game, self.tracker, self.time, self.events = GAMES[game], Tracker(params=with_limits(**limits)), 0.0, []
        self.factories = [[] for _ in range(self.game.factory_count(players))]
        self.centre = []
        self.rows = [defaultdict(list) for _ in range(players)]  # lines, and FLOOR
        self.walls = [{} for _ in range(players)]
        self.hand, self.covered = [], set()
        self.misread = {}  # a part, with a function that spoils its rows or heap
        self.hidden = set()  # (player, zone, row) of the rows that a hand or the picture's edge hides
        self.numbering, self.cubes = 0, [None] * players
        self.turned = 0  # how far the camera's numbering is from the table's
        if deal:
            self.deal(deal)

    # Hands

    def deal(self, letters, look=True):
        self.factories, self.centre = [tiles(own.strip("-")) for own in letters.split()], [MARKER]
        return self.wait() if look else self

    def take(self, colour, source, push=True, marker=True):
        heap = self.centre if source == CENTRE else self.factories[source]
        self.hand += [tile for tile in heap if tile == colour]
        heap[:] = [tile for tile in heap if tile != colour]
        if source == CENTRE and marker and MARKER in heap:
            heap.remove(MARKER)
            self.hand.append(MARKER)
        return self.push(source) if push and source != CENTRE else self

    def push(self, factory):
        self.centre += self.factories[factory]
        self.factories[factory] = []
        return self

    def put(self, player, line, count=None):
        """As many as fit, or `count`. With no count, the rest go to the floor."""
        row, held = self.rows[player][line], [tile for tile in self.hand if tile != MARKER]
        for tile in held[: count or (None if line == FLOOR else line + 1 - len(row))]:
            row.append(tile)
            self.hand.remove(tile)
        if count is None:
            self.rows[player][FLOOR] += self.hand
            self.hand = []
        return self

    def lift(self, player, line, count=None):
        row = self.rows[player][line]
        for _ in range(count or len(row)):
            self.hand.append(row.pop())
        return self

    def drop(self, source):
        (self.centre if source == CENTRE else self.factories[source]).extend(self.hand)
        self.hand = []
        return self

    def play(self, player, source, colour, line):
        return self.take(colour, source).put(player, line).wait()

    def tile(self, player, line, column=None):
        colour = self.rows[player].pop(line)[0]
        self.walls[player][line, (self.game.colours.index(colour) + line) % 5 if column is None else column] = colour
        return self

    def tidy(self):
        for player, rows in enumerate(self.rows):
            for line in [line for line, row in rows.items() if line != FLOOR and len(row) > line]:
                self.tile(player, line)
            rows.pop(FLOOR, None)
        return self

    # The camera

    def _zone(self, rows, width):
        classes = (*self.game.colours, MARKER, EMPTY)
        p = np.full((len(rows), width, len(classes)), 0.0005)
        for r, row in enumerate(rows):
            for c, tile in enumerate((*row, *[EMPTY] * width)[:width]):
                p[r, c, classes.index(tile or EMPTY)] = 1 - 0.0005 * (len(classes) - 1)
        return Zone(classes, p, np.ones(p.shape[:2], bool))

    def _heap(self, name, heap):
        heap = self.misread.get(name, list)(list(heap))
        return PartReading({"heap": self._zone([heap], len(heap))}, clear=not {name, "lens"} & self.covered)

    def _board(self, player):
        size, rows = self.game.zones["lines"].rows, self.rows[player]
        lines = [self.misread.get((player, line), list)(list(rows[line])) for line in range(size)]
        wall = [[self.walls[player].get((r, c)) for c in range(size)] for r in range(size)]
        floor = self._zone([rows[FLOOR]], len(self.game.floor_costs) or len(rows[FLOOR]))
        zones = {"lines": self._zone(lines, size), "wall": self._zone(wall, size), "floor": floor}
        for _, zone, row in (place for place in self.hidden if place[0] == player):
            zones[zone].visible[row] = False
        return PartReading(zones, clear=not {player, "lens"} & self.covered, cube=self.cubes[player])

    def reading(self):
        boards = [self._board(player) for player in range(len(self.rows))]
        factories = [self._heap(f"factory {index}", heap) for index, heap in enumerate(self.factories)]
        boards, factories = (parts[self.turned :] + parts[: self.turned] for parts in (boards, factories))
        parts = tuple(boards), tuple(factories), self._heap("centre", self.centre)
        return Reading(self.time, self.game.name, *parts, numbering=self.numbering)

    def wait(self, seconds=1.0):
        """One reading, then nothing new."""
        self.time += 0.2
        self.events += self.tracker.observe(self.reading())
        for _ in range(round(seconds / 0.2) - 1):
            self.time += 0.2
            self.events += self.tracker.tick(self.time)
        return self

    def still(self):
        self.time += 1
        self.events += self.tracker.observe(replace(self.reading(), settled=True))
        return self

    def cover(self, *parts):
        self.covered = set(parts)
        return self.wait(4 if parts else 0.2)

    def say(self, command, *arguments):
        """A person gives one of the tracker's commands."""
        self.events += getattr(self.tracker, command)(*arguments)
        return self

    def restart(self):
        """Only what the journal would hold is kept."""
        self.tracker, self.time = Tracker(from_json(to_json(event)) for event in self.events), 0.0
        return self

    # What the tracker believes

    @property
    def history(self):
        return self.tracker.history

    @property
    def moves(self):
        return [(*turn.move.take, turn.move.to) for turn in self.history.turns if isinstance(turn.move, Move)]

    @property
    def flag(self):
        return self.tracker.flag

    @property
    def undisturbed(self):
        return not self.tracker.flag_log and not self.tracker.question_log


ROUND = [
    (0, 0, "red", 2),
    (1, 1, "yellow", 1),
    (0, 3, "yellow", 3),
    (1, 2, "black", 3),
    (0, 4, "black", 1),
    (1, CENTRE, "blue", 4),
    (0, CENTRE, "red", 0),
    (1, CENTRE, "white", 2),
]
ROUND_SCORES = (7, 0)


def played(moves, **settings):
    table = Table(**settings)
    for move in moves:
        table.play(*move)
    return table
