"""The words for how a game ended."""

from companion.history import History
from companion.presenter.reasons import resigned_sentence
from companion.presenter.words import Words


def winners_sentence(w: Words, winners: tuple[int, ...]) -> str:
    names = [w.name(player) for player in winners]
    return w("{names} share the win", names=w.all_of(names)) if names[1:] else w("{name} wins", name=names[0])


def outcome_note(w: Words, history: History) -> str:
    """How the game came to its result, if not in the usual way."""
    result = history.result
    assert result
    if history.state.resigned:
        return resigned_sentence(w, history.state)
    if result.scores.count(max(result.scores)) > len(result.winners):
        return w("Won on the tie-break")
    jotted = history.game.scores_in_turns and not history.by_moves  # such a game has no other way to end
    return w("Ended by hand") if history.ended_by_hand and not jotted else ""
