"""Each game's board model."""

from collections.abc import Mapping

from companion.rules import GAMES
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.lines import LineBoardModel
from companion.tracker.model.sintra import PalaceModel

MODELS: Mapping[str, BoardModel] = {
    "nine-row": LineBoardModel(GAMES["nine-row"]),
    "classic": LineBoardModel(GAMES["classic"]),
    "classic-grey": LineBoardModel(GAMES["classic-grey"]),
    "sintra": PalaceModel(GAMES["sintra"]),
}
