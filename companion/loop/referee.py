"""The hub: readings and commands go in, the journal is written, and only then a new Status comes out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from companion.errors import CompanionError
from companion.history import Asked, Event, Started
from companion.history.questions import Answer, Ask, Question
from companion.journal.calibration import UNCALIBRATED, Calibration
from companion.loop.commands import (
    AddPhoto,
    AsSeen,
    ChangeSettings,
    Command,
    Dismiss,
    Do,
    Moment,
    RenewLinks,
    SetCorners,
    ShutDown,
    TeachColours,
)
from companion.loop.gaps import GapWatch, Progress
from companion.loop.past_games import ResumeGame, ShelfCommand
from companion.loop.status import About, Camera, Notice, Status, TakenBack, is_timed
from companion.loop.storage import Storage
from companion.loop.stretches import Stretches
from companion.loop.viewing import Viewing
from companion.match import Match, NextGame, Refused, Stage
from companion.match.plans import awaited
from companion.settings import Settings, SettingsFile, settings_path
from companion.tracker.cubes import CubeWatch
from companion.tracker.witness import CameraWitness
from hardware.power import can_power_off
from vision.reading import Advice, Reading

if TYPE_CHECKING:
    from companion.journal.journal import Journal


def _taken_back(command: Do, before: Status) -> TakenBack | None:
    if before.history is None or command.command not in (Match.undo, Match.withdraw, Match.redo):
        return before.taken_back
    what = command.given[0] if command.given else before.history.last_done
    return TakenBack(before.history, None if command.command is Match.redo else what)


class Referee(Viewing):
    """One thread calls `observe` and `tick`, and any may call the rest. With no journal, nothing is stored.

    The match's lock is never held during a search.
    """

    def __init__(
        self,
        journal: "Journal | None" = None,
        game: str | None = None,
        settings: Settings | None = None,
        calibration: Calibration = UNCALIBRATED,
        camera: Camera = Camera.NONE,
        options: Mapping[str, object] | None = None,
        explain: Callable[[str], None] | None = None,
        events: Sequence[Event] = (),
    ) -> None:
        self.stretches = Stretches()
        self._game = game
        self._journal = journal
        self._match = Match(journal.unfinished if journal else events, NextGame(game, (), dict(options or {})))
        self._camera = CameraWitness(self._match)
        self._camera.explain = explain
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._look_again = False
        self._following = False
        self._gaps = GapWatch()
        self._cubes = CubeWatch()
        self._shown: tuple[object, ...] = ()
        status = Status(settings=settings or Settings(), calibration=calibration, camera=camera)
        super().__init__(status, self._match.lock, game, journal.folder if journal else None)
        self._storage = Storage(journal, self)
        self._publish(**self._game_fields(), **self._storage.shelf_fields())
        if fresh := self._match.drain():
            self._commit(fresh)
        if journal and self.status.history and not self.status.history.over:
            self.notify(Notice(About.RESUMED))
        self._storage.report()

    # For the screen and the buttons

    def submit(self, command: Command) -> None:
        self._commands.put(command)

    # For the camera's loop

    def observe(self, reading: Reading) -> None:
        self._look_again = False
        self._camera.judge(reading.time, reading)
        with self._lock:
            self._commit(self._match.drain(), reading=reading, advice=reading.advice)

    def tick(self, time: float) -> None:
        """Time has passed, and the last reading still holds."""
        if self._look_again and (reading := self.status.reading):
            self.observe(replace(reading, time=time))
            return
        self._camera.judge(time)
        with self._lock:
            if (events := self._match.drain()) or self._glance() != self._shown:
                self._commit(events)

    def report_view(self, advice: tuple[Advice, ...], picture_size: tuple[int, int] | None) -> None:
        """The last word on each frame: what is wrong with the view, and with that whether there is a gap."""
        with self._lock:
            status, match = self.status, self._match
            if status.paused or not status.watching or status.camera is Camera.NONE or status.stage is Stage.OVER:
                self._gaps.excuse(match.time)
            elif status.camera is not Camera.ENDED:  # nothing is missed after the end of a recording
                progress = Progress(
                    match.history, self._following, self._camera.undecided, status.stage is not Stage.PLAYING
                )
                self._gaps.update(match.time, status.reading, advice, progress)
            if (advice, picture_size, self._gaps.gaps) != (status.advice, status.picture_size, status.gap_log):
                self._publish(advice=advice, picture_size=picture_size, gap_log=self._gaps.gaps)
            if status.following and not (status.flags or status.question):
                self._note_cubes(status)

    def _note_cubes(self, status: Status) -> None:
        """One at a time, since a notice replaces the last of its kind."""
        if not any(notice.code is About.CUBE for notice in status.notices) and (
            found := self._cubes.miscount(status.history, status.reading, self._match.time)
        ):
            self.notify(Notice(About.CUBE, facts={"player": found.player, "seen": found.cube, "score": found.score}))

    def change_camera(self, camera: Camera) -> None:
        with self._lock:
            unseen = self._forget_view()
            self._camera.change_camera()
            self._commit(self._match.drain(), camera=camera, **unseen)

    # Commands

    def obey(self, wait: float = 0.0) -> None:
        """Carry out the commands that have come, waiting up to `wait` seconds for the first."""
        while True:
            try:
                command = self._commands.get(timeout=wait)
            except Empty:
                break
            with self._lock:
                self._try(command)
            wait = 0.0
        with self._lock:
            self._storage.retry()

    def _try(self, command: Command) -> None:
        try:
            self._carry_out(command)
        except Refused as error:
            self.notify(Notice(About.REFUSED, str(error.__cause__ or ""), error))
        except CompanionError as error:
            self.notify(Notice(About.SETTINGS, str(error)))

    def _carry_out(self, command: Command) -> None:
        status, match = self.status, self._match
        match command:
            case AsSeen(command=meant):
                now = Moment(self._match.history, self._match.flag, self._match.question)
                if meant.acts_on(now) == meant.acts_on(command.moment):
                    self._carry_out(meant)
                else:
                    command.too_late()
            case Do():
                notices = tuple(notice for notice in status.notices if notice.code is not About.REFUSED)
                events = command.carry_out(match)
                if command.command is Match.end_game and self._gaps.open:
                    match.write(Asked(match.time, Question(match.time, Ask.TABLE, (Answer(),))))
                self._commit(events + match.drain(), notices=notices, taken_back=_taken_back(command, status))
                if command.command in (Match.deny_flag, Match.correct):
                    self._offer_case(command.given[0] if command.given else len(match.ledger.game.entries))
                if command.command is Match.new_game:
                    self._expect((match.history.game.name if match.history else match.next_game.game) or self._game)
                # A still table sends nothing new.
                self._look_again |= command.command in (Match.new_game, Match.pause, Match.watch)
            case ResumeGame() if self._journal:
                events = command.carry_out(self._journal, match)
                self._cubes, self._look_again = CubeWatch(), True
                self._gaps.start_game(match.time, joined=False)
                self._commit(events + match.drain(), gap_log=self._gaps.gaps, disputed=None)
                if self.vision_setup.game and match.history:
                    self._expect(match.history.game.name)
            case ShelfCommand() if self._journal:
                self._commit(command.carry_out(self._journal, self._match), **self._storage.shelf_fields())
            case AddPhoto():
                command.reply(self._add_photo(command))
            case SetCorners() | TeachColours():
                self._adjust_vision(command)
            case ChangeSettings():
                self._change_settings(dict(command.changes), command.save)
            case Dismiss():
                self._publish(notices=tuple(notice for notice in status.notices if notice.code != command.code))
            case RenewLinks():
                self._publish(renewals=status.renewals + 1)
            case ShutDown():
                self._publish(closing=True, powers_off=can_power_off())

    def _offer_case(self, step: int) -> None:
        if stretch := self.stretches.of(self._match.ledger.game, step):
            self._publish(disputed=stretch)
            self.notify(Notice(About.CASE))

    def _add_photo(self, command: AddPhoto) -> Refused | None:
        try:
            self._commit(self._match.add_photos(command.photo))
        except Refused as error:
            return error
        return None

    def _change_settings(self, changes: dict[str, Any], save: bool) -> None:
        self._publish(settings=replace(self.status.settings, **changes))  # they hold for now, even if not saved
        if self._journal and save:
            SettingsFile(settings_path(self._journal.folder)).change(**changes)

    # Writing, then showing

    def _commit(self, events: Sequence[Event], **changes: Any) -> None:
        history, before = self._match.history, self.status.history
        if (history is None and before) or any(isinstance(event, Started) for event in events):
            self._gaps.start_game(self._match.time, joined=bool(history and history.joined))
            changes |= {"gap_log": self._gaps.gaps, "disputed": None}
            notices = changes.get("notices", self.status.notices)
            changes["notices"] = tuple(notice for notice in notices if notice.code is not About.RESUMED)
        if self._journal and (events or history is not before):
            self._journal.append(events, self._match.ledger)
            changes |= self._storage.shelf_fields()
        self._publish(events, **self._game_fields(), **changes)
        self._storage.report()

    def _glance(self) -> tuple[object, ...]:
        match = self._match
        return match.history, match.flag_log, match.question_log, self._camera.following, self._overtime()

    def _overtime(self) -> bool:
        history, settings = self._match.history, self.status.settings
        if history is None or not is_timed(history, settings) or history.aids.level(history.state.turn):
            return False
        if self._gaps.open or self._match.flags:
            return False  # nobody is hurried for a move that may have been made
        return self._match.time >= history.time + settings.turn_seconds

    def _game_fields(self) -> dict[str, Any]:
        """The match's part of a status. It is taken only once the journal has the events that led to it."""
        match = self._match
        self._shown, self._following = self._glance(), self._camera.following
        return {
            "history": match.history,
            "doubts": match.ledger.doubts,
            "stage": match.stage,
            "flags": match.flags,
            "question": match.question,
            "flag_log": match.flag_log,
            "question_log": match.question_log,
            "paused": match.paused,
            "seats": self._camera.arrangement[0],
            "factory_places": self._camera.arrangement[1],
            "awaited": awaited(match.ledger),
            "plans": match.ledger.plans_due,
            "can_redo": match.can_redo,
            "overtime": self._overtime(),
            "watching": match.heeds_camera,
        }

    def _publish(self, events: Sequence[Event] = (), **changes: Any) -> None:
        with self._lock:
            seeing = changes.get("camera", self.status.camera) in (Camera.RUNNING, Camera.NONE)
            following = self._following and seeing and not self._gaps.open
            super()._publish(events, following=following, time=self._match.time, **changes)
