"""Hypotheses about the deal: what factories held that were never seen full, and which tile was misread."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

from companion.history import History
from companion.rules import Tiles
from companion.rules.draft import replaced
from companion.tracker.decisions import RecordDeal, ReviseDeal
from companion.tracker.edits import supposed
from companion.tracker.model.factories import Deal, FactoryLooks, dealt_short
from companion.tracker.model.mismatches import Area, Mismatches
from companion.tracker.model.tiles import without
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis

# Factories that were filled and emptied unseen


class UnseenFactories(NamedTuple):
    known: Deal  # what the other factories held
    indices: tuple[int, ...]
    sizes: tuple[int, ...]  # of those that were filled
    pool: Tiles  # their tiles, as far as the boards and the centre show them
    gains: tuple[Counter[str], ...]  # of each board

    @property
    def lacking(self) -> int:
        """How many of their tiles are nowhere in view."""
        return sum(self.sizes) - len(self.pool)


def _sharings(pool: Tiles, sizes: tuple[int, ...]) -> Iterator[Deal]:
    """The ways to share sorted tiles out."""
    (size, *other_sizes), (lowest, *higher) = sizes, pool
    if not other_sizes:
        yield (pool,)
        return
    for others in dict.fromkeys(combinations(higher, size - 1)):
        first = (lowest, *others)
        for rest in _sharings(without(pool, first), tuple(other_sizes)):
            yield (first, *rest)


def _best_after(search: HypothesisSearch, deal: Deal) -> Hypothesis:
    """The first move of a game may be anybody's."""
    dealt = supposed(search.history, RecordDeal(deal))
    firsts = (dealt.state.turn,) if dealt.turns else range(dealt.players)
    return min((search.supposing(dealt, turn).explore().best for turn in firsts), key=lambda best: best.cost)


def unseen_deal(search: HypothesisSearch, unseen: UnseenFactories) -> Deal | None:
    """The deal after which legal moves best explain the table, if any does. Tiles not in view count as broken."""
    commonest, _ = sum(unseen.gains, Counter[str]()).most_common(1)[0]
    pool = tuple(sorted(unseen.pool + (commonest,) * unseen.lacking))
    takes = {take for gain in unseen.gains for take in gain.items()}
    sharings = list(islice(_sharings(pool, unseen.sizes), search.params.limit.sharings))
    sharings.sort(key=lambda sharing: -sum(bool(takes & Counter(tiles).items()) for tiles in sharing))
    found = []
    for sharing in sharings[: 2 * search.params.limit.deals]:
        filled = dict.fromkeys(unseen.indices, tuple[str, ...]()) | dict(zip(unseen.indices, sharing, strict=False))
        deal = tuple(filled.get(index, tiles) for index, tiles in enumerate(unseen.known))
        best = _best_after(search, deal)
        if best.moves and not best.irregular:
            found.append((best, deal))
            if search.fit.total(best.expected) < search.params.plain.slight:
                break
    if not found:
        return None
    best, deal = min(found, key=lambda pair: pair[0].cost)
    mismatches = search.fit.mismatches(best.expected)
    unexplained = sum(cost for mismatch, cost in mismatches.items() if mismatch.area is not Area.WALL)
    return deal if unexplained <= search.params.trust.plain.missed else None


# A misread deal


class DealVariant(NamedTuple):
    """One factory of the deal, with other tiles."""

    prior: float
    factory: int
    tiles: Tiles
    turned_up: bool  # it would explain some mismatch


def _variants(search: HypothesisSearch, looks: FactoryLooks, mismatches: Mismatches) -> Iterator[DealVariant]:
    """For the factories that have been taken from: what else each may have held.

    Any number of its tiles may be others, if the camera was unsure of them. One that it was sure of may be a colour
    that has since turned up.
    """
    state, round_, game = search.history.state, search.history.rounds[-1], search.fit.game
    extra = {tile for mismatch in mismatches for tile in mismatch.extra} | set(search.fit.model.faint)
    missing = {tile for mismatch in mismatches for tile in mismatch.missing}
    unproven = {move.source for move in (*search.recorded[-1:], *search.unshown)}
    size = game.factory_size
    for index, (tiles, row) in enumerate(zip(round_.factories, search.observation.factories, strict=True)):
        if not tiles or (state.factories[index] and (row is None or len(row.seen) >= len(tiles))):
            continue
        doubted = set(tiles) if state.factories[index] or index in unproven else missing
        count = size if dealt_short(round_, size) or len(tiles) > size else len(tiles)
        for variant in combinations_with_replacement(sorted(game.colours), count):
            gained, lost = without(variant, tiles), without(tiles, variant)
            against = looks.against(index, variant, tiles) if looks.round == round_.number else math.inf
            turned_up = set(gained) <= extra and set(lost) <= doubted
            if turned_up and len(tiles) < size and not lost:  # a factory is less often dealt short than misread
                against = 0.0
            elif turned_up and max(len(gained), len(lost)) == 1:
                against = min(against, search.params.prior.sure_misread_deal)
            elif against >= (search.params.plain.proof if turned_up else search.params.plain.noticed):
                continue
            if gained or lost:
                yield DealVariant(search.params.prior.misread_deal + max(against, 0.0), index, variant, turned_up)


def _revisions(
    search: HypothesisSearch, looks: FactoryLooks, mismatches: Mismatches
) -> Iterator[tuple[float, History, ReviseDeal]]:
    """Each with its prior and the history that it gives. Open moves that it makes illegal go, at a cost of 1 each.

    The take from that factory may stay legal and yet have been of another colour, so it is also tried afresh.
    """
    history = search.history
    variants = _variants(search, looks, mismatches)
    for variant in sorted(variants, key=lambda each: each.prior - search.params.plain.noticed * each.turned_up)[
        : search.params.limit.deals
    ]:
        revision = ReviseDeal(replaced(history.rounds[-1].factories, variant.factory, tuple(sorted(variant.tiles))))
        revised = supposed(history, revision)
        broken = next((turn.index for turn in revised.rounds[-1].turns if turn.violation), None)
        if broken is None:
            yield variant.prior, revised, revision
            turns = revised.rounds[-1].turns
            taken = next((turn.index for turn in turns if turn.move and turn.move.source == variant.factory), -1)
            if variant.turned_up and search.base <= taken < len(history.entries) - 1:
                revision = ReviseDeal(revision.factories, keep=taken)
                yield variant.prior + 1, supposed(history, revision), revision
        elif broken >= search.base:
            revision = ReviseDeal(revision.factories, keep=broken)
            yield variant.prior + len(history.entries) - broken, supposed(history, revision), revision


def misread_deal(search: HypothesisSearch, looks: FactoryLooks, mismatches: Mismatches) -> ReviseDeal | None:
    """The change to one factory of the deal that explains the table better than any hypothesis so far, if one does."""
    to_beat, best = (
        min(search.best.cost + search.params.margin.mistake, search.innocent.cost - search.params.margin.narrow),
        None,
    )
    for prior, history, revision in _revisions(search, looks, mismatches):
        if search.budget.exhausted:
            break
        if prior < to_beat:
            other = (
                search.supposing(history, ceiling=to_beat - prior - search.params.margin.clear)
                .explore()
                .explore(back=1)
            )
            cost = other.innocent.cost
            if (
                prior < search.params.prior.misread_deal + search.params.plain.slight
            ):  # so nearly read that a mistake may go with it
                cost = min(cost, other.best.cost + search.params.margin.mistake)
            if prior + cost < to_beat:
                to_beat, best = prior + cost, revision
    return best
