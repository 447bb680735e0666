from dataclasses import dataclass, field

from companion.rules import Cell
from ui import model


@dataclass
class BoardPlan:
    """Where a board's cells lie in its drawing."""

    width: float
    height: float
    places: dict[Cell, model.Point] = field(default_factory=dict)
    texts: dict[Cell, str] = field(default_factory=dict)  # printed on an empty cell
    unprinted: list[Cell] = field(default_factory=list)  # places where the board shows no space
    framed: list[Cell] = field(default_factory=list)  # as the printed board frames them
    # By where a move can go: left, top, width and height
    lanes: dict[int, tuple[float, float, float, float]] = field(default_factory=dict)
    labels: list[model.Cell] = field(default_factory=list)

    def label(self, x: float, y: float, text: str) -> None:
        self.labels.append(model.Cell(x, y, text=text, space=False))
