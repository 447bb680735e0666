"""The words for the computer's seats and decisions."""

from collections.abc import Sequence

from companion.engine.answers import Decision
from companion.history import Aids, History
from companion.presenter.catalogue import N_
from companion.presenter.reasons import move_phrase
from companion.presenter.words import Words
from companion.rules import Game, Move, State, Tiling

LEVEL_NAMES = (N_("Person"), N_("Beginner"), N_("Casual"), N_("Keen"), N_("Expert"), N_("Master"))


def percent(w: Words, share: float, signed: bool = False) -> str:
    return w("{number}%", number=w.number(round(100 * share), signed))


def decision_phrase(w: Words, game: Game, state: State, decision: Decision) -> str:
    if isinstance(decision, Move):
        return move_phrase(w, decision, game.taken(state, decision)[0])
    return w("{line} to column {column}", line=w.line(decision.line), column=decision.column + 1)


def plan_sentence(w: Words, history: History, move: Move | None, tiling: Sequence[Tiling]) -> str:
    decisions: Sequence[Decision] = [move] if move else tiling
    phrases = w.all_of([decision_phrase(w, history.game, history.state, decision) for decision in decisions])
    return w("Please lay this for {name}: {text}", name=w.name(decisions[0].player), text=phrases)


def aids_sentence(w: Words, aids: Aids) -> str:
    parts = [
        w("{name}: {text}", name=w.name(at), text=w(LEVEL_NAMES[own])) for at, own in enumerate(aids.levels) if own
    ]
    parts += [w("Hints")] * aids.hints + [w("Chances for watchers")] * aids.chances
    return w("{name}: {text}", name=w("Computer"), text=w.listed(parts) or w("Off"))
