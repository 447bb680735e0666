"""Getting what can still be read out of a damaged journal. This writes nothing, so it works on a full disk too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path

from companion.errors import StorageError
from companion.history import Event, History
from companion.history.stored import from_json
from companion.journal.database import beside, read_past_errors
from companion.journal.held import UNDATED, HeldGame, digest
from companion.journal.pages import StoredRow, free_pages, rows_on, split
from companion.journal.shelf import UNREADABLE, Identity, PastGame, Summary, past_game
from companion.journal.wal import read_log
from companion.match import Ledger

MOST_GAMES = 1_000_000  # a higher id is damage
MOST_NAMED = 8  # ids in one sentence


@dataclass
class Rescue:
    """What one damaged file still holds, and what it has lost. The numbers are its own ids."""

    path: Path
    games: list[HeldGame] = field(default_factory=list)
    loose: list[tuple[int, int, str]] = field(default_factory=list)  # game, number and body of events beyond a gap
    undated: list[int] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)

    @property
    def report(self) -> str:
        cut = [game.id or 0 for game in self.games if not game.summary.whole]
        sentences = [f"The file of stored games was damaged. It is set aside as {self.path}."]
        sentences.append(f"Games rescued from it: {len(self.games)}.")
        for loss, ids in (("Some moves", cut), ("The date", self.undated), ("Everything", self.lost)):
            named = ", ".join(map(str, ids[:MOST_NAMED])) + f" and {len(ids) - MOST_NAMED} more" * (
                len(ids) > MOST_NAMED
            )
            sentences += [f"{loss} of game{'s' * (len(ids) > 1)} {named} could not be read."] * bool(ids)
        sentences.append("An unfinished game may lack its last moves, and the newest game may be missing.")
        return " ".join(sentences)


def readable(entries: Sequence[str]) -> tuple[list[Event], History | None]:
    """The events up to the first that makes no sense, and the game after them."""
    events: list[Event] = []
    history = None
    with suppress(StorageError, *UNREADABLE):
        for entry in entries:
            after = History.after(history, event := from_json(entry))
            if after is None or not after.state:
                break
            events.append(event)
            history = after
    return events, history


def rescue(path: Path) -> Rescue:
    """Each game as far as its events run without a gap. One that was finished keeps its result whatever is lost."""
    listed: dict[int, PastGame] = {}
    bodies: dict[int, dict[int, str]] = defaultdict(dict)
    for row in _rows(path):
        match row:
            case StoredRow(int(game), (None, str(date), str(standing))) if game not in listed:
                with suppress(*UNREADABLE):
                    listed[game] = past_game((game, date, standing))
            case StoredRow(None, (int(game), int(number), str(body))) if game < MOST_GAMES:
                bodies[game].setdefault(number, body)
    found = Rescue(path)
    started = datetime.fromtimestamp(int(_modified(path))).astimezone()
    started = min(listed.items())[1].started if listed else started
    for game in sorted(number for number in {*listed, *bodies} if 0 < number < MOST_GAMES):
        past, texts = listed.get(game), bodies[game]
        entries = [texts[number] for number in takewhile(texts.__contains__, count())]
        events, history = readable(entries)
        found.loose += [(game, number, texts[number]) for number in sorted(texts) if number >= len(events)]
        now = Summary.of(history, Ledger().after(events).doubts) if history else None
        started = past.started if past else started  # the game before it is the best guess
        if (summary := _summary(past, now, len(events) == len(texts))) is None:
            found.lost.append(game)
            continue
        found.undated += [game] * (past is None)
        held = HeldGame(started, summary, entries[: len(events)], game)
        identity = past.summary.identity if past else Identity(UNDATED + digest(held.opening, str(game)))
        held.summary = replace(summary, identity=identity)
        found.games.append(held)
    ids = {game.id or 0 for game in found.games}
    found.lost = sorted({*found.lost, *range(1, max(ids, default=0))} - ids)
    return found


def _summary(past: PastGame | None, now: Summary | None, no_gap: bool) -> Summary | None:
    if past and past.summary.identity.erased:
        return past.summary
    if past and past.summary.finished and not (now and now.finished):
        return replace(past.summary, whole=False)
    if now is None or past is None:
        return now and replace(now, whole=no_gap)
    whole = no_gap and past.summary.whole and now.rounds >= past.summary.rounds
    if len(past.summary.players) == len(now.players) and not whole:  # a name may have been mended in a lost event
        now = replace(now, players=past.summary.players)
    now = replace(now, deleted=past.summary.deleted, resumed=past.summary.resumed)
    return replace(now, left=past.summary.left and not now.finished, whole=whole)


def _rows(path: Path) -> Iterator[StoredRow]:
    """The newest version of each comes first."""
    stored, log = split(read_past_errors(path)), read_log(read_past_errors(beside(path, "-wal")))
    frames = [frame for frame in (log.committed if log.sound else log.frames) if len(frame.content) >= 512]
    pages = stored | {frame.page: frame.content for frame in frames}
    free = free_pages(pages)
    versions = [page for number, page in pages.items() if number not in free]
    if not log.sound:  # the newest version of some page is lost, and an older one may hold most of its rows
        versions += [*(frame.content for frame in reversed(frames)), *stored.values()]
    for page in dict.fromkeys(versions):
        yield from rows_on(page, pages)


def _modified(path: Path) -> float:
    return (path if path.exists() else beside(path, "-wal")).stat().st_mtime
