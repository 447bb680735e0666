"""Sintra's set-up as the table shows it: the faces of the strips, and the colours of the rounds."""

from dataclasses import replace

from companion.rules import Game, Setup, State, Tiles, Unknown
from companion.rules.sintra.kernel import SPACES
from companion.rules.sintra.palace import Palace
from companion.rules.sintra.strips import BACK, COLOURS, FACES, FRONT, likely_backs
from companion.tracker.model.evidence import GridEvidence
from companion.tracker.model.observation import BoardEvidence, Observation
from vision.reading import Zone

PRINTED_FACE = 2.0  # a face from the box wins over the one read, if it costs less than this
NOVEL_FACE = 1.0  # each space must be this sure for a face to be learnt that is not in the box
SURE_ICON, SURE_COLOUR = 0.9, 0.8  # the least probability of a strip's icon, and of a piece on the round indicator


def setup_shown(game: Game, state: State, observation: Observation, indicator: Zone | None, idle: bool) -> Setup:
    setup = state.setup
    for player, seen in enumerate(observation.boards):
        for strip in state.boards[player].remaining():
            if seen and (found := _new_face(state, player, strip, seen, idle) or _back(state, player, strip, seen)):
                side, face = found
                setup = game.tell(setup, Unknown("face", player, strip, (), side), face)
    return replace(setup, table_layout=_round_colours(state, indicator))


def _new_face(state: State, player: int, strip: int, seen: BoardEvidence, idle: bool) -> tuple[int, Tiles] | None:
    """The side that a strip shows and its face, if that is news. Only a bare strip overrules what is known."""
    board: Palace = state.boards[player]
    known, glazed, faces = state.setup.board_layouts[player][strip], len(board.windows[strip]), seen.grids["faces"]
    if known[glazed] == faces.seen[strip] or not (face := _plain_face(faces, strip)):
        return None
    bare = not seen.rows["strips"][strip].seen
    turned = len(seen.rows["windows"][strip].seen) == 1 and face != known[FRONT]
    if turned and (not known[BACK] or (bare and not (glazed and any(board.pieces[strip])))):
        return BACK, face
    if not glazed and (not known[FRONT] or (idle and bare and not any(board.pieces[strip]))):
        return FRONT, face
    return None


def _back(state: State, player: int, strip: int, seen: BoardEvidence) -> tuple[int, Tiles] | None:
    """What the icon says of a strip that has not been turned, if it plainly shows a back that the box has for it."""
    strips, icons = state.setup.board_layouts[player], seen.hints.get("backs")
    if icons is None or strips[strip][BACK] or state.boards[player].windows[strip]:
        return None
    back = icons.seen[strip]
    plain = seen.grids["faces"].seen[strip] == strips[strip][FRONT] and icons.p[strip].max(axis=1).min() >= SURE_ICON
    return (BACK, back) if plain and back in likely_backs(strips, strip) else None


def _plain_face(faces: GridEvidence, strip: int) -> Tiles:
    """The face as read, if it is plain. A face from the box wins where the camera hardly minds."""
    shown = faces.seen[strip]
    if not all(shown):
        return ()
    if shown in FACES:
        return shown
    if faces.cost(strip, printed := min(FACES, key=lambda face: faces.cost(strip, face))) < PRINTED_FACE:
        return printed
    return shown if min(faces.sureness(strip, space) for space in range(SPACES)) >= NOVEL_FACE else ()


def round_shown(indicator: Zone | None) -> int | None:
    """The first round whose piece still lies on the indicator."""
    if indicator is None:
        return None
    return next((round_ for round_ in range(indicator.visible.size) if indicator.best(0, round_) in COLOURS), None)


def _round_colours(state: State, indicator: Zone | None) -> Tiles:
    """Only rounds still to come, and this one until it is known, are read.

    Any few pieces in a line may pass for what is left of the indicator, so only a nearly full one overrules.
    After the first round, each colour comes once.
    """
    colours = list(state.setup.table_layout)
    sure = {
        round_: float(indicator.p[0, round_, : len(COLOURS)].max())
        for round_ in range(state.round, len(colours))
        if indicator and indicator.visible[0, round_]
    }
    shown = dict[int, str]()
    for round_ in sorted(sure, key=sure.__getitem__, reverse=True):  # of two that look alike, the surer has that colour
        if indicator and sure[round_] >= SURE_COLOUR:
            colour = indicator.best(0, round_)
            shown[round_] = "" if round_ and any(other and own == colour for other, own in shown.items()) else colour
    for round_, colour in shown.items():
        overrules = len(shown) >= len(COLOURS) and (round_ > state.round or not any(state.factories))
        if overrules or not (colours[round_] or (round_ and colour in colours[1:])):
            colours[round_] = colour
    if colours[1:].count("") == 1 and len(left := set(COLOURS) - set(colours[1:])) == 1:
        colours[colours.index("", 1)] = left.pop()
    return tuple(colours)
