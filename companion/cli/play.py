"""`companion play`."""

import json
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.options import data_dir_option, game_option, house_option, phones_option
from companion.cli.output import say_error
from companion.errors import CompanionError, InputError

if TYPE_CHECKING:
    from companion.journal.calibration import Calibration
    from companion.settings import Settings

NO_CAMERA = "none"


@click.command("play")
@click.option(
    "--camera",
    metavar="SOURCE",
    help="pi, phone, a USB camera's number, a stream's address, a video played as if live, or none to enter "
    "moves by hand. By default, the one in the settings.",
)
@game_option
@house_option
@phones_option
@click.option("--headless", is_flag=True, help="Open no window.")
@click.option("--json", "as_json", is_flag=True, help="Print each event as one line of JSON.")
@click.option("--new", is_flag=True, help="Leave an unfinished game instead of resuming it.")
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep each settled picture here, for `companion replay`.",
)
@click.option(
    "--record-limit", type=click.IntRange(1), metavar="MB", help="The size cap of --record, instead of the setting."
)
@click.option("--speed", type=click.FloatRange(0.1, 100), default=1.0, help="Play a video this many times as fast.")
@data_dir_option
def command(
    camera: str | None,
    game: str | None,
    options: dict[str, object],
    phones: str | None,
    headless: bool,
    as_json: bool,
    new: bool,
    record: Path | None,
    record_limit: int | None,
    speed: float,
    data_dir: Path,
) -> None:
    """Referee a live game, or resume an unfinished one."""
    from companion.cli.table import announcer, run_table, with_phones
    from companion.computer.computer import Computer
    from companion.journal.journal import Journal
    from companion.loop.cameras import PHONE, ChosenCamera
    from companion.loop.live import Live
    from companion.loop.recorder import Recorder
    from companion.loop.referee import Referee
    from companion.loop.status import About, Camera, Notice, Status
    from companion.phones.service import PhoneService
    from companion.presenter.presenter import Presenter
    from companion.records.writing import record_of
    from companion.reporting.outputs import signaller, sounding, stopped_by_signals
    from companion.settings import SettingsFile, settings_path
    from hardware.gpio import GpioPanel
    from hardware.gpio_chip import is_a_pi
    from hardware.power import power_off
    from hardware.watchdog import CAMERA_LOOP, SCREEN, Watchdog

    settings, calibration, problems = stored_choices(data_dir)
    source = settings.camera if camera is None else camera
    by_hand, by_phone = (source.strip().lower() == name for name in (NO_CAMERA, PHONE))
    if camera is not None and by_phone and phones is None:
        phones = ""
    settings = with_phones(replace(settings, camera=source.strip().lower() if by_hand or by_phone else source), phones)
    if by_hand and record:
        raise InputError("There is nothing to record without a camera. Leave out --record, or name a --camera.")

    def need_camera() -> None:
        if by_hand and not settings.phones:
            raise InputError(
                "With no camera, moves are entered on a screen, so this cannot run headless without --phones."
            )

    if headless:
        need_camera()
    feed = ChosenCamera(settings, speed)
    watchdog = Watchdog()
    with ExitStack() as stack:
        journal = stack.enter_context(Journal(data_dir))
        with suppress(CompanionError, OSError):  # the defaults hold, and a full disk is reported by the journal
            SettingsFile(settings_path(data_dir)).create()
        if journal.unfinished and (new or game not in (None, journal.present_game)):
            journal.leave()
        referee = Referee(journal, game, settings, calibration, Camera.NONE if by_hand else Camera.STARTING, options)
        feed.follow(referee)
        recorder = None
        if record:
            limit = (record_limit or settings.record_limit_mb) * 1_000_000
            recorder = stack.enter_context(closing(Recorder(referee, record, limit)))
        live = Live(referee, feed, recorder, lambda: watchdog.beat(CAMERA_LOOP))
        stack.enter_context(stopped_by_signals(live.stop))  # before anything is printed that says it has started
        presenter = Presenter(referee)
        panel = stack.enter_context(closing(GpioPanel(presenter.press, settings.pins, settings.muted)))
        if panel.notice and is_a_pi():
            referee.notify(Notice(About.NO_GPIO, panel.notice))
        if problems:
            referee.notify(Notice(About.SETTINGS, " ".join(problems)))
        announce = announcer(as_json, advise=headless, outlast_output=True, asked_for_links=phones is not None)
        for listener in (announce, signaller(panel)):
            listener(Status(history=referee.status.history), referee.status, ())
            referee.listeners.append(listener)
        stack.enter_context(sounding(referee))
        stack.enter_context(Computer()).serve(referee)
        stack.enter_context(PhoneService(referee, presenter.plan, data_dir, feed.phone, needed=phones is not None))
        stack.enter_context(feed)
        if phones is not None:
            presenter.invite()
        run_table(live, presenter, headless, lambda: watchdog.beat(SCREEN), need_camera, watchdog.report)
        watchdog.stopping()
    if journal.problem and (history := referee.status.history):
        say_error(f"{journal.problem} Here is the game as a record, so that it is not lost:")
        say_error(json.dumps(record_of(history)))
    if referee.status.closing:
        power_off()


def stored_choices(data_dir: Path) -> tuple["Settings", "Calibration", list[str]]:
    """The settings, the calibration and what was wrong with them. An appliance must start whatever they hold."""
    from companion.journal.calibration import UNCALIBRATED, load_calibration
    from companion.settings import Settings, SettingsFile, settings_path
    from hardware.power import can_power_off

    settings, calibration, problems = Settings(), UNCALIBRATED, []
    try:
        settings = SettingsFile(settings_path(data_dir)).load()
    except CompanionError as error:
        if not can_power_off():
            raise
        problems.append(str(error))
    try:
        calibration = load_calibration(data_dir)
    except CompanionError as error:
        problems.append(str(error))
    return settings, calibration, problems
