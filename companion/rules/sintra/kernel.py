"""What Sintra's rules decide, as plain functions of integers. Strips and windows are bits of an integer."""

STRIPS, SPACES, ROUNDS = 8, 5, 6
ORNAMENTS = (0, 0, 3, 6, 10)  # side A, for 0 to 4 pieces in a pair of windows


def laid(count: int, matching: int, jokers: int, wanted: int) -> tuple[int, int]:
    """How many pieces go on the free matching spaces and on the free jokers. `wanted` go on jokers first."""
    first = min(wanted, jokers, count)
    on_matching = min(count - first, matching)
    return on_matching, min(count - on_matching, jokers)


def within_reach(remaining: int, glazier: int) -> int:
    return remaining >> glazier << glazier


def can_return(remaining: int, glazier: int) -> bool:
    return within_reach(remaining, glazier) != remaining


def leftmost(remaining: int) -> int:
    strip = 0
    while strip < STRIPS and not remaining >> strip & 1:
        strip += 1
    return strip


def scoring_windows(glazed: int, window: int) -> int:
    """The windows whose values are gained when this one gets a piece."""
    return (glazed >> window | 1) << window


def broken(steps: int, count: int, track_length: int) -> tuple[int, int]:
    """How often the track runs out in so many more steps, and the place on it afterwards."""
    return divmod(steps + count, track_length - 1)


def leftover_points(pieces: int) -> int:
    return pieces // 3


def palace_points(full_windows: int, best_colour: int) -> int:
    return full_windows * best_colour
