"""Why a command, or a phone's request, is not carried out."""

from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.violations import violation_sentence
from companion.presenter.words import Words

if TYPE_CHECKING:
    from companion.match import Refused

REFUSALS = {
    "not-started": N_("No game has started yet."),
    "same-name": N_("Two players cannot both be called {name}."),
    "question-closed": N_("That question is no longer open."),
    "no-such-answer": N_("That question has answers 1 to {count}."),
    "no-flag": N_("No mistake is flagged."),
    "nothing-to-undo": N_("There is nothing to undo."),
    "nothing-to-redo": N_("There is nothing to redo."),
    "no-such-game": N_("There is no game called {name}."),
    "set-up": N_("The game cannot be set up so: {text}."),
    "nothing-to-deal": N_("There is nothing to deal."),
    "wrong-column": N_("That {piece} cannot go in that column."),
    "no-such-level": N_("The computer's levels are {low} to {high}."),
    "no-computer": N_("The computer joins only a game that is being played move by move."),
    "nothing-to-lay": N_("The computer has nothing to lay."),
    "no-such-entry": N_("The game has no such entry."),
    "other-kind": N_("A move, a column or a deal can only be replaced by another of its kind."),
    "totalled": N_("These scores were given as totals. Correct those instead."),
    "too-many-points": N_("Give each of the {count} players at most {limit} points either way."),
    "stops-at-zero": N_("In this game a score stops at 0."),
    "cannot-resign": N_("That player cannot resign now."),
    "one-each": N_("Give one number for each of the {count} players."),
    "no-such-round": N_("This game has no round {round}."),
    "not-joined": N_("This game was followed from its start. Correct a move instead."),
    "not-provisional": N_("There is no provisional result."),
    "over": N_("The game is already over."),
    "not-the-pad": N_("This game is not kept on the score pad."),
    "entered": N_("That has been entered already."),
    "built-on": N_("That entry can no longer be taken back. Correct it instead."),
    "not-photos": N_("Start a game that is scored from photos first."),
    "no-rounds": N_("This game scores at each move, so a photo a round cannot score it."),
    "too-many-photos": N_("One game can have at most {limit} photos. Take one back first."),
    "no-photo": N_("There is no photo of player {number}'s board in round {round}."),
    "no-such-board": N_("There is no such board in photo {number}."),
    "no-such-cell": N_("This game's board has no such row or cell."),
    "score-range": N_("A score is from {low} to {high}."),
    "row-length": N_("That row has {room} cells, not {count}."),
    "stray-tile": N_("{text} cannot lie there. Use {places}."),
    "disk-full": N_("The disk is full, so nothing was changed."),
    "no-storage": N_("The stored games cannot be read or saved just now."),
    # Only a phone's request meets the rest.
    "no-secret": N_("This link no longer works. Scan the code at the table again."),
    "watcher": N_("This link can only watch."),
    "other-site": N_("Only the table's own page may do that."),
    "too-many-pages": N_("Too many pages are open: the limit is {limit}. Close one."),
    "too-fast": N_("Too many requests. Wait a moment."),
    "too-large": N_("That is too large: the limit is {limit} kilobytes."),
    "too-slow": N_("That took too long to arrive. Try again."),
    "malformed": N_("The request was not understood."),
    "not-found": N_("There is no such page."),
    "no-game": N_("That game is no longer among the finished games."),
    "lost-place": N_("The page has lost its place. It is catching up."),
    "not-the-camera": N_("This phone is not the table's camera."),
    "busy": N_("Other photos are still being read. Try again in a moment."),
    "not-a-picture": N_("That file is no picture that can be read. Take the photo again."),
    "too-many-pixels": N_("That photo is too large: the limit is {limit} megapixels."),
    "not-a-backup": N_("That file is not a whole backup, or it is from a newer release."),
    "no-board": N_("No board was found. Photograph the table from above, with each board whole."),
}


def refusal_sentence(w: Words, code: str, **facts: str | int) -> str:
    return w(REFUSALS[code], **{key: w.plain(own) if isinstance(own, str) else own for key, own in facts.items()})


def refused_sentence(w: Words, refused: "Refused") -> str:
    if refused.violation:
        return violation_sentence(w, refused.violation)
    return refusal_sentence(w, refused.code, **refused.facts)
