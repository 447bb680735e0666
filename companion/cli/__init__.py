"""The `companion` command. Each subcommand is the `command` of its own module, imported only when it is run."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from companion.cli.output import discard, say_error
from companion.errors import CompanionError
from companion.games import OWN_COMMANDS
from hardware.addresses import without_secrets

# The summaries stand here so that `--help` imports none of the modules.
COMMANDS = {
    "demo": "Watch the referee follow a simulated table.",
    "play": "Referee a live game, or resume an unfinished one.",
    "read": "Read the position in one picture.",
    "replay": "Follow a recorded game from a video or a folder of stills.",
    "tally": "Score a game from its photos.",
    "check": "Run a folder of pictures and recordings as tests.",
    "score": "Check and score game records.",
    "hint": "Give the best moves in an unfinished record.",
    "review": "Judge each move of a game.",
    "games": "List the stored games, and each game's standings.",
    "export": "Print a stored game as a record, or share its result.",
    "import": "Store records as past games.",
    "link": "Print the code and the links of the page for phones.",
    "backup": "Save the games, settings and calibration as one file.",
    "restore": "Bring back the games, settings and calibration of a backup.",
    **{name: summary for name, (_, summary) in OWN_COMMANDS.items()},
    "simulate": "Write a synthetic film of a game, and its truth.",
    "doctor": "Check the camera, display, GPIO and storage.",
    "bench": "Measure how fast this machine follows a game.",
}
OWN_PACKAGES = ("companion", "vision", "hardware", "ui")
INTERRUPTED = 130  # what shells report for Ctrl-C


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = OWN_COMMANDS[cmd_name][0] if cmd_name in OWN_COMMANDS else f"companion.cli.{cmd_name}"
        command: click.Command = importlib.import_module(module).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        # Left to itself, click would exit 1 for both of these, and 1 means "breaks the rules".
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            discard(sys.stdout)
            ctx.exit(0)
        except KeyboardInterrupt:
            say_error("Interrupted.")
            ctx.exit(INTERRUPTED)
        return result


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="azul-companion", prog_name="companion")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """A camera referee and score keeper for Azul. Start with `companion demo`."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    try:
        status = cli.main(arguments, prog_name="companion", standalone_mode=False)
    except click.Abort:
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("AZUL_DEBUG"):
            raise
        say_error(_without_secrets(explain(error), sys.argv[1:] if arguments is None else arguments))
        return error.exit_code if isinstance(error, CompanionError) else 2
    return status if isinstance(status, int) else 0


def explain(error: Exception) -> str:
    """The one line for an error."""
    if isinstance(error, click.UsageError) and error.ctx:
        return f"{error.format_message().rstrip('.')}. See `{error.ctx.command_path} --help`."
    if isinstance(error, click.ClickException):
        return error.format_message()
    if type(error).__module__.partition(".")[0] in OWN_PACKAGES:  # the leaves cannot share a root class with the hub
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Close other programs, and try again."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Unexpected {type(error).__name__}: {error}. Run again with AZUL_DEBUG=1 and report what it prints."


def _without_secrets(message: str, arguments: Sequence[str]) -> str:
    """A camera's address that was given in the wrong place comes back in the message, perhaps as a path or quoted."""
    for argument in arguments:
        typed = argument.partition("=")[2] if argument.startswith("-") and "=" in argument else argument
        if (shown := without_secrets(typed)) != typed:
            for spelling in (typed, str(Path(typed)), repr(typed)[1:-1]):
                message = message.replace(spelling, shown)
    return message


def _open_closed_streams() -> None:
    """A launcher may close any of the three. Left free, its number would go to the next file that is opened."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def main() -> None:
    # The arrays here are small, so BLAS threads only spin. This must be said before numpy loads.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    _open_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # it has been said already, or cannot be
            discard(stream)
    sys.exit(status)
