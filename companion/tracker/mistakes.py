"""Flags for turns that break the rules and for tiling gone wrong: when to raise one, and when it is put right."""

from collections.abc import Hashable
from itertools import takewhile
from typing import NamedTuple

from companion.history import Event, Stood, Tiled
from companion.rules import CENTRE, FLOOR, MARKER, Code, Phase, State
from companion.rules.draft import replaced
from companion.tracker.deeds import Deed
from companion.tracker.fit import Fit
from companion.tracker.habits import Oddities
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Flag
from companion.tracker.revising import moves_events, standing
from companion.tracker.stories import Story, Teller
from companion.tracker.timers import Timers

PLAIN_SECONDS = 1.2  # a mistake stands this long in plain view before it is flagged
SLOW_SECONDS = 2.0  # the same, for one that a slow player may be about to mend
SLOW = {Code.TILES_LEFT_BEHIND, Code.MARKER_NOT_TAKEN, Code.LINE_FULL, Code.SPLIT_TAKE}
LIFTED_SECONDS = 8.0  # the flag stays up for this long while its tiles are back in the hand
LEAD = 1.4  # of a mistake over the likeliest innocent story
OTHERS_LEAD = 0.8  # and over a mistake of another player
IGNORED_TURNS = 2  # after this many more turns, the players have let it stand


class Slip(NamedTuple):
    """A flagged turn: the story that tells of it, and the game as it was then."""

    story: Story
    teller: Teller


def _flag(fit: Fit, before: State, deed: Deed) -> Flag:
    assert deed.violation is not None
    game, room, violation, move, after = fit.game, fit.habits.room, deed.violation, deed.move, deed.scene.state
    had, has = game.cells(before, move.player), game.cells(after, move.player)
    new = [c for c, tile in has.items() if had.get(c) != tile and game.zones[c[0]].pieces and tile != MARKER]
    wrong, right = deed.wrong or tuple(new), deed.right
    if violation.code in (Code.SPLIT_TAKE, Code.TILES_LEFT_BEHIND):
        wrong = tuple(c for c in new if c[:2] != (game.target_zone, move.to) and violation.code is Code.SPLIT_TAKE)
        right = (*room(after, move.player, move.to, move.colour), *room(after, move.player, FLOOR, move.colour))
        right = right[: violation.count]
    elif violation.code is Code.MARKER_NOT_TAKEN:
        wrong, right = (), room(after, move.player, FLOOR, MARKER)[:1]
    elif violation.other and violation.source is not None:
        wrong = tuple(cell for cell in new if has[cell] != move.colour)
    elif not right and violation.code is not Code.OUT_OF_TURN:
        allowed = violation.allowed or [legal.to for legal in game.placements(before, *move[:3])]
        count = game.taken(before, move)[0]
        right = tuple(cell for to in allowed for cell in room(before, move.player, to, move.colour)[:count])
    return Flag(0.0, violation, wrong, right, move.source, tuple(sorted(has.items())))


def _key(story: Story) -> Hashable:
    return story.violation and ("turn", story.violation.player, story.violation.code)


def _blames_another(teller: Teller) -> bool:
    """Whether a story that is nearly as likely finds fault with another player."""
    best = teller.best
    close = takewhile(lambda story: story.cost < best.cost + OTHERS_LEAD, teller.stories)
    return len({story.violation.player for story in close if story.violation}) > 1


class Mistakes:
    def __init__(self, ledger: Ledger, timers: Timers) -> None:
        self._ledger, self._timers = ledger, timers
        self._slips: dict[Hashable, Slip] = {}
        self._walls: dict[Hashable, tuple[int, list[Event]]] = {}  # the turn count when raised, and how it would stand

    def flagged(self, story: Story) -> bool:
        return _key(story) in self._slips

    def judge_turn(self, teller: Teller, trusted: bool) -> None:
        """`trusted` says that the likeliest story fits the table well enough to accuse anyone."""
        best, ledger = teller.best, self._ledger
        key, innocent = _key(best), teller.innocent
        if (
            best.deed
            and best.before
            and key
            and trusted
            and self._in_view(teller.fit, best.deed)
            and teller.fit.view.boards[best.before.turn]
        ):
            seconds = SLOW_SECONDS if best.violation and best.violation.code in SLOW else PLAIN_SECONDS
            plain = innocent.cost >= best.cost + LEAD and not _blames_another(teller)
            if key in self._slips or (plain and self._timers.stood(key, seconds)):
                for other in self._slips.keys() - {key}:
                    self._clear(other)
                self._slips[key] = Slip(best, teller)
                ledger.raise_flag(key, _flag(teller.fit, best.before, best.deed))
                if best.played_on >= IGNORED_TURNS and self._timers.stood((key, "ignored"), PLAIN_SECONDS):
                    self.let_stand(key)
        for other, slip in list(self._slips.items()):
            if other != key and self._mended(teller, other, slip.story):
                self._clear(other)

    @staticmethod
    def _in_view(fit: Fit, deed: Deed) -> bool:
        slow = deed.violation and deed.violation.code in (Code.TILES_LEFT_BEHIND, Code.MARKER_NOT_TAKEN)
        sources = (deed.move.source, CENTRE) if slow else (deed.move.source,)
        return bool(fit.view.boards[deed.move.player]) and all(map(fit.view.source, sources))

    def _mended(self, teller: Teller, key: Hashable, story: Story) -> bool:
        best = teller.best
        assert story.deed is not None
        if not self._in_view(teller.fit, story.deed):
            return False
        if any(_key(other) == key and other.cost < best.cost + LEAD for other in teller.stories):
            return False
        lifted = best.deed and best.moves == story.moves and best.deed.move[1:3] == story.deed.move[1:3]
        return not lifted or self._timers.stood((key, "lifted"), LIFTED_SECONDS)

    def judge_tiling(self, teller: Teller, known: Oddities) -> None:
        fit, history, scene = teller.fit, teller.history, teller.scene()
        for player, (view, lag) in enumerate(zip(fit.view.boards, scene.lags, strict=True)):
            key = "wall", player
            if view is None:
                continue
            fault = lag and fit.habits.tiling_fault(scene.state, player, view, lag, known)
            if not fault:
                self._clear(key)
            elif key in self._walls or self._timers.stood((key, fault.wrong), PLAIN_SECONDS):
                as_is = scene.state._replace(boards=replaced(scene.state.boards, player, fault.board))
                seen = tuple(sorted(fit.game.cells(as_is, player).items()))
                self._ledger.raise_flag(key, Flag(0.0, fault.violation, fault.wrong, fault.right, None, seen))
                now, events = self._ledger.now, list[Event]()
                if history.state.phase is Phase.TILING:
                    ways = (fit.ways(history.state, p, history.tiling)[0][1] for p in range(history.players))
                    events += [Tiled(now, step) for way in ways for step in way if step not in history.tiling]
                events.append(standing(fit.game, scene.state, as_is, Code.WRONG_WALL_CELL, player, None, now))
                raised_at = self._walls[key][0] if key in self._walls else len(history.turns)
                self._walls[key] = raised_at, events
                if len(history.turns) >= raised_at + IGNORED_TURNS:
                    self.let_stand(key)
                    return

    def _clear(self, key: Hashable, stood: bool = False) -> None:
        self._slips.pop(key, None)
        self._walls.pop(key, None)
        self._ledger.clear_flag(key, stood)

    def clear_all(self) -> None:
        for key in [*self._slips, *self._walls]:
            self._clear(key)

    def let_stand(self, key: Hashable) -> None:
        ledger = self._ledger
        if key in self._slips:
            story = self._slips[key].story
            assert story.deed and story.before and story.violation
            ledger.write(*moves_events(ledger.game, story.moves, ledger.now))
            code, after, move = story.violation.code, story.deed.scene.state, story.deed.move
            ledger.write(standing(ledger.game.game, story.before, after, code, move.player, move, ledger.now))
        elif key in self._walls:
            for event in self._walls[key][1]:
                if isinstance(event, Stood) or ledger.game.state.phase is Phase.TILING:
                    ledger.write(event)
        else:
            return
        self._clear(key, stood=True)
