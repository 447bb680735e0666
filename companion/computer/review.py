"""The review of a game: a verdict on each decision, and how each player's chance to win rose and fell."""

from collections.abc import Iterator
from enum import StrEnum
from time import monotonic
from typing import NamedTuple

from companion.computer.engines import Engines
from companion.engine.answers import Decision, Judgement, Outlook
from companion.history import History, Moved, Stood, Tiled
from companion.rules import Phase

SECONDS_A_PLAYER = 1.2  # for the whole game
EARLY_SHARE = 1.7  # of an even share of the time left. The late moves of each round need next to none
WIN_POINTS = 10.0  # a verdict counts throwing a sure win away as losing so many points, if it loses fewer
MOMENTS = 3


class Verdict(StrEnum):
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


LEAST_LOSS = {Verdict.BLUNDER: 7.0, Verdict.MISTAKE: 3.5, Verdict.INACCURACY: 1.5, Verdict.GOOD: 0.05}


class Point(NamedTuple):
    """The chances after one step of the game: a decision, or with no judgement the deal before that step."""

    step: int
    chances: tuple[float, ...]
    judgement: Judgement | None = None

    @property
    def player(self) -> int:
        assert self.judgement
        return self.judgement.made.decision.player

    def _given_up(self) -> tuple[float, float]:
        assert self.judgement
        made, best, player = self.judgement.made.outlook, self.judgement.best.outlook, self.player
        return max(0.0, best.leads[player] - made.leads[player]), max(0.0, best.chances[player] - made.chances[player])

    @property
    def loss(self) -> float:
        """In points of final lead, against the best decision."""
        return round(self._given_up()[0], 1)

    @property
    def harm(self) -> float:
        return max(self.loss, WIN_POINTS * self._given_up()[1])

    @property
    def verdict(self) -> Verdict:
        return next((verdict for verdict, least in LEAST_LOSS.items() if self.harm >= least), Verdict.BEST)

    @property
    def better(self) -> Decision | None:
        return self.judgement.best.decision if self.judgement and self.verdict is not Verdict.BEST else None

    @property
    def poor(self) -> bool:
        return bool(self.judgement) and self.verdict not in (Verdict.BEST, Verdict.GOOD)


class GameReview(NamedTuple):
    opening: tuple[float, ...]  # the chances before the first deal
    points: tuple[Point, ...]

    def at(self, step: int | None) -> Point | None:
        return next((point for point in self.points if point.step == step and point.judgement), None)

    def before(self, point: Point) -> tuple[float, ...]:
        place = self.points.index(point)
        return self.points[place - 1].chances if place else self.opening

    def accuracy(self, player: int) -> int:
        """0 to 100, over the decisions that had a choice. A loss of 3.5 points counts as 50."""
        own = [p for p in self.points if p.judgement and p.player == player and p.judgement.choices > 1]
        return round(100 * sum(0.5 ** (point.harm / 3.5) for point in own) / len(own)) if own else 100

    def luck(self, player: int) -> float:
        """What the deals added to the player's chance. The rest of its rise or fall is the play."""
        return sum(p.chances[player] - self.before(p)[player] for p in self.points if not p.judgement)

    def swing(self, point: Point) -> float:
        if point.judgement:
            return point.judgement.best.outlook.chances[point.player] - point.chances[point.player]
        return max(map(abs, (new - old for new, old in zip(point.chances, self.before(point), strict=True))))

    @property
    def moments(self) -> list[Point]:
        """The poor decisions and the deals that moved the chances most, in the order of the game."""
        ranked = sorted(self.points, key=lambda p: (p.poor or not p.judgement, self.swing(p)), reverse=True)
        return sorted(ranked[:MOMENTS], key=self.points.index)


def _decisions(history: History) -> Iterator[tuple[int, Decision]]:
    for index, (step, before, *_) in enumerate(history.entries):
        if isinstance(step, Moved | Stood) and step.move and before.phase is Phase.DRAFT:
            yield index, step.move
        elif isinstance(step, Tiled) and before.phase is Phase.TILING:
            yield index, step.tiling


def reviewing(history: History, engines: Engines, seconds: float | None = None) -> Iterator[float | GameReview]:
    """The share that is done after each decision, and last the review."""
    table, decisions, points, round_ = (history.game.name, history.players), list(_decisions(history)), [], None
    opening: Outlook = engines.ask(*table, "outlook", history.opening)
    left = seconds or SECONDS_A_PLAYER * history.players
    for done, (index, decision) in enumerate(decisions):
        yield done / len(decisions)
        (_, before, after, *_), began = history.entries[index], monotonic()
        tiling = history.entries[index - 1].tiling if before.phase is Phase.TILING and index else ()
        share = max(left, 0.0) * min(EARLY_SHARE / (len(decisions) - done), 0.5)
        judged = engines.ask(
            *table, "judge", before, decision, after, tiling, share, LEAST_LOSS[Verdict.INACCURACY] - 0.1
        )
        if judged and before.round != round_ and (round_ is not None or not history.joined):
            points.append(Point(index, judged.best.outlook.chances))
        if judged:
            points.append(Point(index, judged.made.outlook.chances, judged))
        round_, left = before.round, left - (monotonic() - began)
    if points and (result := history.result) and history.entries[points[-1].step].after is history.state:
        shares = tuple((player in result.winners) / len(result.winners) for player in range(history.players))
        points[-1] = points[-1]._replace(chances=shares)
    yield GameReview(opening.chances, tuple(points))
