"""Irregular moves: what a player may have done instead of finishing a legal move. They have begun one, or erred."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.rules import CENTRE, FLOOR, MARKER, Cell, Code, Move, Phase, State, Tiles, Violation
from companion.rules.draft import replaced
from companion.tracker.model.fit import Expectation, leftovers_after
from companion.tracker.model.observation import BoardEvidence
from companion.tracker.model.tiles import without
from companion.tracker.search.runs import MoveRun, RunSearch
from companion.tracker.search.survivors import under_way

Laid = Mapping[int, Tiles]  # the tiles at each destination


class IrregularMove(NamedTuple):
    move: Move  # the take, and where it was seen to go
    before: State
    expected: Expectation  # the table that it leaves
    prior: float
    violation: Violation | None = None  # None for a move under way
    misfit: float | None = None  # of the player's board, where `expected` does not tell it
    wrong: tuple[Cell, ...] = ()  # where the tiles that moved do not tell them
    right: tuple[Cell, ...] = ()
    in_hand: bool = False  # nothing has been placed yet

    @property
    def in_flux(self) -> bool:
        """Its destination is being worked on, and may look any way."""
        return self.misfit is not None and not self.in_hand


def _fewer(state: State, move: Move, tiles: Tiles) -> State:
    """The state with these tiles gone from the move's source."""
    if move.source == CENTRE:
        return state._replace(centre=without(state.centre, tiles))
    return state._replace(factories=replaced(state.factories, move.source, without(state.source(move.source), tiles)))


def _count(laid: Laid) -> int:
    return sum(map(len, laid.values()))


class IrregularMoves:
    """Those that could follow one run."""

    def __init__(self, search: RunSearch, run: MoveRun) -> None:
        self._search, self._run, self._fit, self._observation = search, run, search.fit, search.fit.observation
        self._game, self._model, self._state = search.game, search.fit.model, run.expected.state
        self.params = search.params
        self._gains = [self._fit.gains(run.expected, player) for player in range(self._state.players)]

    def within(self, most: float, placed: bool) -> Iterator[IrregularMove]:
        """Those that might cost less than `most`. Without `placed`, only takes that are still in the hand."""
        state, search, boards = self._state, self._search, self._observation.boards
        for source, colour in self._game.takes(state):
            left = most - search.emptied(state, source, colour)
            take = Move(state.turn, source, colour, FLOOR)
            left -= search.priors.against(self._run.moves, under_way(take))
            if left > self.params.prior.in_hand:
                yield self._in_hand(take)
            if not placed:
                continue
            if left > self.params.prior.half_done and (seen := boards[state.turn]):
                yield from self._incomplete(take, seen)
                yield from self._misplaced(take, seen)
            for player, seen in enumerate(boards):
                if left > self.params.prior.mistake and seen and player != state.turn and self._gains[player]:
                    yield from self._out_of_turn(take._replace(player=player), seen)

    def _leading_to(self, move: Move, after: State, prior: float, violation: Violation | None = None) -> IrregularMove:
        leftovers = leftovers_after(self._run.expected.leftovers, self._state, move)
        expected = Expectation(after._replace(phase=Phase.DRAFT), leftovers, self._run.expected.tidying)
        return IrregularMove(move, self._state, expected, prior, violation)

    # Tiles in a hand

    def _lifted(self, take: Move) -> State:
        """The take is off the table, and nowhere yet; the marker lies wherever the camera sees it."""
        state, centre = self._state, self._observation.centre
        if take.source == CENTRE and state.marker is None and not (centre and centre.marker > 0):
            return self._game.apply(_fewer(state, take, state.centre), take)._replace(
                centre=without(state.centre, (take.colour,) * len(state.centre)), scores=state.scores
            )
        return self._game.apply(state, take)._replace(boards=state.boards, scores=state.scores, marker=state.marker)

    def _in_hand(self, take: Move) -> IrregularMove:
        centre = self._observation.centre
        faint = take.source == CENTRE and take.colour in (centre.faint if centre else self._model.faint)
        prior = self.params.prior.in_hand + self.params.prior.faint_in_hand * faint * self._state.centre.count(
            take.colour
        )
        held = self._leading_to(take, self._lifted(take), prior)
        expected = held.expected._replace(held=held.expected.leftovers[take.source] if take.source >= 0 else ())
        misfit = min(self._fit.board(expected, take.player), self._fit.board(self._run.expected, take.player))
        if any(take.colour in tiles for tiles in self._gains[take.player].values()):
            misfit += self.params.prior.coincidence
        return held._replace(expected=expected, misfit=misfit, in_hand=True)

    # A legal destination

    def _incomplete(self, take: Move, seen: BoardEvidence) -> Iterator[IrregularMove]:
        """A move to a legal destination, of which some part is missing or wrong."""
        state, game, centre = self._state, self._game, self._observation.centre
        count, takes_marker = game.taken(state, take)
        for move in game.placements(state, *take.take):
            if takes_marker:
                after = game.apply(state._replace(marker=move.player), move)._replace(marker=None)
                prior = self._oversight(MARKER, centre.marker if centre else 0.0, seen)
                yield self._leading_to(move, after, prior, Violation(Code.MARKER_NOT_TAKEN, move.player))
            if move.to in self._gains[take.player]:
                yield from self._ill_finished(move, seen)
                for left in range(1, count):
                    yield from self._short(move, left, seen)
        if not self._model.shows_breakage and (violation := game.refusal(state, take)):
            yield self._leading_to(take, game.apply(state, take), self.params.prior.unseen_mistake, violation)

    def _ill_finished(self, move: Move, seen: BoardEvidence) -> Iterator[IrregularMove]:
        """Every tile was placed, and what the move then calls for is not done yet, or was done wrongly."""
        for after, misfit in self._model.unfinished(self._state, move, seen):
            yield self._leading_to(move, after, self.params.prior.half_done)._replace(misfit=misfit)
        for fault in self._model.botched(self._state, move, seen):
            after = self._game.apply(self._state, move)
            after = after._replace(boards=replaced(after.boards, move.player, fault.board))
            botched = self._leading_to(move, after, self.params.prior.mistake, fault.violation)
            yield botched._replace(misfit=self._fit.shortfall(after, move.player), wrong=fault.wrong, right=fault.right)

    def _short(self, move: Move, left: int, seen: BoardEvidence) -> Iterator[IrregularMove]:
        """All but `left` tiles were placed. Those are still in the hand, or were never taken."""
        rest = (move.colour,) * left
        after = self._game.apply(_fewer(self._state, move, rest), self._game.in_usual_spaces(move))
        yield (begun := self._leading_to(move, after, self.params.prior.half_done))
        state, leftovers, where = begun.expected.state, begun.expected.leftovers, CENTRE
        state = state._replace(centre=tuple(sorted(state.centre + rest)))
        if move.source >= 0:
            leftovers = replaced(leftovers, move.source, leftovers[move.source] + rest)
            row = self._observation.factories[move.source]
            where = move.source if row and move.colour in row.seen else CENTRE
        prior = self._oversight(move.colour, self._sureness(rest, state.centre) if where == CENTRE else 0.0, seen)
        line = None if move.to == FLOOR else move.to
        violation = Violation(Code.TILES_LEFT_BEHIND, move.player, "", line, None, where, move.colour, count=left)
        expected = begun.expected._replace(state=state, leftovers=leftovers)
        yield IrregularMove(move, self._state, expected, prior, violation)

    def _sureness(self, left: Tiles, expected: Tiles) -> float:
        """How surely the centre shows each of the tiles that were `left`, if it lacks nothing that they could be."""
        centre = self._observation.centre
        if centre is None or set(without(expected, centre.seen)) - (set(centre.faint) - set(left)):
            return 0.0
        return centre.between((), without(centre.seen, left)) / len(left)

    def _oversight(self, piece: str, sureness: float, seen: BoardEvidence) -> float:
        """The cost of supposing that something was left in the centre, where it is seen this surely.

        Where broken pieces leave the table or the floor is out of view, no board bears the centre out. Its own
        record has to.
        """
        centre = self._observation.centre
        if centre is None or piece not in centre.counted or sureness <= 0:
            return self.params.prior.oversight
        borne_out = self._model.shows_breakage and not seen.floor_hidden
        if sureness >= self.params.plain.left_in_centre and not borne_out:
            return self.params.prior.lone_oversight
        return self.params.prior.marker_left if piece == MARKER and borne_out else self.params.prior.mistake

    # Tiles where no legal move would put them

    def _as_laid(self, take: Move, laid: Laid, seen: BoardEvidence) -> State:
        state = self._lifted(take)
        for to, tiles in laid.items():
            state = self._model.put(state, take.player, to, tiles, seen)
        return state

    def _layings(self, take: Move) -> Iterator[Laid]:
        """Where this take's tiles seem to lie: everywhere that gained its colour, or only one line and the floor."""
        count, _ = self._game.taken(self._state, take)
        gains = self._gains[take.player]
        own = {to: (take.colour,) * tiles.count(take.colour) for to, tiles in gains.items() if take.colour in tiles}
        lines = [to for to in own if to != FLOOR]
        one_line = [{to: own[to] for to in (line, FLOOR) if to in own} for line in lines] if len(lines) > 1 else []
        return (laid for laid in (own, *one_line) if 0 < _count(laid) <= count)

    def _misplaced(self, take: Move, seen: BoardEvidence) -> Iterator[IrregularMove]:
        count, _ = self._game.taken(self._state, take)
        for laid in self._layings(take):
            lines = sorted(laid.keys() - {FLOOR}, key=lambda to: -len(laid[to]))
            move = self._game.complete(self._state, take._replace(to=lines[0] if lines else FLOOR))
            whole = _count(laid) == count
            violation = self._fault_in(move, laid, lines, whole)
            if violation and (whole or lines):
                prior = self.params.prior.mistake + self.params.prior.part_in_hand * (
                    not whole and self._model.shows_breakage
                )
                yield self._leading_to(move, self._as_laid(take, laid, seen), prior, violation)
            elif not whole and FLOOR in laid:
                yield self._leading_to(move, self._as_laid(take, laid, seen), self.params.prior.half_done)
            yield from self._two_colours(move, laid, seen)

    def _fault_in(self, move: Move, laid: Laid, lines: list[int], whole: bool) -> Violation | None:
        """The rule that tiles laid like this break. `lines` are those that gained, the fullest first."""
        split = Violation(Code.SPLIT_TAKE, move.player, "two-lines", move.to, colour=move.colour)
        if len(lines) > 1:
            return split._replace(count=sum(len(laid[to]) for to in lines) - len(laid[lines[0]]))
        refusal = self._game.refusal(self._state, move)
        if refusal and refusal.code is not Code.UNEXPLAINED:
            return refusal
        if not lines:
            return None
        free = len(self._model.room(self._state, move.player, move.to, move.colour)) - len(laid[lines[0]])
        if free < 0 and Code.LINE_FULL in self._game.codes:
            return Violation(Code.LINE_FULL, move.player, "", lines[0], colour=move.colour)
        if free < 0:
            return Violation(Code.COLOUR_NOT_ALLOWED, move.player, "no-space", lines[0], colour=move.colour)
        if free and FLOOR in laid and whole:
            return split._replace(kind="floor", count=min(len(laid[FLOOR]), free))
        return None

    def _two_colours(self, move: Move, laid: Laid, seen: BoardEvidence) -> Iterator[IrregularMove]:
        others = tuple(tile for tile in self._state.source(move.source) if tile != move.colour)
        more = {to: tuple(t for t in tiles if t in others) for to, tiles in self._gains[move.player].items()}
        extra = tuple(tile for tiles in more.values() for tile in tiles)
        if extra and not without(extra, others):
            after = self._as_laid(move, {to: laid.get(to, ()) + tiles for to, tiles in more.items()}, seen)
            violation = Violation(
                Code.MIXED_COLOURS, move.player, "two-colours", source=move.source, colour=move.colour, other=extra[0]
            )
            after = after._replace(centre=without(after.centre, extra))
            yield self._leading_to(move, after, self.params.prior.oversight, violation)

    def _out_of_turn(self, take: Move, seen: BoardEvidence) -> Iterator[IrregularMove]:
        state, game = self._state, self._game
        violation = Violation(Code.OUT_OF_TURN, take.player, expected=state.turn)
        centre, leftovers = self._observation.centre, self._run.expected.leftovers
        unpushed = centre and take.colour not in centre.shown and any(take.colour in own for own in leftovers)
        again = take.source == CENTRE and state.in_play_from(take.player + 1) == state.turn
        # Leftovers that never reached the centre are likelier the rest of one take than a second turn.
        prior = self.params.prior.mistake + self.params.prior.part_in_hand * bool(again and unpushed)
        for move in game.placements(state, *take.take):
            if move.to in self._gains[take.player]:
                yield self._leading_to(move, game.apply(state, move), prior, violation)
        for laid in self._layings(take):
            move, after = take._replace(to=max(laid)), self._as_laid(take, laid, seen)
            yield self._leading_to(move, after, prior + self.params.prior.part_in_hand, violation)
