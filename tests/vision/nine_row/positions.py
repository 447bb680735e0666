"""Positions to lay on a board, and what a reading of them should say."""

from collections import Counter

import numpy as np

from vision.games.nine_row import measures as m
from vision.reading import EMPTY, MARKER


def random_cells(rng, fullness=0.5):
    """Rows filled from either end, a window that grows from its first cells, and some broken glass."""
    cells = {}
    for row in range(m.ROWS):
        colour = str(rng.choice(m.COLOURS))
        count = int(rng.integers(row + 2)) if rng.random() < 1.5 * fullness else 0
        columns = range(count) if rng.random() < 0.25 else range(row + 1 - count, row + 1)
        cells |= {("lines", row, column): colour for column in columns}
        glazed = rng.binomial(9, fullness / (1 + row / 3))
        cells |= {("wall", row, (row + index) % m.ROWS): colour for index in range(glazed)}
    broken = [str(colour) for colour in rng.choice(m.COLOURS, 4) for _ in range(rng.integers(1 + 7 * fullness))]
    broken += [MARKER] * (rng.random() < 0.4)
    return cells | {("floor", 0, index): colour for index, colour in enumerate(broken)}


def misread(zones, cells):
    """Each difference between a board's reading and what was laid on it. A hidden cell is a difference."""
    faults = []
    for sheet in m.SHEETS:
        zone = zones[sheet.zone]
        for row, column in np.ndindex(m.ROWS, m.ROWS):
            laid = cells.get((sheet.zone, row, column), EMPTY)
            seen = zone.best(row, column) if zone.visible[row, column] else "hidden"
            if seen != laid:
                faults.append((sheet.zone, row, column, laid, seen))
    broken = Counter(colour for cell, colour in cells.items() if cell[0] == "floor")
    if Counter(zones["floor"].pieces()) != broken or not np.all(zones["floor"].visible):
        faults.append(("floor", broken, zones["floor"].pieces()))
    return faults
