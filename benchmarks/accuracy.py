"""How well the referee follows simulated games. Every figure from here is synthetic.

    python benchmarks/accuracy.py --seeds 0:30 --results calm.jsonl                 # 30 seeds of each game
    python benchmarks/accuracy.py --seeds 0:100 --messy --view film --share --results messy.jsonl \\
        --game nine-row --game classic --game classic-grey                          # 100 games in all
    python benchmarks/accuracy.py --seeds 0:60 --messy --restless --rounds 2 --share \\
        --game nine-row --game classic --game classic-grey                          # 60 restless films

Each game adds a line to the results file. Games that it holds already are not played again, so a run can be stopped and
resumed, or split by seeds between processes that share the file. `--report` only prints the figures.
"""

import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click
import cv2

from companion.loop.referee import Referee
from companion.reporting import replay
from companion.rules import GAMES
from companion.simulation import Simulation, Story
from companion.simulation.grading import grade
from companion.simulation.simulation import sized
from companion.simulation.story import restless_named

VERSION = 1
FLAG_SECONDS = 3.0  # within which a mistake in plain view should be flagged
RESOLUTION = 1.25  # pixels a millimetre in a restless game: near the least that is read, and so the cheapest

Result = dict[str, Any]


class Trial(NamedTuple):
    game: str
    seed: int
    messy: bool
    hard: bool
    view: str  # "stills" or "film"
    misreads: float | None  # with no pixels, the share of pieces misread; None for the real vision
    restless: str | None = None  # names with commas, or "some"
    rounds: int | None = None

    @property
    def players(self) -> int:
        return 2 + self.seed % 3

    @property
    def story(self) -> Story:
        kinds = restless_named(self.restless, self.game, self.seed) if self.restless else frozenset()
        options = {"side": "AB"[self.seed // 3 % 2]} if self.game == "sintra" else {}
        story = Story(
            self.game, self.players, self.seed, self.messy, (), self.rounds, options, hard=self.hard, restless=kinds
        )
        return sized(story, RESOLUTION) if kinds else story


def replayed(simulation: Simulation, trial: Trial) -> dict[str, Any]:
    """What `replay --json` prints first. The referee is told nothing, not even the game."""
    stills = trial.view == "stills"
    if trial.misreads is None:
        return next(iter(replay.replay(simulation.frames(stills=stills))), {})
    referee = Referee()
    for now, reading in simulation.readings(stills=stills, misreads=trial.misreads):
        if reading:
            referee.observe(reading)
        else:
            referee.tick(now)
    return replay.report(referee.status.history, referee.status) if referee.status.history else {}


def scores_right(truth: Result, record: Result) -> bool:
    """The scores that a game ended with, whatever happened on the way."""
    ends = [
        each.get("final_scores") or [r["scores"] for r in each.get("rounds", ()) if r.get("scores")][-1:]
        for each in (truth, record)
    ]
    return bool(ends[0] == ends[1])


def play(trial: Trial) -> Result:
    start = time.process_time()
    simulation = Simulation(trial.story)
    truth = simulation.truth(stills=trial.view == "stills")
    try:
        record, crash = replayed(simulation, trial), None
    except Exception as error:  # it counts as a lost game, and the run goes on
        record, crash = {}, repr(error)
    marks = grade(truth, record)
    return (
        {"version": VERSION, **trial._asdict(), "players": trial.players, "followed": marks.followed, "crash": crash}
        | asdict(marks)
        | {"staged": truth.get("restless", []), "lost": record.get("gaps", [])}
        | {"provisional": record.get("provisional", False), "scores_right": scores_right(truth, record)}
        | {"asked": record.get("questions", []), "cpu_seconds": round(time.process_time() - start, 1)}
    )


def stored(path: Path | None) -> dict[Trial, Result]:
    results = {}
    for line in path.read_text(encoding="utf-8").splitlines() if path and path.exists() else ():
        try:
            result = json.loads(line)
            results[Trial(**{field: result[field] for field in Trial._fields if field in result})] = result
        except (ValueError, KeyError, TypeError):
            if line.strip():
                click.echo(f"{path}: skipped a line that is not a result", err=True)
    return results


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({100 * part / whole:.2f}%)" if whole else "")


def totals(results: Sequence[Result]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for result in results:
        sums.update({key: int(value) for key, value in result.items() if isinstance(value, int)})
    return sums


def silently_wrong(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if not (result["scores_right"] or result["provisional"])]


def restless_goals(results: Sequence[Result]) -> dict[str, bool]:
    sums = totals(results)
    return {
        "99.9% of moves right": sums["right"] >= 0.999 * sums["moves"],
        "99% of mistakes flagged": sums["caught"] >= 0.99 * sums["faults"],
        "at most 2 false flags in 60 games": sums["false_flags"] <= 2 * max(len(results) / 60, 1),
        "at most one question a game": all(result["questions"] <= 1 for result in results),
        "no wrong score that is not provisional": not silently_wrong(results),
    }


def figures(results: Sequence[Result]) -> dict[str, str]:
    sums, games = totals(results), len(results)
    shown = {
        "games with every move, score and flag right": share(sums["followed"], games),
        "moves right unaided": share(sums["right"], sums["moves"]),
        "moves announced and never made": str(sums["wrong"]),
        "games with exact scores": share(sums["exact"], games),
        "mistakes flagged with the right code": share(sums["caught"], sums["faults"]),
        "false flags": f"{sums['false_flags']} ({20 * sums['false_flags'] / games:.2f} in 20 games)",
        "questions a game": f"{sums['questions'] / games:.2f} (most {max(r['questions'] for r in results)})",
        "gaps": f"{sums['gaps']} ({sum(result.get('gap_seconds', 0) for result in results):.0f} s)",
        "wrong scores that are not provisional": str(len(silently_wrong(results))),
        "crashes": str(sum(bool(result["crash"]) for result in results)),
    }
    films = [result for result in results if result["view"] == "film"]
    if delays := [delay for result in films for delay in result["delays"]]:
        shown["median seconds from hand gone to move shown"] = f"{median(delays):.2f}"
    if delays := [delay for result in films for delay in result["flag_delays"]]:
        shown[f"flags within {FLAG_SECONDS:g} s"] = share(sum(delay <= FLAG_SECONDS for delay in delays), len(delays))
    return shown


def report(results: Sequence[Result]) -> None:
    groups = {game: own for game in GAMES if (own := [result for result in results if result["game"] == game])}
    if len(groups) > 1:
        groups["all games"] = list(results)
    for name, own in groups.items():
        click.echo(f"\n{name} (synthetic)")
        for label, value in figures(own).items():
            click.echo(f"  {label:46}{value}")
    if restless := [result for result in results if result.get("staged")]:
        click.echo("\nrestless games with every move, score and flag right, by what was staged")
        for kind in sorted({kind for result in restless for kind in result["staged"]}):
            followed = [result["followed"] for result in restless if kind in result["staged"]]
            click.echo(f"  {kind:46}{share(sum(followed), len(followed))}")
        click.echo("\ngoals for restless games")
        for goal, met in restless_goals(restless).items():
            click.echo(f"  {goal:46}{'met' if met else 'MISSED'}")


def restless_names(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    try:
        if value is not None:
            restless_named(value, "classic", 0)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    return value


def seed_range(ctx: click.Context, parameter: click.Parameter, value: str) -> range:
    first, _, end = value.partition(":")
    if not first.isdecimal() or not (end or first).isdecimal():
        raise click.BadParameter("give one seed, or FIRST:END")
    return range(int(first), int(end or int(first) + 1))


@click.command(help=__doc__.replace("\n\n    ", "\n\n\b\n    "))
@click.option("--game", "games", type=click.Choice(list(GAMES)), multiple=True, help="May be repeated. Default: all.")
@click.option("--seeds", default="0:3", callback=seed_range, help="FIRST:END. A seed also sets the number of players.")
@click.option("--share", "shared", is_flag=True, help="Share the seeds out among the games, three at a time.")
@click.option("--messy", is_flag=True, help="Stage every mistake and every kind of untidiness.")
@click.option("--hard", is_flag=True, help="A steep camera and poor light.")
@click.option(
    "--restless",
    is_flag=False,
    flag_value="some",
    callback=restless_names,
    metavar="[NAME,...]",
    help="Never hold still: in these ways, or in a few that each seed picks.",
)
@click.option("--rounds", type=click.IntRange(1), help="Stop each game after this many rounds.")
@click.option("--view", type=click.Choice(["stills", "film"]), help="Default: stills, or film if restless.")
@click.option("--misreads", type=click.FloatRange(0, 1), help="Use no pixels, and misread this share of the pieces.")
@click.option("--results", "path", type=click.Path(dir_okay=False, path_type=Path), help="The file of results.")
@click.option("--report", "only_report", is_flag=True, help="Play nothing; report on everything in the file.")
@click.option("--verbose", "-v", is_flag=True, help="Print what went wrong in each game.")
def main(
    games: Sequence[str],
    seeds: range,
    shared: bool,
    messy: bool,
    hard: bool,
    restless: str | None,
    rounds: int | None,
    view: str | None,
    misreads: float | None,
    path: Path | None,
    only_report: bool,
    verbose: bool,
) -> None:
    cv2.setNumThreads(1)
    games, results = games or list(GAMES), stored(path)
    if only_report:
        report([result for result in results.values() if result["game"] in games])
        return
    trials = [
        Trial(game, seed, messy, hard, view or ("film" if restless else "stills"), misreads, restless, rounds)
        for seed in seeds
        for game in ([games[seed // 3 % len(games)]] if shared else games)
    ]
    for trial in trials:
        if trial in results:
            continue
        results[trial] = result = play(trial)
        if path:
            with path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(result) + "\n")
        click.echo(
            "{game} seed {seed}, {players} players: {right}/{moves} moves, exact {exact}, {caught}/{faults} mistakes, "
            "{false_flags} false flags, {questions} questions, {gaps} gaps, {cpu_seconds} s".format(**result)
            + (f" [{', '.join(result['staged'])}]" if result["staged"] else "")
        )
        details = [result["crash"], *result["differences"][:6], result["asked"], result["lost"]]
        for detail in filter(None, details) if verbose else ():
            click.echo(f"    {detail}")
    report([results[trial] for trial in trials])


if __name__ == "__main__":
    main()
