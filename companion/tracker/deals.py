"""The deal: seeing it out, flagging a misdeal, and mending one that was misread or never seen."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, combinations, islice

from companion.history import Corrected, Dealt, Event, History, Round, Undone
from companion.rules import Code, Phase, Tiles, Violation
from companion.rules.draft import replaced
from companion.tracker.evidence import Row, without
from companion.tracker.fit import Fit, Scene
from companion.tracker.habits import Oddities
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Flag
from companion.tracker.stories import Teller
from companion.tracker.timers import Timers

Deal = tuple[Tiles, ...]

NEARLY = 3.5  # a factory counts as rightly filled if that costs less than this
SPARE = 2.0  # the same, where it seems to hold too many
MISDEAL_SECONDS = 1.5
BEGUN_SECONDS = 0.6  # a factory has lost tiles for this long: the first move has begun
SHORT_POOL_SECONDS = 5.0  # after this, tiles of an unseen factory that are nowhere in view count as broken
SHOWN_SECONDS = 4.0  # the least time for which a misdeal is shown
MOST_UNSEEN = 3  # factories that were filled and emptied out of sight
MOST_TRIES = 24
FITS = 5.0  # the most that a story about an unseen deal may leave unexplained
MISREAD = 1.0  # the cost of supposing a deal misread, on top of what the camera said of it
SURE_MISREAD = 4.5
LOOKS = 3  # readings of a factory that vote on what it holds


def _shares(pool: Tiles, sizes: list[int]) -> Iterator[Deal]:
    """The ways to share sorted tiles out."""
    if len(sizes) == 1:
        yield (pool,)
        return
    for others in dict.fromkeys(combinations(pool[1:], sizes[0] - 1)):
        first = (pool[0], *others)
        for rest in _shares(without(pool, first), sizes[1:]):
            yield (first, *rest)


def _dealt_short(round_: Round, size: int) -> bool:
    """Whether factories were seen short while the bag had more. After a gap, the deal is only what was left of it."""
    after_gap = bool(round_.turns and round_.turns[0].stood and round_.turns[0].stood.is_gap)
    wrong = round_.misdeal is not None and round_.misdeal.kind in ("too-few", "too-many")
    return wrong and not after_gap and sum(map(len, round_.factories)) < size * len(round_.factories)


class Deals:
    def __init__(self, ledger: Ledger, timers: Timers) -> None:
        self._ledger, self._timers = ledger, timers
        self._round: int | None = None
        self._looks: dict[int, list[Row]] = {}  # of each factory at its fullest
        self._allowed: set[Hashable] = set()  # misdeals that were left standing

    def forget(self) -> None:
        self._round = None

    def watch(self, fit: Fit, scene: Scene) -> None:
        state, size, rounds = scene.state, fit.game.factory_size, self._ledger.game.rounds
        if state.round != self._round:
            self._round, self._looks, self._allowed = state.round, {}, set()
        for index, row in enumerate(fit.view.factories):
            looks = self._looks.get(index, [])
            if row is None or not row.seen or (looks and looks[-1] is row):
                continue
            had = len(self._tiles(looks[-1], size)) if looks else 0
            has = len(self._tiles(row, size))
            untaken = state.phase is not Phase.DRAFT or state.factories[index] == rounds[-1].factories[index]
            if untaken and has >= min(had, size):
                self._looks[index] = [*looks[1 - LOOKS :], row] if has == had else [row]

    @staticmethod
    def _tiles(row: Row, size: int) -> Tiles:
        if len(row.seen) != size and len(full := row.likeliest(size)) == size:
            return full if row.cost(full) < (NEARLY if len(row.seen) < size else SPARE) else row.seen
        return row.seen

    def _voted(self, index: int, size: int) -> Tiles:
        looks = self._looks.get(index, [])
        options = [self._tiles(row, size) for row in reversed(looks)]
        return min(options, key=lambda tiles: sum(row.cost(tiles) for row in looks), default=())

    # Seeing the deal out

    def finished(self, fit: Fit, scene: Scene, tell: Callable[[Deal], Teller]) -> Deal | None:
        """The deal, once it is complete or play has begun. `tell` explains the table as following a deal."""
        view, size, due = fit.view, fit.game.factory_size, fit.game.to_deal(scene.state)
        now = tuple(row.seen if row else () for row in view.factories)
        held = tuple(self._voted(index, size) for index in range(len(now)))
        lost = sum(
            min(len(tiles), size) - len(row.seen)
            for tiles, row in zip(held, view.factories, strict=True)
            if row and len(row.seen) < min(len(tiles), size) and row.at_least(tiles) > NEARLY
        )
        complete = due == size * len(now)
        if not complete and all(view.factories) and sum(map(len, now)) == due and max(map(len, now)) <= size:
            return now
        stock = Counter[str]() if complete else fit.game.stock(scene.state)
        if not complete and all(view.factories):
            held = self._within_stock(held, stock)
        # A short deal is all that the box has left, which tells a half-seen tile from one that is still to come.
        tallies = complete or (not lost and (stock.total() != due or Counter(chain(*held)) == stock))
        if sum(map(len, held)) == due and max(map(len, held)) <= size and tallies:
            return held
        if not any(held) and complete:
            return None
        if view.offer_in_view and (deal := self._unseen(fit, scene, held, now, due, tell)):
            return deal
        nearly = sum(min(len(tiles), size) for tiles in held) >= due - size + (not complete)
        moved = lost > 1 or (lost and any(fit.gains(scene, player) for player in range(scene.state.players)))
        return held if nearly and moved and self._timers.stood("begun", BEGUN_SECONDS) else None

    def _within_stock(self, deal: Deal, stock: Counter[str]) -> Deal:
        """The deal without the least certain of any tiles that the box cannot have left."""
        for tile in (Counter(chain(*deal)) - stock).elements():
            options = []
            for index, tiles in enumerate(deal):
                if tile in tiles:
                    row, fewer = self._looks[index][-1], without(tiles, (tile,))
                    options.append((row.cost(fewer) - row.cost(tiles), index, fewer))
            cost, index, fewer = min(options)
            if cost < NEARLY:
                deal = replaced(deal, index, fewer)
        return deal

    def _unseen(
        self, fit: Fit, scene: Scene, held: Deal, now: Deal, due: int, tell: Callable[[Deal], Teller]
    ) -> Deal | None:
        """What emptied factories must have held, going by the tiles now on the boards and in the centre."""
        size, centre = fit.game.factory_size, fit.view.centre
        unseen = [index for index, tiles in enumerate(held) if len(tiles) < size and not now[index]]
        owed = due - sum(len(tiles) for index, tiles in enumerate(held) if index not in unseen)
        count = -(-owed // size)
        if centre is None or not 0 < count <= min(len(unseen), MOST_UNSEEN):
            return None
        gains = [Counter(chain(*fit.gains(scene, player).values())) for player in range(scene.state.players)]
        taken = [tile for index, tiles in enumerate(held) if index not in unseen for tile in without(tiles, now[index])]
        pool = without((*centre.seen, *(tile for gain in gains for tile in gain.elements())), taken)
        if not any(gains) or not owed - size < len(pool) <= owed:
            return None
        if len(pool) < owed:
            if not self._timers.stood(("pool", pool), SHORT_POOL_SECONDS):
                return None
            pool += (sum(gains, Counter[str]()).most_common(1)[0][0],) * (owed - len(pool))
        takes = {take for gain in gains for take in gain.items()}
        ways = islice(_shares(tuple(sorted(pool)), [min(size, owed - size * i) for i in range(count)]), 2000)
        found = []
        for way in sorted(ways, key=lambda way: -sum(bool(takes & Counter(t).items()) for t in way))[:MOST_TRIES]:
            fills = dict(zip(unseen, (*way, *[()] * len(unseen)), strict=False))
            deal = tuple(fills.get(index, tiles) for index, tiles in enumerate(held))
            teller = tell(deal)
            misfit = fit.total(teller.best.scene)
            if teller.best.moves and not teller.best.deed:
                found.append((teller.best.cost, deal, teller))
                if misfit < 1:
                    break
        if not found:
            return None
        _, deal, teller = min(found, key=lambda entry: entry[0])
        odd = sum(cost for oddity, cost in fit.oddities(teller.best.scene).items() if oddity.zone != "wall")
        return deal if odd <= FITS else None

    # Misdeals

    def judge(self, fit: Fit, scene: Scene) -> None:
        history, state, size = self._ledger.game, scene.state, fit.game.factory_size
        round_ = history.rounds[-1] if state.phase is Phase.DRAFT else None
        short = round_ is not None and _dealt_short(round_, size)
        for index, row in enumerate(fit.view.factories):
            key, count = ("deal", index), 0
            tiles = state.factories[index]
            watched = state.phase is Phase.DEAL or (round_ and tiles and (not round_.turns or len(tiles) > size))
            if watched and row is None and key in self._ledger.raised:
                continue
            if watched and row and len(self._tiles(row, size)) > size:
                if key not in self._ledger.raised and not self._timers.stood(key, MISDEAL_SECONDS):
                    continue
                count = len(row.seen)
            elif short and round_ and len(round_.factories[index]) < size:
                count = len(round_.factories[index])
                if not tiles and self._timers.stood((key, "shown"), SHOWN_SECONDS):
                    self.let_stand(key)
            else:
                self._ledger.clear_flag(key, stood=bool(round_ and len(round_.factories[index]) != size))
                continue
            if key not in self._allowed:
                kind = "too-many" if count > size else "too-few"
                violation = Violation(Code.MISDEAL, None, kind, source=index, count=count, expected=size)
                self._ledger.raise_flag(key, Flag(0.0, violation, source=index))

    def let_stand(self, key: Hashable) -> None:
        self._allowed.add(key)
        self._ledger.clear_flag(key, stood=True)

    # Misread deals

    def reread(self, fit: Fit, history: History) -> list[Event]:
        """The correction, if a factory that nobody has touched now reads otherwise than it was entered."""
        round_, size = history.rounds[-1], fit.game.factory_size
        for index, (tiles, row) in enumerate(zip(history.state.factories, fit.view.factories, strict=True)):
            if row is None or round_.deal_index is None or tiles != round_.factories[index]:
                continue
            voted = self._voted(index, size)
            whole = len(voted) == size or (0 < len(tiles) <= len(voted) < size)
            whole = whole or (len(voted) > size and ("deal", index) in self._allowed)
            if voted == tiles or not whole or (gain := row.cost(tiles) - row.cost(voted)) <= 0:
                continue
            if gain >= NEARLY or Counter(without(voted, tiles)) <= fit.game.stock(history.state):
                return self._amended(history, index, voted)
        return []

    def _amended(self, history: History, index: int, tiles: Tiles) -> list[Event]:
        round_, now = history.rounds[-1], self._ledger.now
        assert round_.deal_index is not None
        deal = Dealt(history.entries[round_.deal_index].step.time, replaced(round_.factories, index, tiles))
        return [Corrected(now, round_.deal_index, deal)]

    @staticmethod
    def short(history: History) -> bool:
        """Whether this round is being played with too few tiles, as far as the camera saw."""
        return bool(history.rounds) and _dealt_short(history.rounds[-1], history.game.factory_size)

    def misreadings(self, teller: Teller, oddities: Oddities) -> Iterator[tuple[float, History, list[Event]]]:
        """Deals that differ by one tile and might explain these oddities, with the cost of each, cheapest first."""
        history, size = teller.history, teller.fit.game.factory_size
        if not history.rounds or (round_ := history.rounds[-1]).deal_index is None:
            return
        extra = sorted({tile for oddity in oddities for tile in oddity.extra} | set(teller.fit.habits.faint))
        missing = {tile for oddity in oddities for tile in oddity.missing}
        options, short = [], self.short(history)
        for index, tiles in enumerate(round_.factories):
            row, looks = teller.fit.view.factories[index], self._looks.get(index, [])
            if round_.number != self._round:
                looks = []
            if history.state.factories[index] and (row is None or len(row.seen) >= len(tiles)):
                continue
            recent = bool(history.state.factories[index]) or any(m.source == index for m in teller.recorded[-1:])
            gone = [(tile,) for tile in dict.fromkeys(tiles) if tile in missing or recent]
            variants = [(*without(tiles, old), new) for old in gone for new in extra if (new,) != old]
            variants += [(*tiles, new) for new in extra if len(tiles) < size]
            variants += [without(tiles, old) for old in gone if len(tiles) > size]
            for variant in variants:
                cost = MISREAD + min([SURE_MISREAD, *(look.cost(variant) - look.cost(tiles) for look in looks)])
                if short and len(tiles) < len(variant) == size:
                    cost = MISREAD  # a factory is less often dealt short than misread
                options.append((cost + 2 * bool(set(without(tiles, variant)) - missing), cost, index, variant))
        for _, cost, index, variant in sorted(options)[: MOST_TRIES // 2]:
            events = self._amended(history, index, tuple(sorted(variant)))
            amended = history.then(events[0])
            broken = [turn for turn in amended.rounds[-1].turns if turn.violation]
            if broken and broken[0].index >= teller.base:
                events.append(Undone(self._ledger.now, broken[0].index))
                yield cost + len(history.entries) - broken[0].index, amended.then(events[1]), events
            elif not broken:
                yield cost, amended, events
