"""Every colour and size. Sizes are in units: the screen's shorter side is 480 of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

Colour: TypeAlias = tuple[float, float, float, float]


def _colour(code: int, alpha: float = 1.0) -> Colour:
    return ((code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, alpha)


GROUND = _colour(0x0E1D36)
PATTERN = _colour(0x11223F)
PANEL = _colour(0x1B3257)
RAISED = _colour(0x2B4A7C)
PRESSED = _colour(0x4670B4)
TEXT = _colour(0xFBF5E6)
MUTED = _colour(0xAEBFDA)
FADED = _colour(0x62779B)
INK = _colour(0x1B2236)
GOLD = _colour(0xF4C04E)
GOOD = _colour(0x5FD69B)
WARNING = _colour(0xFFB44D)
ALARM = _colour(0xFF8577)
ALARM_GROUND = _colour(0xA82A2A)
WHITE = _colour(0xFFFFFF)
NOTHING = _colour(0, 0.0)

BOARD = _colour(0xEADFC6)
SPACE = _colour(0xD6C8A8)
TRIM = _colour(0x3F7FC4)
BOARD_TEXT = _colour(0x5C4F36)
MARKS = {"wrong": _colour(0xE3001B), "right": _colour(0x00913F), "new": _colour(0x14284B), "run": _colour(0x3D7BE0)}

SEATS = (GOLD, _colour(0x5CD0E0), _colour(0xFF9A8B), _colour(0xBBA6FF))
TEXT_TONES = {"plain": TEXT, "good": GOOD, "warning": WARNING, "alarm": ALARM, "primary": GOLD, "chosen": GOLD}
FILL_TONES = {"plain": RAISED, "good": GOOD, "warning": WARNING, "alarm": ALARM_GROUND, "primary": GOLD, "chosen": TEXT}
ON_FILL = {"plain": TEXT, "good": INK, "warning": INK, "alarm": TEXT, "primary": INK, "chosen": INK}

# A piece's colour, its symbol, and the symbol's colour. The first six and the marker are those of the printed kit.
PIECES = {
    "red": (_colour(0xD5352F), "circle", TEXT),
    "blue": (_colour(0x2472CE), "square", TEXT),
    "yellow": (_colour(0xF6C324), "triangle", INK),
    "green": (_colour(0x27964F), "diamond", TEXT),
    "white": (_colour(0xFAFEFD), "star", _colour(0x14919B)),
    "black": (_colour(0x22232A), "cross", TEXT),
    "pink": (_colour(0xE2559C), "heart", TEXT),
    "orange": (_colour(0xF07A1A), "moon", TEXT),
    "clear": (_colour(0xE9F7FC), "ring", _colour(0x55798C)),
    "joker": (_colour(0x77707E), "asterisk", TEXT),
    "marker": (_colour(0xB034B8), "one", TEXT),
}
UNKNOWN_PIECE = (_colour(0x8C8C8C), "ring", TEXT)

FONT = str(Path(__file__).parent / "fonts" / "Vazirmatn-Regular.ttf")
BOLD_FONT = str(Path(__file__).parent / "fonts" / "Vazirmatn-Bold.ttf")
HUGE = 170
SCORE, TITLE, LARGE, BODY, SMALL, SMALLEST = 68, 30, 26, 22, 18, 13

TOUCH = 52  # 9.3 mm on the 800x480 display, 9.4 mm on the 720x1280 one
BAR = 56
GAP = 6
MARGIN = 10
RADIUS = 10


@dataclass
class Look:
    """How the one window is laid out just now. The screen is built again whenever this changes."""

    unit: float = 1.0
    upright: bool = False
    right_to_left: bool = False
    size: tuple[float, float] = (800, 480)  # in units

    def fit(self, width: float, height: float, right_to_left: bool) -> None:
        self.upright = height > width
        self.unit = min(min(width, height) / 480, max(width, height) / 800)
        self.right_to_left, self.size = right_to_left, (width / self.unit, height / self.unit)

    def room(self, with_news: bool) -> tuple[float, float]:
        """For the table: what the header, the keys and perhaps a line about the last move leave."""
        bars = (76 + 64 + 66 if self.upright else TOUCH + BAR + 46 * with_news) + 4 * GAP
        return self.size[0] - 2 * MARGIN, self.size[1] - bars


look = Look()


def u(units: float) -> int:
    """Units as pixels."""
    return round(units * look.unit)
