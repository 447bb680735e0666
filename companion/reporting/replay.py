"""Following a recording from end to end. Nothing is stored, and nobody answers questions."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from companion.history import Event, History, Started
from companion.history.doubts import Because, Doubt
from companion.journal.calibration import UNCALIBRATED, Calibration
from companion.loop.gaps import Gap
from companion.loop.referee import Referee
from companion.loop.status import Camera, Status
from companion.loop.vision_step import VisionStep
from companion.presenter.fields import flag_fields, provisional_fields, question_fields
from companion.presenter.sentences import sentence
from companion.records.writing import Fields, record_of, seconds
from vision.frame import Frame


def follow(
    frames: Iterable[Frame],
    game: str | None = None,
    calibration: Calibration = UNCALIBRATED,
    options: Mapping[str, object] | None = None,
    explain: Callable[[str], None] | None = None,
) -> list[Status]:
    """The last status of each game in which somebody moved; with no such game, the last status of all."""
    referee = Referee(game=game, calibration=calibration, camera=Camera.RUNNING, options=options, explain=explain)
    games: list[Status] = []

    def keep_last_game(before: Status, after: Status, events: Sequence[Event]) -> None:
        left = after.history is None or any(isinstance(event, Started) for event in events)
        if left and before.history and before.history.turns:
            games.append(before)

    referee.listeners.append(keep_last_game)
    step = VisionStep(referee)
    for frame in frames:
        step.see(frame)
    last = referee.status
    return [*games, last] if not games or (last.history and last.history.turns) else games


def replay(
    frames: Iterable[Frame],
    game: str | None = None,
    calibration: Calibration = UNCALIBRATED,
    options: Mapping[str, object] | None = None,
) -> list[Fields]:
    """What `replay --json` prints: one record for each game."""
    statuses = follow(frames, game, calibration, options)
    return [report(status.history, status) for status in statuses if status.history]


def report(history: History, status: Status) -> Fields:
    flags = [flag_fields(flag, history) for flag in status.flag_log]
    questions = [question_fields(question, history) for question in status.question_log]
    doubts = status.doubts or (Doubt(Because.MISSED_MOVES),) * bool(status.gap and history.turns)  # it ends in one
    record = record_of(history) | provisional_fields(doubts, history.names, history.game.name)
    return record | {"flags": flags, "questions": questions, "gaps": list(map(gap_fields, status.gap_log))}


def gap_fields(gap: Gap) -> Fields:
    until = None if gap.until is None else seconds(gap.until)
    return {"time": seconds(gap.time), "until": until, "code": gap.code, "message": sentence(gap)}
