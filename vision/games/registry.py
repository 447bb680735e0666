"""The games whose components can be read. Each layout is imported only when it is tried."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vision.arrays import Array, Picture
from vision.layout import Layout
from vision.palette import Palette


def _classic(palette: Palette | None) -> Layout:
    from vision.games.classic.layout import ClassicLayout

    return ClassicLayout()


def _nine_row(palette: Palette | None) -> Layout:
    from vision.games.nine_row.layout import NineRowLayout

    return NineRowLayout(palette)


def _teach_nine_row(picture: Picture, corners: Sequence[Array]) -> Palette:
    from vision.games.nine_row.teach import teach

    return teach(picture, corners)


def _sintra(palette: Palette | None) -> Layout:
    from vision.games.sintra.layout import SintraLayout

    return SintraLayout()


@dataclass(frozen=True)
class Components:
    games: tuple[str, ...]
    layout: Callable[[Palette | None], Layout]
    factories: Callable[[int], int]  # how many to expect beside so many boards
    pieces: int = 4  # on a factory that has just been filled
    heaps: tuple[str, ...] = ()  # the zones of a board in which pieces lie loose
    extras: bool = False  # it has more on the table than boards, factories and the centre
    teach: Callable[[Picture, Sequence[Array]], Palette] | None = None  # if people may bring their own pieces


# In the order in which they are tried: Sintra's score board can pass for a scrap of a classic board.
COMPONENTS = (
    Components(("sintra",), _sintra, lambda boards: 2 * boards + 1, extras=True),
    Components(("classic", "classic-grey"), _classic, lambda boards: 2 * boards + 1),
    Components(("nine-row",), _nine_row, lambda boards: 5, pieces=5, heaps=("floor",), teach=_teach_nine_row),
)


def components_for(game: str | None) -> list[Components]:
    """Those of one game, or of all."""
    found = [components for components in COMPONENTS if game is None or game in components.games]
    if not found:
        raise ValueError(f"No game is called {game!r}.")
    return found


def teach_colours(picture: Picture, corners: Sequence[Array] = ()) -> Palette:
    """The colours of people's own pieces, laid out on a board in this picture; or NotTaught."""
    return next(components.teach for components in COMPONENTS if components.teach)(picture, corners)
