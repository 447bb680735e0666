"""What a player may have done instead of finishing a legal move: begun one, or made a mistake."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.rules import CENTRE, FLOOR, Cell, Code, Move, Phase, State, Tiles, Violation
from companion.rules.draft import replaced
from companion.tracker.evidence import without
from companion.tracker.fit import Scene, spilt
from companion.tracker.runs import Run, Search
from companion.tracker.view import BoardView

# The cost of supposing each kind of deed.
IN_HAND = 1.0
FAINT_IN_HAND = 1.5  # on top of that: pieces that are hard to see are as often just overlooked
HALF_DONE = 3.2
MISTAKE = 3.6
OVERSIGHT = 4.2  # a mistake that a miscount in the centre could also suggest
LONE_OVERSIGHT = 1.0  # the same, in a centre that is known to be counted well
PLAINLY_LEFT = 2.9
UNSEEN_MISTAKE = 3.8  # one that shows only in tiles that never arrive
COINCIDENCE = 2.0  # a board is misread as having gained the very colour that its player holds
PART_IN_HAND = 1.5  # on top of a mistake


class Deed(NamedTuple):
    move: Move  # the take, and where it was seen to go
    scene: Scene  # the table that it leaves
    prior: float
    violation: Violation | None = None  # None for a move under way
    misfit: float | None = None  # of the player's board, where the scene does not tell it
    wrong: tuple[Cell, ...] = ()  # where the tiles that moved do not tell them
    right: tuple[Cell, ...] = ()

    @property
    def in_hand(self) -> bool:
        """Nothing has been placed yet."""
        return self.violation is None and self.prior < HALF_DONE


def _fewer(state: State, move: Move, tiles: Tiles) -> State:
    """The state with these tiles gone from the move's source."""
    if move.source == CENTRE:
        return state._replace(centre=without(state.centre, tiles))
    return state._replace(factories=replaced(state.factories, move.source, without(state.source(move.source), tiles)))


class Deeds:
    """The deeds that could follow one run."""

    def __init__(self, search: Search, run: Run) -> None:
        self._search, self._run, self._fit = search, run, search.fit
        self._game, self._habits, self._state = search.game, search.fit.habits, run.scene.state
        self._gains = [self._fit.gains(run.scene, player) for player in range(self._state.players)]

    def all(self, budget: float, placed: bool) -> Iterator[Deed]:
        """Those that might cost less than `budget`. Without `placed`, only takes that are still in the hand."""
        state = self._state
        for source, colour in self._game.takes(state):
            left = budget - self._search.emptied(state, source, colour) - self._search.doubt(self._run, source, colour)
            take, view = Move(state.turn, source, colour, FLOOR), self._fit.view.boards[state.turn]
            if left > IN_HAND:
                yield self._in_hand(take)
            if not placed:
                continue
            if left > HALF_DONE and view:
                yield from self._legal_but(take, view)
                yield from self._as_laid(take, view)
            for player, view in enumerate(self._fit.view.boards):
                if left > MISTAKE and view and player != state.turn and self._gains[player]:
                    yield from self._out_of_turn(take._replace(player=player), view)

    def _scene(self, take: Move, after: State, loose: bool = False) -> Scene:
        scene = self._run.scene
        spill = spilt(scene.spill, self._state, take)
        held = spill[take.source] if loose and take.source >= 0 else ()
        return Scene(after._replace(phase=Phase.DRAFT), spill, scene.lags, held)

    def _lifted(self, take: Move) -> State:
        """The take is off the table, and nowhere yet; the marker lies wherever the camera sees it."""
        state, centre = self._state, self._fit.view.centre
        if take.source == CENTRE and state.marker is None and not (centre and centre.marker > 0):
            return self._game.apply(_fewer(state, take, state.centre), take)._replace(
                centre=without(state.centre, (take.colour,) * len(state.centre)), scores=state.scores
            )
        return self._game.apply(state, take)._replace(boards=state.boards, scores=state.scores, marker=state.marker)

    def _in_hand(self, take: Move) -> Deed:
        lifted = self._lifted(take)
        scene = self._scene(take, lifted, loose=True)
        misfit = min(self._fit.board(scene, take.player), self._fit.board(self._run.scene, take.player))
        if any(take.colour in tiles for tiles in self._gains[take.player].values()):
            misfit += COINCIDENCE
        unseen = take.source == CENTRE and take.colour in self._habits.faint
        return Deed(take, scene, IN_HAND + FAINT_IN_HAND * unseen, misfit=misfit)

    def _legal_but(self, take: Move, view: BoardView) -> Iterator[Deed]:
        """A move to a legal destination, of which some part is missing."""
        state, game, gains = self._state, self._game, self._gains[take.player]
        count, marker = game.taken(state, take)
        moves = game.placements(state, *take[:3])
        for move in moves:
            if marker:
                done = game.apply(state._replace(marker=move.player), move)._replace(marker=None)
                prior = self._oversight(self._fit.view.centre.marker if self._fit.view.centre else 0.0)
                yield Deed(move, self._scene(move, done), prior, Violation(Code.MARKER_NOT_TAKEN, move.player))
            if move.to not in gains:
                continue
            for after, misfit in self._habits.unfinished(state, move, view):
                yield Deed(move, self._scene(move, after), HALF_DONE, misfit=misfit)
            for fault in self._habits.botched(state, move, view):
                after = game.apply(state, move)
                scene = self._scene(move, after._replace(boards=replaced(after.boards, move.player, fault.board)))
                misfit = self._fit.shortfall(scene.state, move.player)
                yield Deed(move, scene, MISTAKE, fault.violation, misfit, fault.wrong, fault.right)
            for left in range(1, count):
                yield from self._short(move, left)
        if not self._habits.shows_breakage and (violation := game.refusal(state, take)):
            yield Deed(take, self._scene(take, game.apply(state, take)), UNSEEN_MISTAKE, violation)

    def _short(self, move: Move, left: int) -> Iterator[Deed]:
        """All but `left` tiles were placed. Those are still in the hand, or were never taken."""
        state, rest = self._state, (move.colour,) * left
        after = self._game.apply(_fewer(state, move, rest), move._replace(jokers=None))
        yield Deed(move, self._scene(move, after), HALF_DONE)
        scene = self._scene(move, after._replace(centre=tuple(sorted(after.centre + rest))))
        where = CENTRE
        if move.source >= 0:
            scene = scene._replace(spill=replaced(scene.spill, move.source, scene.spill[move.source] + rest))
            row = self._fit.view.factories[move.source]
            where = move.source if row and move.colour in row.seen else CENTRE
        line = None if move.to == FLOOR else move.to
        violation = Violation(Code.TILES_LEFT_BEHIND, move.player, "", line, None, where, move.colour, count=left)
        centre = self._fit.view.centre
        plain = centre and where == CENTRE and centre.seen == scene.state.centre
        sureness = centre.plainly((), after.centre) / left if centre and plain else 0.0
        yield Deed(move, scene, self._oversight(sureness), violation)

    def _oversight(self, sureness: float) -> float:
        """The cost of supposing that something was left in the centre, where it is seen this surely.

        Where broken pieces leave the table, no board bears the centre out. Its own record has to.
        """
        alone = not self._habits.shows_breakage and self._search.hints.true_centre and sureness >= PLAINLY_LEFT
        return LONE_OVERSIGHT if alone else OVERSIGHT

    def _laid(self, take: Move, placed: Mapping[int, Tiles], view: BoardView) -> Scene:
        state = self._lifted(take)
        for to, tiles in placed.items():
            state = self._habits.put(state, take.player, to, tiles, view)
        return self._scene(take, state)

    def _placings(self, take: Move) -> Iterator[dict[int, Tiles]]:
        """Where this take's tiles seem to lie: everywhere that gained its colour, or only one line and the floor."""
        count = self._game.taken(self._state, take)[0]
        gains = self._gains[take.player]
        own = {to: (take.colour,) * tiles.count(take.colour) for to, tiles in gains.items() if take.colour in tiles}
        ways = [own] + [{to: own[to] for to in (line, FLOOR) if to in own} for line in own if line != FLOOR]
        for placed in ways if len(own.keys() - {FLOOR}) > 1 else ways[:1]:
            if 0 < sum(map(len, placed.values())) <= count:
                yield placed

    def _as_laid(self, take: Move, view: BoardView) -> Iterator[Deed]:
        """Tiles lie where no legal move would put them."""
        state, game = self._state, self._game
        for placed in self._placings(take):
            lines = sorted(placed.keys() - {FLOOR}, key=lambda to: -len(placed[to]))
            move = game.complete(state, take._replace(to=lines[0] if lines else FLOOR))
            whole = sum(map(len, placed.values())) == game.taken(state, take)[0]
            violation = game.refusal(state, move)
            if violation and violation.code is Code.UNEXPLAINED:
                violation = None
            split = Violation(Code.SPLIT_TAKE, take.player, "two-lines", move.to, colour=take.colour)
            room = len(self._habits.room(state, take.player, move.to, take.colour))
            if len(lines) > 1:
                violation = split._replace(count=sum(len(placed[to]) for to in lines[1:]))
            elif not violation and lines and len(placed[move.to]) > room:
                kind = Code.LINE_FULL if Code.LINE_FULL in game.codes else Code.COLOUR_NOT_ALLOWED
                violation = Violation(
                    kind, take.player, "no-space" * (kind is not Code.LINE_FULL), move.to, colour=take.colour
                )
            elif not violation and lines and FLOOR in placed and len(placed[move.to]) < room and whole:
                violation = split._replace(kind="floor", count=min(len(placed[FLOOR]), room - len(placed[move.to])))
            if violation and (whole or lines):
                prior = MISTAKE if whole or not self._habits.shows_breakage else MISTAKE + PART_IN_HAND
                yield Deed(move, self._laid(take, placed, view), prior, violation)
            elif not whole and FLOOR in placed:
                yield Deed(move, self._laid(take, placed, view), HALF_DONE)
            yield from self._two_colours(move, placed, view)

    def _two_colours(self, move: Move, placed: dict[int, Tiles], view: BoardView) -> Iterator[Deed]:
        others = tuple(tile for tile in self._state.source(move.source) if tile != move.colour)
        more = {to: tuple(t for t in tiles if t in others) for to, tiles in self._gains[move.player].items()}
        extra = tuple(tile for tiles in more.values() for tile in tiles)
        if extra and not without(extra, others):
            scene = self._laid(move, {to: placed.get(to, ()) + tiles for to, tiles in more.items()}, view)
            scene = scene._replace(state=scene.state._replace(centre=without(scene.state.centre, extra)))
            violation = Violation(Code.MIXED_COLOURS, move.player, "two-colours", colour=move.colour, other=extra[0])
            yield Deed(move, scene, OVERSIGHT, violation._replace(source=move.source))

    def _out_of_turn(self, take: Move, view: BoardView) -> Iterator[Deed]:
        state, game = self._state, self._game
        violation = Violation(Code.OUT_OF_TURN, take.player, expected=state.turn)
        for move in game.placements(state, *take[:3]):
            if move.to in self._gains[take.player]:
                yield Deed(move, self._scene(move, game.apply(state, move)), MISTAKE, violation)
        for placed in self._placings(take):
            move = take._replace(to=max(placed))
            yield Deed(move, self._laid(take, placed, view), MISTAKE + PART_IN_HAND, violation)
