"""A match's photos: which are taken in, and the events that bring the game into line with what they come to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.history import Adjusted, Asked, Closed, Event, Flagged, History, Recounted, Resigned, Stated
from companion.history.flags import Flag
from companion.history.photos import Photo
from companion.history.questions import Question
from companion.match.ledger import Ledger
from companion.match.refused import Refused
from companion.tally import Given, propose

MOST_PHOTOS = 80  # twice what nine rounds of four boards need


def check_photos(history: History, photos: Sequence[Photo]) -> None:
    if not history.takes_photos:
        raise Refused("not-photos")
    if history.game.scores_in_turns or not all(photo.boards for photo in photos):
        raise Refused("no-rounds")
    if len(history.photos) + len(photos) > MOST_PHOTOS:
        raise Refused("too-many-photos", limit=MOST_PHOTOS)


def _given(history: History) -> Given:
    claims = [claim for each in history.evidence if isinstance(each, Stated) for claim in each.claims]
    steps = [(entry.step, entry.before.round) for entry in history.entries]
    adjustments = [(step.player, round_, step.points) for step, round_ in steps if isinstance(step, Adjusted)]
    resigned = {step.player: round_ + 1 for step, round_ in steps if isinstance(step, Resigned)}
    return Given(history.photos, claims, history.setup.options, adjustments, resigned, history.ended_by_hand)


def recounted(ledger: Ledger, now: float) -> Iterator[Event]:
    history = ledger.game
    proposal = propose(_given(history))
    recount = proposal.recount or Recounted(0.0, history.game.name, history.setup, verdicts=proposal.verdicts)
    boards = [step for step in history.steps if step in recount.boards]
    if history.recount is None or replace(history.recount, time=0.0) != recount or len(boards) < len(recount.boards):
        yield replace(recount, time=now)
    yield from _flags(ledger, proposal.flags, now)
    yield from _questions(ledger, proposal.questions, now)


def _flags(ledger: Ledger, flags: Sequence[Flag], now: float) -> Iterator[Event]:
    """One that was left standing stays so, until the photos no longer show it."""
    shown = {(flag.round, flag.violation): flag for flag in flags}
    for number, flag in enumerate(ledger.flag_log):
        if (flag.cleared is None or flag.stood or flag.denied) and not shown.pop((flag.round, flag.violation), None):
            yield Flagged(now, number, replace(flag, cleared=now, stood=False, denied=False))
    for number, flag in enumerate(shown.values(), len(ledger.flag_log)):
        yield Flagged(now, number, replace(flag, time=now))


def _questions(ledger: Ledger, questions: Sequence[Question], now: float) -> Iterator[Event]:
    standing = {replace(question, time=0.0): number for number, question in ledger.unanswered.items()}
    yield from (Closed(now, number) for question, number in standing.items() if question not in questions)
    yield from (Asked(now, replace(question, time=now)) for question in questions if question not in standing)
