"""What each network learns from."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from numpy.random import Generator

from training import boards, glaziers, heaps, nine_row, sintra
from vision.arrays import Array

Source = Callable[[Generator], Iterator[list[Array]]]  # endless pictures, facts and labels


class Recipe(NamedTuple):
    model: str  # its class in `training.models`, which needs PyTorch
    sources: tuple[Source, ...]
    shipped: str  # under `vision/`


RECIPES = {
    "cells": Recipe("CellNet", (boards.examples,), "games/classic/cells.onnx"),
    "glossy-cells": Recipe("CellNet", (boards.examples,), "games/classic/glossy_cells.onnx"),
    "loose": Recipe("LooseNet", (heaps.examples(),), "nets/loose.onnx"),
    "nine-row-shapes": Recipe("ShapeNet", (nine_row.examples,), "games/nine_row/shapes.onnx"),
    "nine-row-loose": Recipe("LooseNet", (heaps.examples("nine-row"),), "games/nine_row/loose.onnx"),
    "sintra-cells": Recipe("SintraCellNet", (sintra.examples, *[glaziers.examples] * 3), "games/sintra/cells.onnx"),
    "sintra-loose": Recipe("GlassNet", (heaps.examples("sintra"),), "games/sintra/loose.onnx"),
}
