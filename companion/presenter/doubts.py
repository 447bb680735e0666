"""Why a result is provisional."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.words import Words

if TYPE_CHECKING:
    from companion.history.doubts import Doubt

DOUBTS = {
    "question": N_("A question is still open."),
    "unfinished": N_("Round {number} was photographed before it ended."),
    "no-photo": N_("Round {number} has no photo of {name}'s board."),
    "unclear": N_("{name}'s board is not clear enough in round {number}."),
    "tile-count": N_("By round {number}, the boards do not hold as many {pieces} as were dealt."),
    "cube": N_("In round {number}, {name}'s score cube does not agree with the photos."),
    "missed-moves": N_("Some moves were missed, and nobody has checked the scores."),
    "scores-at-joining": N_("The game was joined late, and nobody has checked the scores."),
    "illegal-move": N_("A move of round {number} no longer fits a correction."),
}


def doubt_sentence(w: Words, doubt: "Doubt") -> str:
    if doubt.message:
        return w.plain(doubt.message)
    if doubt.because == "no-photo" and doubt.player is None:
        return w("Not every player's board has been photographed.")
    return w(DOUBTS[doubt.because], number=(doubt.round or 0) + 1, name=w.name(doubt.player or 0))


def doubts_sentence(w: Words, doubts: Sequence["Doubt"]) -> str:
    return " ".join(doubt_sentence(w, doubt) for doubt in doubts)


def provisional_sentence(w: Words, doubts: Sequence["Doubt"], most: int | None = None) -> str:
    """Empty for a result that is settled."""
    return w("Provisional. {why}", why=doubts_sentence(w, doubts[:most])) if doubts else ""
