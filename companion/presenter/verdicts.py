"""The words of a review: verdicts, and why another move was better."""

from collections.abc import Sequence

from companion.computer.review import GameReview, Point, Verdict
from companion.engine.differences import Difference, Kind, differences
from companion.history import History
from companion.presenter.catalogue import N_
from companion.presenter.computer import decision_phrase, percent
from companion.presenter.steps import step_sentence
from companion.presenter.words import Words, capital

VERDICTS = {
    Verdict.BEST: N_("Best"),
    Verdict.GOOD: N_("Good"),
    Verdict.INACCURACY: N_("Inaccuracy"),
    Verdict.MISTAKE: N_("Poor move"),
    Verdict.BLUNDER: N_("Blunder"),
}


def verdict_words(w: Words, point: Point) -> str:
    if point.verdict is Verdict.BEST or not point.loss:
        return w(VERDICTS[point.verdict])
    return w("{verdict}, {points} points lost", verdict=w(VERDICTS[point.verdict]), points=w.tenths(point.loss))


def _round(history: History, point: Point) -> int:
    return history.entries[point.step].before.round + 1


def step_words(w: Words, history: History, point: Point) -> str:
    if point.judgement is None:
        return w("Round {number} is dealt", number=_round(history, point))
    return f"{step_sentence(w, history, point.step)}. {verdict_words(w, point)}"


def better_words(w: Words, history: History, point: Point) -> str:
    assert point.better
    return w("Better: {move}", move=decision_phrase(w, history.game, history.entries[point.step].before, point.better))


def moment(w: Words, history: History, review: GameReview, point: Point) -> str:
    """Whose chance it moved, and from what to what."""
    before, number = review.before(point), _round(history, point)
    if point.judgement:
        player, before = point.player, point.judgement.best.outlook.chances
        what = w("Round {number}, {name}'s move", number=number, name=w.name(player))
    else:
        player = max(range(history.players), key=lambda player: point.chances[player] - before[player])
        what = w("Round {number}, a deal for {name}", number=number, name=w.name(player))
    return w(
        "{what}: from {old} to {new}", what=what, old=percent(w, before[player]), new=percent(w, point.chances[player])
    )


def summary(w: Words, review: GameReview, players: Sequence[int]) -> list[tuple[str, ...]]:
    """A label, and then a figure for each player."""
    last = review.points[-1].chances if review.points else review.opening
    play = (last[player] - review.opening[player] - review.luck(player) for player in players)
    return [
        (w("Chance from the deals"), *(percent(w, review.luck(player), True) for player in players)),
        (w("Chance from the play"), *(percent(w, share, True) for share in play)),
        (w("Accuracy"), *(w.number(review.accuracy(player)) for player in players)),
    ]


def _clause(w: Words, found: Difference) -> str:
    name = w.name(found.player)
    match found.kind:
        case Kind.SPILT if found.others:
            message = N_("{name} sends {tiles} to {floor}, instead of {others}")
            return w(message, name=name, tiles=w.tiles(found.tiles), others=w.tiles(found.others))
        case Kind.SPILT:
            return w("{name} sends {tiles} to {floor}", name=name, tiles=w.tiles(found.tiles))
        case Kind.FINISHED:
            return w("{name} finishes {lines}", name=name, lines=w.all_of([w.line(row) for row in found.rows]))
        case Kind.STARTS:
            return w("{name} starts the next round", name=name)
        case Kind.ENDS:
            return w("the game ends with this round")
    message = N_("{name} has {score} after the round, instead of {other}")
    return w(message, name=name, score=found.points, other=found.other_points)


def reason(w: Words, history: History, point: Point) -> str:
    """What happens in one line and not in the other, if everybody plays the rest of the round as the engine would."""
    assert point.judgement
    *_, line, better_line = point.judgement
    found = differences(history.game, history.entries[point.step].before, line, better_line) if line else []
    sentences = [
        w(message, text=w("; ").join(clauses))
        for in_better, message in (
            (False, N_("After the move played, with best play, {text}.")),
            (True, N_("With the better move, {text}.")),
        )
        if (clauses := [_clause(w, own) for own in found if own.in_better == in_better])
    ]
    return capital(" ".join(sentences) or w("It gains nothing this round, but leaves a better board for later."))
