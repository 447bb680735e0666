"""Hypotheses about the deal: what factories held that were never seen full, and which tile was misread."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from companion.history import History
from companion.rules import Tiles
from companion.rules.draft import replaced
from companion.tracker.decisions import RecordDeal, ReviseDeal
from companion.tracker.edits import supposed
from companion.tracker.model.factories import Deal, FactoryLooks, dealt_short
from companion.tracker.model.mismatches import Area, Mismatches
from companion.tracker.model.tiles import without
from companion.tracker.params import LIMIT, MARGIN, PLAIN, PRIOR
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
    sharings = list(islice(_sharings(pool, unseen.sizes), LIMIT.sharings))
    sharings.sort(key=lambda sharing: -sum(bool(takes & Counter(tiles).items()) for tiles in sharing))
    found = []
    for sharing in sharings[: LIMIT.unseen_deals]:
        filled = dict.fromkeys(unseen.indices, tuple[str, ...]()) | dict(zip(unseen.indices, sharing, strict=False))
        deal = tuple(filled.get(index, tiles) for index, tiles in enumerate(unseen.known))
        best = _best_after(search, deal)
        if best.moves and not best.irregular:
            found.append((best, deal))
            if search.fit.total(best.expected) < PLAIN.perfect_fit:
                break
    if not found:
        return None
    best, deal = min(found, key=lambda pair: pair[0].cost)
    mismatches = search.fit.mismatches(best.expected)
    unexplained = sum(cost for mismatch, cost in mismatches.items() if mismatch.area is not Area.WALL)
    return deal if unexplained <= PLAIN.unseen_deal else None


# A misread deal


class DealVariant(NamedTuple):
    """One factory of the deal, with one tile changed."""

    prior: float
    factory: int
    tiles: Tiles


def _variants(search: HypothesisSearch, looks: FactoryLooks, mismatches: Mismatches) -> Iterator[DealVariant]:
    """For the factories that have been taken from: those that might explain these mismatches, or were nearly read."""
    state, round_, size = search.history.state, search.history.rounds[-1], search.fit.game.factory_size
    extra = sorted({tile for mismatch in mismatches for tile in mismatch.extra} | set(search.fit.model.faint))
    missing = {tile for mismatch in mismatches for tile in mismatch.missing}
    unproven = {move.source for move in (*search.recorded[-1:], *search.hints.unshown)}
    short, colours = dealt_short(round_, size), search.fit.game.colours
    for index, (tiles, row) in enumerate(zip(round_.factories, search.observation.factories, strict=True)):
        if state.factories[index] and (row is None or len(row.seen) >= len(tiles)):
            continue
        recent = bool(state.factories[index]) or index in unproven
        gone = [(tile,) for tile in dict.fromkeys(tiles) if tile in missing or recent]
        variants = [(*without(tiles, old), new) for old in gone for new in extra if (new,) != old]
        variants += [(*tiles, new) for new in extra if len(tiles) < size]
        variants += [without(tiles, old) for old in gone if len(tiles) > size]
        own_looks = looks.of(index) if looks.round == round_.number else ()
        recoloured = [(*without(tiles, (old,)), new) for old in dict.fromkeys(tiles) for new in colours if new != old]
        for variant in dict.fromkeys(variants + recoloured):
            against = min([PRIOR.sure_misread_deal, *(look.cost(variant) - look.cost(tiles) for look in own_looks)])
            if variant not in variants and against >= PLAIN.noticed_mismatch:
                continue
            made_whole = short and len(tiles) < len(variant) == size  # a factory is less often dealt short than misread
            prior = PRIOR.misread_deal + (0.0 if made_whole else max(against, 0.0))
            yield DealVariant(prior, index, variant)


def _revisions(
    search: HypothesisSearch, looks: FactoryLooks, mismatches: Mismatches
) -> Iterator[tuple[float, History, ReviseDeal]]:
    """Each with its prior and the history that it gives. Open moves that it makes illegal go, at a cost of 1 each."""
    history = search.history
    for variant in sorted(_variants(search, looks, mismatches))[: LIMIT.misread_deals]:
        revision = ReviseDeal(replaced(history.rounds[-1].factories, variant.factory, tuple(sorted(variant.tiles))))
        revised = supposed(history, revision)
        broken = next((turn.index for turn in revised.rounds[-1].turns if turn.violation), None)
        if broken is None:
            yield variant.prior, revised, revision
        elif broken >= search.base:
            revision = ReviseDeal(revision.factories, keep=broken)
            yield variant.prior + len(history.entries) - broken, supposed(history, revision), revision


def misread_deal(search: HypothesisSearch, looks: FactoryLooks, mismatches: Mismatches) -> ReviseDeal | None:
    """The change of one tile in the deal that explains the table better than any hypothesis so far, if one does."""
    to_beat, best = min(search.best.cost + MARGIN.mistake, search.innocent.cost - MARGIN.mended_deal), None
    for prior, history, revision in _revisions(search, looks, mismatches):
        if search.budget.exhausted:
            break
        if prior < to_beat:
            other = search.supposing(history, ceiling=to_beat - prior - MARGIN.clear).explore().explore(back=1)
            cost = other.innocent.cost
            if prior < PRIOR.misread_deal + PLAIN.searched_mismatch:  # so nearly read that a mistake may go with it
                cost = min(cost, other.best.cost + MARGIN.mistake)
            if prior + cost < to_beat:
                to_beat, best = prior + cost, revision
    return best
