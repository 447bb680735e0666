"""When a deal is over and what it was; and revising a factory that was misread."""

import math
from collections import Counter
from itertools import chain

from companion.match.testimony import dealt_by_hand
from companion.rules import Phase, Tiles
from companion.rules.draft import replaced
from companion.tracker.decisions import RecordDeal, ReviseDeal, Topic, Trouble
from companion.tracker.model.factories import Deal, FactoryLooks
from companion.tracker.model.tiles import without
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.deals import UnseenFactories, unseen_deal
from companion.tracker.search.hypotheses import HypothesisSearch


def _count(deal: Deal) -> int:
    return sum(map(len, deal))


class DealPolicy:
    def __init__(self, situation: Situation) -> None:
        self._situation, self._size = situation, situation.history.game.factory_size
        self.params = situation.params
        self.looks = FactoryLooks(situation.history.state.round, self._size, self.params)

    def follow(self, search: HypothesisSearch) -> Decisions:
        history, state = search.history, search.agreed().state
        if state.round != self.looks.round:
            self.looks = FactoryLooks(state.round, self._size, self.params)
        dealt = history.rounds[-1].factories if state.phase is Phase.DRAFT else ()
        self.looks.note(search.observation, {i for i, tiles in enumerate(dealt) if tiles != state.factories[i]})
        if history.state.phase is Phase.DRAFT and (deal := self._reread(search)):
            yield ReviseDeal(deal)
        elif history.state.phase is Phase.DEAL and (deal := self._finished(search)):
            yield RecordDeal(deal)

    # Seeing the deal out

    def _finished(self, search: HypothesisSearch) -> Deal | None:
        """The deal, once it is complete or play has begun."""
        game, state, factories, size = search.fit.game, search.agreed().state, search.observation.factories, self._size
        shown = tuple(row.seen if row else () for row in factories)
        voted = tuple(self.looks.voted(index) for index in range(len(factories)))
        due, taken = game.to_deal(state), self._taken(search, voted)
        scarce = due < size * len(factories)  # the box has run out, so the deal is all that is left
        stock = game.stock(state) if scarce else Counter[str]()
        if scarce and all(factories) and self._is_complete(shown, due):
            return shown
        # Knowing what is left tells a half-seen tile from one that is still to come.
        if self._is_complete(voted, due) and (not scarce or (not taken and Counter(chain(*voted)) == stock)):
            return voted
        if not any(voted) and not scarce:
            return None
        if search.observation.offer_in_view and (deal := self._with_unseen(search, voted, shown, due)):
            return deal
        voted = voted if scarce else tuple(self.looks.made_whole(index) for index in range(len(factories)))
        nearly = sum(min(len(tiles), size) for tiles in voted) >= due - size + scarce
        centre = search.observation.centre  # tiles that have not turned up anywhere may be under the dealer's sleeve
        begun = taken and ((taken > 1 and centre and centre.seen) or search.fit.any_gains(search.agreed()))
        return (
            voted if nearly and begun and self._situation.timers.stood("play begun", self.params.delay.moment) else None
        )

    def _is_complete(self, deal: Deal, due: int) -> bool:
        return _count(deal) == due and max(map(len, deal)) <= self._size

    def _taken(self, search: HypothesisSearch, voted: Deal) -> int:
        """How many tiles have plainly left the factories since they were at their fullest."""
        return sum(
            max(0, min(len(tiles), self._size) - len(row.seen))
            for tiles, row in zip(voted, search.observation.factories, strict=True)
            if row and row.at_least(tiles) > self.params.plain.nearly_full
        )

    def _with_unseen(self, search: HypothesisSearch, voted: Deal, shown: Deal, due: int) -> Deal | None:
        """The deal, if factories were filled and emptied unseen, going by the tiles on the boards and in the centre."""
        size, centre, expected = self._size, search.observation.centre, search.agreed()
        unseen = tuple(index for index, tiles in enumerate(voted) if len(tiles) < size and not shown[index])
        others = [index for index in range(len(voted)) if index not in unseen]
        owed = due - sum(len(voted[index]) for index in others)
        filled = math.ceil(owed / size)
        if centre is None or not 0 < filled <= min(len(unseen), self.params.count.unseen_factories):
            return None
        gains = tuple(Counter(chain(*search.fit.gains(expected, p).values())) for p in range(expected.state.players))
        from_others = [tile for index in others for tile in without(voted[index], shown[index])]
        pool = without((*centre.seen, *(tile for gain in gains for tile in gain.elements())), from_others)
        if not any(gains) or not max(0, owed - size) < len(pool) <= owed:
            return None
        if len(pool) < owed and not self._situation.timers.stood(("short pool", pool), self.params.delay.short_pool):
            return None
        sizes = tuple(min(size, owed - size * number) for number in range(filled))
        return unseen_deal(search, UnseenFactories(voted, unseen, sizes, pool, gains))

    # A factory that reads otherwise than it was entered

    def _reread(self, search: HypothesisSearch) -> Deal | None:
        history, round_ = search.history, search.history.rounds[-1]
        if round_.deal_index is None or dealt_by_hand(history):
            return None
        for index, (tiles, row) in enumerate(zip(history.state.factories, search.observation.factories, strict=True)):
            if row is None or tiles != round_.factories[index]:
                continue
            voted = self.looks.voted(index)
            if voted == tiles or not self._could_be_dealt(index, voted, tiles):
                continue
            gain = row.cost(tiles) - row.cost(voted)
            in_stock = Counter(without(voted, tiles)) <= history.game.stock(history.state)
            if gain >= self.params.plain.nearly_full or (gain > 0 and in_stock):
                return replaced(round_.factories, index, voted)
        return None

    def _could_be_dealt(self, index: int, tiles: Tiles, entered: Tiles) -> bool:
        """A full factory; a short one that is no shorter than was seen; or too full a one that the players accept."""
        if len(tiles) > self._size:
            return Topic(Trouble.DEAL, index, self.looks.round) in self._situation.left_standing
        if len(tiles) < self._size and self.looks.made_whole(index) != tiles:
            return False
        return len(tiles) == self._size or 0 < len(entered) <= len(tiles) or self.looks.supposed(index, entered)
