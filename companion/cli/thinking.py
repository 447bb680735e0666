"""What `hint` and `review` share: the engine in this process, with its progress shown."""

import sys

from companion.cli.output import say, say_error, say_json
from companion.computer.engines import OwnEngines
from companion.presenter.terminal.game import breach_sentence, error_fields
from companion.records.scoring import Scored


class Progress:
    """On standard error: a line that is rewritten at a terminal, and else one for each quarter."""

    def __init__(self, doing: str) -> None:
        self._doing, self._said = doing, -1

    def __call__(self, share: float | None) -> None:
        if sys.stderr.isatty():
            print(
                "\r\x1b[K" + ("" if share is None else f"{self._doing}: {share:.0%}"),
                end="",
                file=sys.stderr,
                flush=True,
            )
        elif share is not None and int(4 * share) != self._said:
            self._said = int(4 * share)
            say_error(f"{self._doing}: {share:.0%}")


def own_engines() -> OwnEngines:
    return OwnEngines(Progress("Compiling the engine for this game, which is done once"))


def tell_breach(scored: Scored, as_json: bool) -> bool:
    """Whether the record breaks the rules."""
    if breach := scored.breach:
        say_json({"error": error_fields(scored, breach)}) if as_json else say(breach_sentence(scored, breach))
    return bool(breach)
