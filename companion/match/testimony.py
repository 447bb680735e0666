"""What people have said of a game, and whether a change would overrule it."""

from collections.abc import Collection, Hashable

from companion.history import Dealt, History, Moved, Step, Stood, Tiled


def _said_in(step: Step) -> Hashable:
    match step:
        case Dealt() | Moved() | Tiled():
            return step if step.by_hand else None
        case Stood():
            return None if step.by_cubes else step.scores or None
        case _:  # the camera has no part in the rest
            return step


def _said_steps(history: History) -> list[Hashable]:
    return list(filter(None, map(_said_in, history.steps)))


def _said_of_joining(history: History) -> Hashable:
    """In no order of seats, which the camera may still renumber."""
    joined = history.joined
    if joined is None or not joined.scores_known:
        return None
    return joined.round, tuple(sorted(joined.scores)), tuple(sorted(joined.steps))


def _made_illegal(history: History) -> int:
    return sum(turn.by_hand and turn.violation is not None for turn in history.turns)


def _overrules_option(before: History, after: History, visible: Collection[str]) -> bool:
    """Only one that the table shows may be changed, and only while nobody has given it."""
    old, new = before.setup.options, after.setup.options
    free = set(visible) - {*old, *before.started.chosen}
    return any(old.get(key) != new.get(key) for key in {*old, *new} - free)


def overrules(before: History, after: History, visible: Collection[str] = ()) -> bool:
    """Whether `after` drops, changes or makes illegal anything that a person said in `before`.

    `visible` are the house options that the table shows.
    """
    return (
        _said_steps(after) != _said_steps(before)
        or _made_illegal(after) > _made_illegal(before)
        or _said_of_joining(after) != _said_of_joining(before)
        or after.as_told(after.setup) != after.setup
        or _overrules_option(before, after, visible)
    )


def dealt_by_hand(history: History) -> bool:
    """Whether a person entered or corrected the present round's deal."""
    index = history.rounds[-1].deal_index if history.rounds else None
    return index is not None and _said_in(history.entries[index].step) is not None
