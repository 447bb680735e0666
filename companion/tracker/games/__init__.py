"""How each game's boards look as people really play. Nothing else in the tracker names a game."""

from collections.abc import Mapping

from companion.rules import GAMES
from companion.tracker.games.lines import LineBoardModel
from companion.tracker.games.sintra import PalaceModel
from companion.tracker.model.boards import BoardModel
from companion.tracker.params import Parameters

KINDS: Mapping[str, type[BoardModel]] = {
    "nine-row": LineBoardModel,
    "classic": LineBoardModel,
    "classic-grey": LineBoardModel,
    "sintra": PalaceModel,
}


def board_models(params: Parameters) -> dict[str, BoardModel]:
    return {name: kind(GAMES[name], params) for name, kind in KINDS.items()}
