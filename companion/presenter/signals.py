"""What the light shows and when the buzzer sounds."""

from companion.history import History
from companion.loop.status import Camera, Status


def light(status: Status) -> str:
    """Flagged when the players are needed, for a mistake or a question; following; or else waiting."""
    if status.paused:
        return "waiting"
    if status.flags or status.question:
        return "flagged"
    by_hand = (status.camera is Camera.NONE or not status.watching) and status.history is not None
    return "following" if status.following or by_hand else "waiting"


def rounds_scored(history: History) -> int:
    return sum(round_.scores is not None for round_ in history.rounds)


def sound(before: Status, after: Status) -> str | None:
    """The one sound for this change, the most urgent first."""
    if after.flags and len(after.flag_log) > len(before.flag_log):
        return "flag"
    if after.question and len(after.question_log) > len(before.question_log):
        return "question"
    if after.overtime and not before.overtime:
        return "time"
    old, new = before.history, after.history
    if old is None or new is None or old is new:
        return None
    if new.over and not old.over:
        return "end"
    if rounds_scored(new) > rounds_scored(old):
        return "round"
    return "move" if len(new.turns) > len(old.turns) else None
