"""A game, told to people."""

from companion.cli.output import say, say_table
from companion.history import History
from companion.records.results import winners_line
from companion.rules import total


def say_scores(history: History) -> None:
    """A row for each round, then the bonuses and the winner."""
    rows: list[list[object]] = [["", *history.names]]
    if history.joined:
        rows.append(["Joined at", *history.joined.scores])
    rows += [[f"Round {round_.number + 1}", *round_.scores] for round_ in history.rounds if round_.scores is not None]
    if (result := history.result) is None:
        if not history.rounds or history.rounds[-1].scores is None:
            rows.append(["Now", *history.state.scores])
        say_table(rows, indent="  ")
        say("  The game is not finished.")
        return
    rows += [["Bonuses", *(f"{total(reasons):+}" for reasons in result.bonuses)], ["Final", *result.scores]]
    say_table(rows, indent="  ")
    say(f"  {'The game was ended by hand. ' * history.ended_by_hand}{winners_line(history.names, result.winners)}")
