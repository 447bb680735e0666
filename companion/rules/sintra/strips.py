"""The strips in Sintra's box."""

from random import Random
from typing import NamedTuple

from companion.rules.state import Tiles

JOKER = "joker"
FRONT, BACK = 0, 1
COLOURS = ("pink", "orange", "yellow", "blue", "clear")
_LETTERS = {colour[0].upper(): colour for colour in COLOURS} | {"*": JOKER}
_COMMON = "YYYYY/YYOOO OOOOO/OOBBB BBBBB/BBPPP PPPPP/PPCCC CCCCC/CCYYY"
_OWN = (
    "POOOO/OCCCC BYYYY/CBBBB YPPPP/B*C*O",  # the red player's
    "POOOO/OCCCC BYYYY/YPPPP CBBBB/O*P*Y",  # yellow
    "POOOO/YPPPP CBBBB/BYYYY OCCCC/P*Y*B",  # grey
    "POOOO/YPPPP CBBBB/OCCCC BYYYY/C*O*P",  # blue
)


class Strip(NamedTuple):
    """The spaces of each face, top to bottom. A face that nobody has seen yet is (). A stored one is a plain pair."""

    front: Tiles
    back: Tiles = ()


def face(letters: str) -> Tiles:
    return tuple(_LETTERS[letter] for letter in letters)


SETS = tuple(tuple(Strip(*map(face, pair.split("/"))) for pair in f"{_COMMON} {own}".split()) for own in _OWN)
FACES = tuple(dict.fromkeys(side for strips in SETS for strip in strips for side in strip))


def laid_out(strips: tuple[Strip, ...], rng: Random) -> tuple[Strip, ...]:
    """In random order with a random face up, but jokers down."""
    turned = [
        strip if JOKER in strip.back or rng.random() < 0.5 else Strip(strip.back, strip.front) for strip in strips
    ]
    return tuple(rng.sample(turned, len(turned)))


def likely_backs(strips: tuple[Strip, ...], number: int) -> tuple[Tiles, ...]:
    """The faces that the box has behind this strip's front, in the sets that agree best with a player's strips."""

    strips = tuple(Strip(*strip) for strip in strips)

    def same(seen: Tiles, printed: Tiles) -> bool:
        return not seen or sorted(seen) == sorted(printed)

    def backs(printed: tuple[Strip, ...], seen: Strip) -> list[Tiles]:
        sides = [*printed, *(Strip(back, front) for front, back in printed)]
        return [back for front, back in sides if same(seen.front, front) and same(seen.back, back)]

    def agreement(printed: tuple[Strip, ...]) -> int:
        return len({frozenset((tuple(sorted(s.front)), b)) for s in strips for b in backs(printed, s)[:1]})

    ranked = sorted(SETS, key=agreement, reverse=True)
    return tuple(dict.fromkeys(back for printed in ranked for back in backs(printed, strips[number]))) or FACES
