"""The one life cycle of every flag.

    suspected --stands for `delay`--> raised --the table is right again--> cleared
                                        +--the players go on, or say so--> left standing

The other parts of the policy only say what they suspect. While a place is out of view they say nothing, and its flag
stays as it is.
"""

from collections.abc import Hashable
from typing import NamedTuple

from companion.history.flags import Flag
from companion.tracker.decisions import AsItLies, ClearFlag, LeaveStanding, RaiseFlag, Topic, Trouble
from companion.tracker.policy.situation import Decisions, Situation


class Suspicion(NamedTuple):
    flag: Flag
    as_it_lies: AsItLies
    delay: float | None  # None: enough to keep a flag up, but not to raise one
    evidence: Hashable = None  # the delay starts again when this changes
    ignored_after: float | None = None  # the players have gone on: it is left standing after this many seconds more


def suspect(situation: Situation, topic: Topic, suspicion: Suspicion) -> Decisions:
    timers, delay = situation.timers, suspicion.delay
    if topic in situation.raised or (delay is not None and timers.stood((topic, suspicion.evidence), delay)):
        yield RaiseFlag(topic, suspicion.flag, suspicion.as_it_lies)
        if suspicion.ignored_after is not None and timers.stood(("ignored", topic), suspicion.ignored_after):
            yield LeaveStanding(topic)


def out_of_view(situation: Situation, topic: Topic, evidence: Hashable = None) -> None:
    """Time in plain view adds up, so that a passing shadow or hand does not start the delay again."""
    situation.timers.pause((topic, evidence))


def clear(situation: Situation, topic: Topic, stood: bool = False) -> Decisions:
    if topic in situation.raised:
        yield ClearFlag(topic, stood)


def clear_all(situation: Situation, *troubles: Trouble, stood: bool = False) -> Decisions:
    """The flags for these troubles, or else all."""
    for topic in raised(situation, *troubles):
        yield ClearFlag(topic, stood)


def raised(situation: Situation, *troubles: Trouble) -> list[Topic]:
    return [topic for topic in situation.raised if topic.trouble in troubles or not troubles]


def played_past(situation: Situation, topic: Topic) -> bool:
    """Whether the game has gone on for so long under this flag that the players must be ignoring it."""
    flag = situation.raised.get(topic)
    return flag is not None and len(situation.history.turns) >= flag.turns + situation.params.count.ignored_turns
