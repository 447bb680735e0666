"""`companion simulate`."""

import json
import tempfile
from pathlib import Path

import click

from companion.cli.options import game_choice, size_option
from companion.cli.output import say
from companion.errors import InputError, writing
from companion.games import FIRST_GAME
from vision.render.restless import Restless


def _fps(ctx: click.Context, parameter: click.Parameter, value: float) -> float:
    if not 1 <= value <= 60:
        raise click.BadParameter("give a number from 1 to 60")
    return value


@click.command("simulate")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--game", type=game_choice, default=FIRST_GAME, show_default=True)
@click.option("--players", type=click.IntRange(2, 4), default=2, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="The same seed gives the same film.")
@click.option("--messy", is_flag=True, help="Stage every kind of mistake and untidiness.")
@click.option("--hard", is_flag=True, help="Use a steep camera and poor light.")
@click.option("--stills", is_flag=True, help="Write the folder OUT of settled pictures instead of a film.")
@click.option("--rounds", type=click.IntRange(1), help="Stop after this many rounds.")
@click.option("--fps", type=float, default=5.0, show_default=True, callback=_fps, help="Frames a second.")
@size_option("2304x1296", range(240, 4097, 2), "In pixels.")
@click.option(
    "--restless",
    is_flag=False,
    flag_value="some",
    metavar="[NAME,...]",
    help=f"Never hold still. With no names, the seed picks a few of: {', '.join(Restless)}.",
)
def command(
    out: Path,
    game: str,
    players: int,
    seed: int,
    messy: bool,
    hard: bool,
    stills: bool,
    rounds: int | None,
    fps: float,
    size: tuple[int, int],
    restless: str | None,
) -> None:
    """Write a synthetic film OUT.mp4 of a game, and its truth OUT.json."""
    from tqdm import tqdm

    from companion.simulation import Simulation, Story
    from companion.simulation.film import write_stills, write_video
    from companion.simulation.story import restless_named

    try:
        kinds = frozenset() if restless is None else restless_named(restless, game, seed)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--restless") from error
    if out.name in ("", ".."):
        raise InputError(f"{out} is a folder. Give a name for the film, such as {out / 'game'}.")
    name = out.stem if out.suffix.lower() in (".mp4", ".json") else out.name
    film, truth = out.with_name(name if stills else f"{name}.mp4"), out.with_name(f"{name}.json")
    if stills and film.exists() and (not film.is_dir() or any(film.iterdir())):
        raise InputError(f"{film} exists already, so it was left alone. Give a new name or an empty folder.")
    for path in (truth,) if stills else (truth, film):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
    with writing(film):
        out.parent.mkdir(parents=True, exist_ok=True)
        # Written beside its place and then moved, so that an interrupted run spoils no earlier film.
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".simulate-") as scratch:
            simulation = Simulation(
                Story(game, players, seed, messy, rounds=rounds, size=size, hard=hard, restless=kinds)
            )
            count, draft = simulation.count(fps, stills), Path(scratch) / "film"
            frames = tqdm(simulation.frames(fps, stills), total=count, unit="frame", leave=False, disable=None)
            if stills:
                write_stills(draft, frames)
            else:
                write_video(draft, frames, simulation.film_size, fps)
            draft.replace(film)
        truth.write_text(json.dumps(simulation.truth(stills)) + "\n", encoding="utf-8")
    say(f"Wrote {film} ({count} {'pictures' if stills else 'frames'}) and {truth}.")
