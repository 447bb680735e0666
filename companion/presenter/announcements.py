"""What a change of status means, as the lines that `play` and `demo` print. Numbers count from 1."""

from collections.abc import Iterator, Sequence

from companion.history import (
    Adjusted,
    Aided,
    Corrected,
    Counted,
    Dealt,
    Event,
    History,
    Joined,
    Jotted,
    Moved,
    Planned,
    Recounted,
    Renamed,
    Resigned,
    Seated,
    Settled,
    SetUp,
    Started,
    Stood,
    Tiled,
    Undone,
)
from companion.loop.status import Camera, Status
from companion.presenter.computer import aids_sentence, plan_sentence
from companion.presenter.fields import flag_fields, next_player, provisional_fields, question_fields
from companion.presenter.notices import notice_line
from companion.presenter.photos import photo_sentence
from companion.presenter.sentences import sentence
from companion.presenter.terminal.lines import standing_line, winners_line
from companion.presenter.words import Words
from companion.records.writing import (
    Fields,
    from_one,
    listed,
    record_of,
    result_fields,
    ruling_fields,
    seconds,
    stood_fields,
    tiling_fields,
    turn_fields,
)

CAMERA = {
    Camera.RUNNING: "The camera is running.",
    Camera.LOST: "The camera is lost, and the game waits for it.",
    Camera.ENDED: "The recording has ended.",
}


def announcements(before: Status, after: Status, events: Sequence[Event]) -> Iterator[Fields]:
    """Each has a `type`, a `time` and a `message` for people."""
    for kind, message, fields in _changes(before, after, events):
        yield {"type": kind, "time": seconds(after.time), **fields, "message": message}


def _changes(before: Status, after: Status, events: Sequence[Event]) -> Iterator[tuple[str, str, Fields]]:
    if (before.camera, before.camera_problem) != (after.camera, after.camera_problem) and after.camera in CAMERA:
        yield "camera", f"{CAMERA[after.camera]} {after.camera_problem}".strip(), {"state": after.camera.value}
    if (links := after.links) and links != before.links:
        yield "phones", f"Phones: {links.url} to play, {links.watch_url} to watch.", vars(links)
    for notice in after.notices:
        if notice not in before.notices:
            words = Words("en", after.history.game.name, after.history.names) if after.history else Words()
            yield "notice", notice_line(words, notice), {"code": notice.code.value}
    if before.paused != after.paused:
        yield "pause", "Paused." if after.paused else "Play goes on.", {"paused": after.paused}
    if after.gap and not before.gap:
        yield "gap", sentence(after.gap), {"code": after.gap.code, "since": seconds(after.gap.time)}
    elif before.gap and not after.gap:
        yield "following", "The game is being followed again.", {}
    history = before.history
    for event in events:
        old, history = history, History.after(history, event)
        if history:
            yield from _event(event, old, history)
            yield from _scores(old, history, after)
    if after.history:
        fresh = any(isinstance(event, Started) for event in events)
        yield from _flags_and_questions(Status() if fresh else before, after, after.history)


def _event(event: Event, old: History | None, history: History) -> Iterator[tuple[str, str, Fields]]:
    game, names, scores = history.game.name, history.names, list(history.state.scores)
    round_ = history.rounds[-1].number + 1 if history.rounds else history.state.round + 1
    match event:
        case Started():
            yield "game", f"A game of {game} for {len(names)} starts.", {"game": game, "players": list(names)}
        case Joined():
            message = f"The game is joined in round {event.round + 1}: {standing_line(names, event.scores)}."
            yield "joined", message, {"round": event.round + 1, "scores": list(event.scores)}
        case Seated() | Renamed() if old and old.names != names:
            yield "players", f"The order of play is {', '.join(names)}.", {"players": list(names)}
        case Aided(aids=(_, hints, chances)):
            fields = {
                "levels": [history.aids.level(p) for p in range(len(names))],
                "hints": hints,
                "live_chances": chances,
            }
            yield "computer", aids_sentence(Words("en", game, names), history.aids), fields
        case Planned() if history.has_box:
            fields = history.game.move_fields(event.move) if event.move else {"tiling": tiling_fields(event.tiling)}
            yield "plan", plan_sentence(Words("en", game, names), history, event.move, event.tiling), fields
        case SetUp():
            yield "set-up", "The set-up is brought up to date.", history.game.setup_fields(history.setup)
        case Dealt():
            yield "deal", f"Round {round_} is dealt.", {"round": round_, "factories": listed(event.factories)}
        case Stood(move=None):
            yield "change", "A mistake is left standing.", {"round": round_, **stood_fields(event)}
        case Moved() | Stood():
            number = sum(turn.move is not None for turn in history.rounds[-1].turns)
            fields = {"round": round_, "move": number, **turn_fields(history.turns[-1]), "scores": scores}
            count = (
                history.game.taken(history.turns[-1].before, event.move)[0] if event.move and event.move.takes else 0
            )
            fields |= {"count": count, "next": from_one(next_player(history))}
            yield "move", sentence(history.turns[-1], names, game=game), fields
        case Tiled(tiling=(player, line, column)):
            message = f"{names[player]}: line {line + 1} to column {column + 1}"
            yield "tiling", message, {"round": round_, **tiling_fields([event.tiling])[0]}
        case Counted() | Jotted():
            player = event.player if isinstance(event, Counted) else event.jotting.player
            yield "entry", f"{names[player]}: entered.", {"player": player + 1, "scores": scores}
        case Recounted() if old:
            if (old.game.name, old.players) != (game, len(names)):
                yield from _event(history.started, old, history)
            for number, verdict in list(enumerate(event.verdicts))[len(old.recount.verdicts) if old.recount else 0 :]:
                fields = {"photo": number + 1, "shows": verdict.shows.value, "round": from_one(verdict.round)}
                yield "photo", photo_sentence(Words(), number, verdict), fields
            for board in (board for board in event.boards if board not in old.steps):
                yield from _event(board, old, history)
        case Settled():
            yield "settled", "The players say that the result is right.", result_fields(history)
        case Adjusted():
            message = f"{names[event.player]}: the score is adjusted by {event.points:+}."
            yield "adjustment", message, ruling_fields(event) | {"scores": scores}
        case Resigned():
            yield "resignation", f"{names[event.player]} resigns.", {"player": event.player + 1}
        case Undone():
            moves = sum(turn.move is not None for turn in history.turns)
            yield "undo", f"Taken back. Moves that stand: {moves}.", {"moves": moves, "scores": scores}
        case Corrected():
            yield "correction", f"Corrected: {standing_line(names, scores)}.", {"record": record_of(history)}


def _scores(old: History | None, history: History, status: Status) -> Iterator[tuple[str, str, Fields]]:
    known = {(round_.number, round_.scores) for round_ in old.rounds} if old else set()
    for round_ in history.rounds:
        if round_.scores is not None and (round_.number, round_.scores) not in known:
            message = f"After round {round_.number + 1}: {standing_line(history.names, round_.scores)}."
            yield "round", message, {"round": round_.number + 1, "scores": list(round_.scores)}
    if history.last_round and not (old and old.last_round):
        number = history.state.round + 1
        yield "last-round", f"Round {number} is the last round.", {"round": number}
    if (result := history.result) and not (old and old.result == result):
        scores, winners = standing_line(history.names, result.scores), winners_line(history.names, result.winners)
        doubts = provisional_fields(status.doubts, history.names, history.game.name)
        note = f" Provisional. {doubts['provisional_because']}" if status.doubts else ""
        yield "end", f"Final scores: {scores}. {winners}{note}", result_fields(history) | doubts


def _flags_and_questions(before: Status, after: Status, history: History) -> Iterator[tuple[str, str, Fields]]:
    for number, flag in enumerate(after.flag_log if after.flag_log is not before.flag_log else ()):
        old = before.flag_log[number] if number < len(before.flag_log) else None
        fields = flag_fields(flag, history) if flag is not old else {}
        if old is None or old.code != flag.code:
            yield "flag", fields["message"], {key: fields[key] for key in ("player", "code")}
        if flag.cleared is not None and (old is None or old.cleared is None):
            message = "The mistake stands." if flag.stood else "The table is right again."
            message = "The players say that the camera is wrong." if flag.denied else message
            yield "cleared", message, {"player": fields["player"], "code": fields["code"], "stood": flag.stood}
    for number, question in enumerate(after.question_log if after.question_log is not before.question_log else ()):
        if number >= len(before.question_log):
            yield "question", question_fields(question, history)["message"], {"kind": question.kind.value}
        elif question.closed is not None and before.question_log[number].closed is None:
            withdrawn = question.answered is None
            message = "The table has settled the question." if withdrawn else "The question is answered."
            yield "withdrawn" if withdrawn else "answered", message, {"kind": question.kind.value}
