"""What is said aloud about a change at the table, by the table's speaker or by a phone."""

from collections.abc import Iterator, Sequence

from companion.history import History
from companion.loop.status import Status
from companion.presenter.advice import gap_sentence
from companion.presenter.computer import plan_sentence
from companion.presenter.doubts import provisional_sentence
from companion.presenter.flags import flag_sentence
from companion.presenter.pages.outcome import winners_sentence
from companion.presenter.questions import question_sentence
from companion.presenter.signals import rounds_scored
from companion.presenter.words import Words
from companion.rules import Phase


def last_round_sentence(w: Words, history: History) -> str:
    return w("Round {number} is the last round.", number=history.state.round + 1)


def _scores(w: Words, scores: Sequence[int]) -> str:
    """A sign is spelt out, since Persian voices pass over it."""
    said = (w("minus {number}", number=-score) if score < 0 else score for score in scores)
    return w.listed(w("{name}: {text}", name=w.name(player), text=score) for player, score in enumerate(said))


def _news(w: Words, old: History, new: History, turns: bool) -> Iterator[str]:
    state = new.state
    if result := new.result:
        if result != old.result:
            yield w("Game over")
            yield _scores(w, result.scores)
            yield winners_sentence(w, result.winners)
        return
    if rounds_scored(new) > rounds_scored(old):
        round_ = next(round_ for round_ in reversed(new.rounds) if round_.scores is not None)
        yield w("End of round {number}", number=round_.number + 1)
        yield _scores(w, round_.scores or ())
    if new.last_round and not old.last_round:
        yield last_round_sentence(w, new)
    changed = (state.turn, state.phase) != (old.state.turn, old.state.phase)
    if turns and changed and new.turns and state.phase is Phase.DRAFT:
        yield w("{name}'s turn", name=w.name(state.turn))


def _sentences(w: Words, before: Status, after: Status, history: History) -> Iterator[str]:
    same_game = before.history is not None and before.moment.game == after.moment.game
    if before.history and same_game and before.history is not history:
        yield from _news(w, before.history, history, after.settings.speech == "turns" and not after.flags)
        if history.over and history.result != before.history.result and after.doubts:
            yield provisional_sentence(w, after.doubts, 1)
    for plan in after.plans:
        if plan not in before.plans and history.has_box:
            yield plan_sentence(w, history, plan.move, plan.tiling)
    if after.flags and len(after.flag_log) > len(before.flag_log):
        yield flag_sentence(w, after.flags[-1])
    elif after.question and len(after.question_log) > len(before.question_log):
        yield question_sentence(w, after.question)
    if after.gap and not before.gap:
        yield gap_sentence(w, after.gap.code)
    if after.overtime and not before.overtime:
        yield w("Time is up, {name}.", name=w.name(history.state.turn))


def speech(before: Status, after: Status, language: str) -> str:
    """Plain text, and "" for most changes."""
    if (history := after.history) is None or before is after:
        return ""
    w = Words(language, history.game.name, history.given_names)
    return " ".join(s if s.endswith((".", "?", "؟")) else f"{s}." for s in _sentences(w, before, after, history))


def sample(language: str) -> str:
    """For whoever has just switched the speech on."""
    return Words(language)("Mistakes and scores will be read aloud.")
