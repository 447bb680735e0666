"""The photos of a game that is scored from them. The journal keeps the boards that they come to."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.errors import CompanionError
from companion.history import Counted, Event, History, Keeping, Placed, Totalled
from companion.rules import PLAYERS
from companion.saving import save_whole
from companion.tally import Known, Photo, Sheet, Tally, TallyRefusal
from companion.tracker import Refused, Tracker

FILE_NAME = "photos.json"  # what was read in the present game's photos, and what is still unsure; no pixels
MOST_UNDONE = 50


def counted_boards(sheet: Sheet) -> list[Counted]:
    """A board that a past round lacks scores nothing, and the next says what the score had come to."""
    steps, scores = [], [0] * sheet.players
    for number, round_ in enumerate(sheet.rounds):
        skips = round_.number != (sheet.rounds[number - 1].number + 1 if number else 0)
        for player, board in enumerate(round_.boards):
            step = Counted(0.0, player, (), round=round_.number if skips else None)
            if board:
                cells = tuple(Placed(player, cell, tile) for cell, tile in sorted(board.cells.items()))
                before = None if board.before == scores[player] else board.before
                steps.append(replace(step, cells=cells, tiling=board.tiling, whole=True, before=before))
                scores[player] = board.score
            elif round_ is not sheet.rounds[-1]:
                steps.append(step)
    return steps if sheet.players >= PLAYERS[0] else steps[:1]  # a lone board's round cannot end


def _restored(history: History, path: Path | None) -> Tally:
    """With its open questions, if the file is this game's. Else every stored board counts as certain."""
    stored = [replace(step, time=0.0) for step in history.steps if isinstance(step, Counted)]
    if path and stored:
        with suppress(OSError, ValueError, CompanionError):
            if counted_boards((tally := Tally.from_fields(json.loads(path.read_bytes()))).sheet) == stored:
                return tally
    rounds: list[list[Known | None]] = []
    for round_ in history.rounds:
        rounds.append([None] * history.players)
        for index, player in round_.counts:
            if isinstance(step := history.entries[index].step, Counted) and step.whole:
                rounds[-1][player] = Known({cell: tile for _, cell, tile in step.cells}, step.tiling, step.before)
    return Tally.of_rounds(history.game.name, rounds, history.setup.options) if rounds else Tally()


def takes_photos(history: History | None) -> bool:
    if history is None or history.started.keeping is not Keeping.PHOTOS:
        return False
    return not history.ended_by_hand and not any(isinstance(step, Totalled) for step in history.steps)


class Album:
    def __init__(self, history: History, folder: Path | None) -> None:
        self._path = folder / FILE_NAME if folder else None
        self.tally = _restored(history, self._path)
        self._earlier: list[Tally] = []
        self.undone: list[Tally] = []  # the next to redo last

    def change(self, tracker: Tracker, change: Callable[[Tally], Tally]) -> list[Event]:
        """Raises TallyRefusal."""
        tally = change(self.tally)
        events = self._write(tracker, tally)
        self._earlier, self.tally = [*self._earlier[-MOST_UNDONE:], self.tally], tally
        self.undone = []
        return events

    def add(self, tracker: Tracker, photo: Photo) -> list[Event]:
        """Raises TallyRefusal."""
        if not (tally := self.tally.add(photo)).sheet.rounds:
            raise TallyRefusal("nothing-to-score", "The boards in this photo are empty.")
        return self.change(tracker, lambda _: tally)

    def undo(self, tracker: Tracker) -> list[Event]:
        """The last photo, answer or correction. After a restart, the last photo."""
        if not self._earlier and not self.tally.photos:
            raise Refused("There is nothing to undo.")
        tally = self._earlier.pop() if self._earlier else self.tally.without(max(self.tally.photos))
        self.undone.append(self.tally)
        return self._go_to(tracker, tally)

    def redo(self, tracker: Tracker) -> list[Event]:
        self._earlier.append(self.tally)
        return self._go_to(tracker, self.undone.pop())

    def _go_to(self, tracker: Tracker, tally: Tally) -> list[Event]:
        self.tally = replace(tally, options=self.tally.options, over=self.tally.over)
        return self._write(tracker, self.tally)

    def follow(self, tracker: Tracker) -> list[Event]:
        """After any other command: the house options and an end by hand are the game's."""
        history = tracker.history
        assert history
        options, over = history.setup.options, history.ended_by_hand
        if (dict(self.tally.options), self.tally.over) == (dict(options), over):
            return []
        self.tally = replace(self.tally, options=options, over=over)
        return self._write(tracker, self.tally)

    def _write(self, tracker: Tracker, tally: Tally) -> list[Event]:
        """The photos say which game it is and how many play, so it may have to start again."""
        history, sheet, events = tracker.history, tally.sheet, []
        assert history
        game, players = sheet.game or history.game, max(sheet.players, PLAYERS[0])
        if sheet.rounds and (game, players) != (history.game, history.players):
            options = history.setup.options if game is history.game else {}
            events += tracker.recount(())
            events += tracker.new_game(game.name, players, history.given_names[:players], options, 0, Keeping.PHOTOS)
        events += tracker.recount(counted_boards(sheet))
        if self._path:
            with suppress(OSError):  # the journal reports a full disk, and has the boards
                save_whole(self._path, json.dumps(tally.to_fields()))
        return events
