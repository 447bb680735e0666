"""Saves each kind of screen as a PNG, with no display."""

from pathlib import Path

from companion.errors import writing
from companion.tour.stops import tour
from ui.window import save_picture


def save_screenshots(
    folder: Path, game: str, language: str = "en", size: tuple[int, int] = (800, 480), players: int = 2
) -> list[Path]:
    paths = []
    for name, view in tour(game, language, players):
        paths.append(path := folder / f"{name}.png")
        with writing(path):
            folder.mkdir(parents=True, exist_ok=True)
            save_picture(view, size, path)
    return paths
