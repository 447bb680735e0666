"""The view model: everything that a screen shows, as immutable data in the players' language.

Nothing here knows a game. A board is a `Drawing` of cells, and whatever can be pressed is a `Button` with an id.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

Point: TypeAlias = tuple[float, float]
Tone: TypeAlias = Literal["plain", "good", "warning", "alarm", "primary", "chosen"]
Mark: TypeAlias = Literal["wrong", "right", "new", "run"]
Crop: TypeAlias = tuple[float, float, float, float]  # left, top, right and bottom, in shares of a picture
WHOLE_PICTURE: Crop = (0.0, 0.0, 1.0, 1.0)
DOUBLE_TAP_SECONDS = 0.5
# What a phone does for a button before its tap is sent, or instead: take a photo, choose photos that it has, go to
# the secure page, open its camera, or send a backup.
Device: TypeAlias = Literal["take-photo", "choose-photos", "secure", "film", "restore"]


@dataclass(frozen=True)
class Cell:
    """One square of a drawing, one unit wide. `y` counts downwards."""

    x: float
    y: float
    piece: str | None = None  # a colour, "marker" or "pawn"
    printed: str | None = None  # what is printed on the space beneath
    text: str = ""  # on a piece, it goes on the corner
    mark: Mark | None = None
    space: bool = True  # False: a label or a loose piece, with no space drawn under it
    id: str = ""  # sent when it is touched
    spoken: str = ""  # what a screen reader calls a cell that has an id
    framed: bool = False  # an empty space has a dark frame


@dataclass(frozen=True)
class Patch:
    """A part of a table, or a lit part of a board, about its middle. One with a label lies over the cells."""

    kind: Literal["factory", "centre", "number", "seat", "lit"]
    x: float
    y: float
    width: float
    height: float
    label: str = ""
    seat: int | None = None
    mark: Mark | None = None
    id: str = ""
    spoken: str = ""  # with this too, it can be touched
    holds: tuple[str, ...] = ()  # the ids of the cells on it. The focus visits the patch, then them


@dataclass(frozen=True)
class Drawing:
    """A board or some pieces. It shows a real object, so it is never mirrored."""

    width: float
    height: float
    cells: tuple[Cell, ...]
    arrows: tuple[tuple[Point, Point], ...] = ()  # from cell to cell
    board: bool = False  # drawn on a panel
    spoken: str = ""  # for a screen reader; without it, the pieces are named
    patches: tuple[Patch, ...] = ()
    glass: bool = False  # the pieces are not tiles

    @cached_property
    def _hash(self) -> int:
        return hash((self.cells, self.patches))

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Button:
    id: str
    label: str = ""
    detail: str = ""
    drawing: Drawing | None = None
    tone: Tone = "plain"
    enabled: bool = True
    spoken: str = ""  # for a screen reader, where the label and the drawing do not say enough
    does: Device | None = None
    link: str = ""  # a phone opens this beside the page, and sends nothing
    repeats: bool = False  # like a digit, it is meant to be tapped twice in quick succession


@dataclass(frozen=True)
class Line:
    """A reason and its points."""

    label: str
    value: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Card:
    """One player."""

    seat: int
    name: str
    score: str
    outlook: str = ""  # what they would have if the round ended now
    drawing: Drawing | None = None
    to_move: bool = False
    id: str = ""  # sent when the card is touched
    lines: tuple[Line, ...] = ()  # shown only where there is room to scroll
    large: bool = False  # the score fills the card


@dataclass(frozen=True)
class Scores:
    """The game under way."""

    cards: tuple[Card, ...]
    last_move: str = ""
    last_pieces: Drawing | None = None
    offer: Drawing | None = None  # the factories and the centre, round which the cards lie
    corner: int = 0  # the card whose board lies nearest to the bottom left of that picture
    played_here: bool = False  # moves are entered on the factories, so they stay large between turns


@dataclass(frozen=True)
class Prompt:
    """Something to read beside a drawing, perhaps with choices: a flag, a question, a step of the scoring."""

    headline: str = ""
    text: str = ""
    drawing: Drawing | None = None
    lines: tuple[Line, ...] = ()
    choices: tuple[Button, ...] = ()
    note: str = ""  # what follows from the lines
    tone: Tone = "plain"
    as_on_board: bool = False  # the choices are columns of the drawing, so run left to right in every language
    table: Drawing | None = None  # where on the table it is


@dataclass(frozen=True)
class Row:
    label: str
    detail: str = ""
    value: str = ""
    drawing: Drawing | None = None
    seat: int | None = None
    buttons: tuple[Button, ...] = ()
    id: str = ""  # sent when the row itself is touched


@dataclass(frozen=True)
class Rows:
    """A page of a list."""

    rows: tuple[Row, ...]
    note: str = ""
    table: Drawing | None = None  # who sits where


ROWS_A_PAGE = 5  # what fits 480 pixels at a finger's height, with a note
ROWS_ON_A_PHONE = 40


@dataclass(frozen=True)
class Group:
    """Keys that stay together, such as the colours on one factory. The focus visits the group, then its keys."""

    id: str
    keys: tuple[Button, ...]
    label: str = ""


@dataclass(frozen=True)
class Picker:
    """Many small keys: the table's offer, a deal, the letters of a name."""

    groups: tuple[Group, ...]
    text: str = ""
    entry: str | None = None  # what has been typed. With no keys, a phone offers its own keyboard
    drawing: Drawing | None = None
    cards: tuple[Card, ...] = ()
    right_to_left: bool | None = None  # the order of the keys, if it is not the language's


@dataclass(frozen=True)
class Pad:
    """Keys that lie as on a board, so are never mirrored, and a row of answers to a second question."""

    grid: tuple[Group, ...]
    keys: tuple[Button, ...]
    players: tuple[Button, ...] = ()
    text: str = ""  # about the grid
    keys_text: str = ""
    note: str = ""


@dataclass(frozen=True)
class Invitation:
    """A link to scan."""

    headline: str
    text: str
    url: str
    modules: tuple[str, ...]  # the QR code's rows, with "1" for dark
    caption: str = ""  # shown instead of a link that is too long to type


@dataclass(frozen=True)
class Outline:
    """A shape on the live picture, in shares of its width and height from the top left."""

    points: tuple[Point, ...]
    label: str = ""
    tone: Tone = "good"


@dataclass(frozen=True)
class Aim:
    """The live picture."""

    headline: str
    text: str = ""
    tone: Tone = "plain"
    outlines: tuple[Outline, ...] = ()
    handles: tuple[Point, ...] = ()  # corners that can be dragged
    drawing: Drawing | None = None
    crop: Crop = WHOLE_PICTURE  # the part that is shown, to which the outlines refer
    turns: int = 0  # quarter turns anticlockwise that bring that part upright


@dataclass(frozen=True)
class Chart:
    """Scores by round or chances by move, one series a seat."""

    steps: tuple[str, ...]
    series: tuple[tuple[int, ...], ...]
    levels: tuple[tuple[int, str], ...]  # the grid lines, lowest first
    spoken: str = ""
    shaded: tuple[int, ...] = ()  # the steps that a band leads up to
    pins: tuple[tuple[int, str], ...] = ()  # steps that are pointed out, with their labels
    targets: tuple[tuple[str, str], ...] = ()  # for each step: the id that a touch sends, and its spoken name


@dataclass(frozen=True)
class Results:
    """The end of a game. Cards are in order of rank. A line is a label, then a figure for each, the total last."""

    headline: str
    cards: tuple[Card, ...]
    lines: tuple[tuple[str, ...], ...]
    chart: Chart | None
    note: str = ""  # why it is provisional
    choices: tuple[Button, ...] = ()


Body: TypeAlias = Scores | Prompt | Rows | Picker | Pad | Invitation | Aim | Results


@dataclass(frozen=True)
class Header:
    title: str
    subtitle: str = ""
    drawing: Drawing | None = None  # beside the subtitle
    lamp: str = ""  # whether the camera is following
    lamp_tone: Tone = "plain"


@dataclass(frozen=True)
class Banner:
    """A notice, over whatever screen is showing."""

    text: str
    tone: Tone = "warning"
    id: str = ""  # sent when it is touched


@dataclass(frozen=True, eq=False)
class Photo:
    """A small camera picture: rows of blue, green and red bytes, top row first."""

    width: int
    height: int
    pixels: bytes = field(repr=False)


@dataclass(frozen=True)
class Own:
    """What only a player's own phone shows, round whichever page."""

    button: Button  # leads to the choice of seat
    seat: int | None = None
    card: Card | None = None
    call: str = ""  # it is their turn
    place: int | None = None  # the phone keeps these two, and gives them back when it connects again
    name: str = ""
    filming: bool = False


@dataclass(frozen=True)
class Speech:
    """The latest thing to be said aloud by a phone. It is said when its number changes."""

    number: int
    text: str


@dataclass(frozen=True)
class View:
    """One whole screen. What changes often stands apart from the body, so that little is drawn again."""

    kind: str
    header: Header
    body: Body
    actions: tuple[Button, ...] = ()
    banner: Banner | None = None
    focus: str | None = None  # the id that the confirm button would press
    clocks: tuple[str, ...] = ()  # thinking time, by seat
    photo: Photo | None = None
    right_to_left: bool = False
    rotation: int | None = None  # degrees; None leaves the window as it was opened
    own: Own | None = None
    speech: Speech | None = None
    depth: int = 0  # how many times Back would lead somewhere
