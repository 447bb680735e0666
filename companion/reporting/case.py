"""A round in which the camera was wrong, as a case for `companion check`. It holds no names."""

import io
import zipfile
from collections.abc import Sequence

from companion.history import History
from companion.history.flags import Flag
from companion.journal.calibration import FILE_NAME, Calibration, calibration_json
from companion.loop.stretches import Stretch
from companion.records.expectations import SET_UP, readable
from companion.records.writing import Fields, round_fields

UNSEEN = ["scores", "final_scores", "winners", *SET_UP]  # one round's pictures do not tell these


def expected(history: History, flags: Sequence[Flag], number: int) -> Fields:
    """What `replay` should make of that round, going by what the players have said."""
    round_ = next(round_ for round_ in history.rounds if round_.number == number)
    fields = round_fields(history, round_)
    first = fields["moves"][0]["player"] if fields["moves"] else history.state.turn + 1

    def renumbered(own: Fields) -> Fields:
        """A replay calls whoever moves first player 1."""
        player = own["player"] and (own["player"] - first) % history.players + 1
        return {key: value for key, value in own.items() if key not in ("time", "by_hand")} | {"player": player}

    deals = [history.entries[each.deal_index].step.time if each.deal_index else 0.0 for each in history.rounds]
    since, until = [*deals, float("inf")][history.rounds.index(round_) :][:2]
    true_flags = (flag for flag in flags if since <= flag.time < until and not flag.denied)
    played = {key: list(map(renumbered, fields[key])) for key in ("moves", "tiling") if key in fields}
    return {
        "game": history.game.name,
        "players": [f"P{player + 1}" for player in range(history.players)],
        **{key: value for key, value in history.game.setup_fields(history.setup).items() if key in ("options", "side")},
        "rounds": [{"factories": fields["factories"], **played}],
        "flags": [
            renumbered({"code": flag.code.value, "player": None if flag.player is None else flag.player + 1})
            | {"cleared": None if flag.cleared is None else True}
            for flag in true_flags
        ],
        "ignore": UNSEEN,
    }


def case_zip(stretch: Stretch, history: History, flags: Sequence[Flag], calibration: Calibration) -> bytes:
    name, content = f"{history.game.name}-round-{stretch.round + 1}", io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{name}.json", readable(expected(history, flags, stretch.round)))
        for number, picture in enumerate(stretch.cropped(), 1):
            archive.writestr(f"{name}/{number:03}.webp", picture)
        if calibration.palette:
            archive.writestr(f"{name}/{FILE_NAME}", calibration_json(Calibration(palette=calibration.palette)))
    return content.getvalue()
