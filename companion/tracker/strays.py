"""What no story explains: misreads to be lived with, tiles out of place to be flagged, or a game that is lost."""

from collections.abc import Hashable

from companion.history import Dealt, Stood, Tiled
from companion.rules import CENTRE, MARKER, Code, Phase, Position, State, Tiles, Tiling, Violation
from companion.tracker.fit import Fit
from companion.tracker.habits import Oddities, Oddity
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Answer, Ask, Flag, Question
from companion.tracker.revising import differences, standing
from companion.tracker.timers import Timers
from companion.tracker.view import View

NOTICED = 2.0  # an oddity that costs less is only an unsure cell
FLAGGED = 4.0  # and one must cost this much to be flagged
QUIRK_SECONDS = 1.0
FLAG_SECONDS = 2.0
IGNORED_TURNS = 2  # players who go on for this long know better than the camera
TRUSTED = 2  # a story may leave this many tiles out of place, and still be acted on
LOST = 4  # with this many, the game is lost
CENTRE_SLACK = 2  # tiles by which the centre may be miscounted


def size_of(oddities: Oddities) -> int:
    """How many tiles are out of place, leaving aside walls and a miscount of the centre."""
    return sum(
        max(0, oddity.size - CENTRE_SLACK) if oddity[:3] == (None, "heap", CENTRE) else oddity.size
        for oddity in oddities
        if oddity.zone != "wall"
    )


def _noticed(oddity: Oddity, cost: float) -> bool:
    """A light that tints one tile tints its neighbours too, so their doubtful colours do not add up."""
    return cost >= NOTICED * (oddity.size if len(oddity.extra) == len(oddity.missing) else 1)


def _flaggable(oddity: Oddity, cost: float, state: State) -> bool:
    """Tiles missing from a factory or a floor may be in a hand, and a lone tile of another colour is a misread."""
    if cost < FLAGGED or oddity.zone == "wall" or oddity[:3] == (None, "heap", CENTRE):
        return False
    if oddity.player is None and not state.factories[oddity.row]:  # a leftover that was misread in the deal
        return len(oddity.extra) > 1
    if oddity.player is None or oddity.zone == "floor":
        return len(oddity.extra) > len(oddity.missing)
    return not len(oddity.extra) == len(oddity.missing) == 1


class Strays:
    def __init__(self, ledger: Ledger, timers: Timers) -> None:
        self._ledger, self._timers = ledger, timers
        self.excused: Oddities = {}
        self._quirks: dict[Oddity, Tiles] = {}  # with what its row showed
        self._flagged: dict[Hashable, tuple[int, Oddities]] = {}  # with the turn count when it was raised

    def news(self, oddities: Oddities) -> Oddities:
        return {
            oddity: cost for oddity, cost in oddities.items() if _noticed(oddity, cost) and oddity not in self.excused
        }

    def excuse(self, oddities: Oddities) -> None:
        flagged = {oddity for _, own in self._flagged.values() for oddity in own}
        self.excused |= {oddity: cost for oddity, cost in oddities.items() if oddity not in flagged}

    def allow_for_quirks(self, view: View) -> None:
        """Mark the rows that still show a misread which the rest of the table has outvoted."""
        for player, board in enumerate(view.boards):
            for zone, rows in board.rows.items() if board else ():
                quirks = {
                    o.row: o for o, seen in self._quirks.items() if o[:2] == (player, zone) and rows[o.row].seen == seen
                }
                for number, row in enumerate(rows):
                    quirk = (quirks[number].extra, quirks[number].missing) if number in quirks else None
                    if board and quirk != row.quirk:
                        row.quirk = quirk
                        board.known.clear()

    def learn(self, view: View, oddities: Oddities) -> None:
        """`oddities` are those of a table at which nothing is going on."""

        def mended(oddity: Oddity) -> bool:
            part = view.source(oddity.row) if oddity.player is None else view.boards[oddity.player]
            return part is not None and oddity not in oddities

        self.excused = {oddity: cost for oddity, cost in self.excused.items() if not mended(oddity)}
        self._quirks = {oddity: seen for oddity, seen in self._quirks.items() if not mended(oddity)}
        for oddity in oddities if view.offer_in_view else ():
            board = None if oddity.player is None else view.boards[oddity.player]
            lone = board and oddity.zone in board.rows and (oddity.size == 1 or oddity in self.excused)
            if board and lone and oddity not in self._quirks and self._timers.stood(oddity, QUIRK_SECONDS):
                self._quirks[oddity] = board.rows[oddity.zone][oddity.row].seen

    def judge(self, fit: Fit, state: State, oddities: Oddities, may_raise: bool) -> None:
        ledger, turns = self._ledger, len(self._ledger.game.turns)
        for player in (*range(state.players), None):
            key = "table", player
            own = {
                o: cost for o, cost in self.news(oddities).items() if o.player == player and _flaggable(o, cost, state)
            }
            if not (all(fit.view.factories) if player is None else fit.view.boards[player]):
                continue
            if not own:
                self._clear(key)
            elif key in self._flagged or (may_raise and self._timers.stood(key, FLAG_SECONDS)):
                raised_at = self._flagged[key][0] if key in self._flagged else turns
                self._flagged[key] = raised_at, own
                ledger.raise_flag(key, self._flag(fit, state, player, own))
                if turns >= raised_at + IGNORED_TURNS:
                    self._clear(key)
                    self.excuse(own)

    @staticmethod
    def _flag(fit: Fit, state: State, player: int | None, oddities: Oddities) -> Flag:
        first = next(iter(oddities))
        violation = Violation(Code.UNEXPLAINED, player, "table", colour=(first.extra + first.missing)[0])
        if player is None:
            return Flag(0.0, violation._replace(source=first.row), source=first.row)
        has, board = dict(fit.game.cells(state, player)), fit.view.boards[player]
        wrong, right = [], []
        for _, zone, row, extra, missing in oddities:
            for tile in missing:
                right.append(max(cell for cell in has if cell[:2] == (zone, row) and has[cell] == tile))
                del has[right[-1]]
            for tile in extra:
                wrong.append(next((zone, row, c) for c in range(len(has) + 1) if (zone, row, c) not in has))
                has[wrong[-1]] = tile
        assert board is not None
        return Flag(0.0, violation, tuple(wrong), tuple(right), None, tuple(sorted(has.items())))

    def _clear(self, key: Hashable, stood: bool = False) -> None:
        self._flagged.pop(key, None)
        self._ledger.clear_flag(key, stood)

    def clear_all(self, stood: bool = False) -> None:
        for key in list(self._flagged):
            self._clear(key, stood)

    def let_stand(self, key: Hashable) -> None:
        """Take the flagged board or factory as it lies."""
        if key not in self._flagged:
            return
        ledger, flag = self._ledger, self._ledger.raised[key]
        game, state = ledger.game.game, ledger.game.state
        position = game.position(state)
        factories, changes = list(position.factories), []
        if flag.player is not None:
            changes = differences(flag.player, position.boards[flag.player], dict(flag.seen))
        for oddity in self._flagged[key][1] if flag.player is None else ():
            factories[oddity.row] = tuple(sorted(factories[oddity.row] + oddity.extra))
        step = Stood(
            ledger.now, flag.code, flag.player, None, tuple(changes), tuple(factories), position.centre, state.turn
        )
        ledger.write(step)
        self._clear(key, stood=True)

    # A lost game

    def take_up(self, fit: Fit) -> None:
        """Go on from the table as it is, scoring any end of a round that was missed as well as can be."""
        ledger, game, seen = self._ledger, fit.game, fit.view.position()
        for _ in range(game.zones[game.wall_zone].columns):
            if not self._end_missed_round(fit):
                break
        if ledger.game.state.phase is Phase.DEAL and (any(seen.factories) or set(seen.centre) - {MARKER}):
            ledger.write(Dealt(ledger.now, seen.factories))
        state = ledger.game.state
        if state.phase is Phase.DRAFT:
            walls = game.position(state).boards
            ordered = game.wall_zone if game.zones[game.wall_zone].ordered else ""
            boards = tuple(
                {c: t for c, t in has.items() if c[0] != ordered} | {c: t for c, t in had.items() if c[0] == ordered}
                for has, had in zip(seen.boards, walls, strict=True)
            )
            after = game.adopt(state, Position(boards, seen.factories, seen.centre), marker=state.marker or 0)
            ledger.write(standing(game, state, after, Code.UNEXPLAINED, None, None, ledger.now))
        self.clear_all(stood=True)
        if not any(q.kind is Ask.TABLE and q.closed is None for q in ledger.question_log):
            ledger.ask(Question(ledger.now, Ask.TABLE, (Answer(),)), lambda number: None)

    def _end_missed_round(self, fit: Fit) -> bool:
        ledger, game, view = self._ledger, fit.game, fit.view
        state = ended = ledger.game.state
        chosen: list[Tiling] = []
        for player, board in enumerate(view.boards):
            if board:
                ended, columns = fit.habits.untiled(ended, player, board)
                chosen += columns
        refilled = sum(
            row is not None and len(row.seen) == game.factory_size and row.cost(tiles) > 2 * FLAGGED
            for row, tiles in zip(view.factories, state.factories, strict=True)
        )
        if state.phase is Phase.OVER or (len(chosen) < 2 and (state.phase is not Phase.DRAFT or refilled < 2)):
            return False
        empty: tuple[Tiles, ...] = ((),) * len(state.factories)
        if state.phase is Phase.DEAL:
            ledger.write(Dealt(ledger.now, empty))
        ended = ended._replace(factories=empty, centre=())
        ledger.write(standing(game, ledger.game.state, ended, Code.UNEXPLAINED, None, None, ledger.now))
        for player in range(state.players):
            history = ledger.game
            for step in fit.ways(history.state, player)[0][1] if history.state.phase is Phase.TILING else ():
                ledger.write(Tiled(ledger.now, step))
        return True
