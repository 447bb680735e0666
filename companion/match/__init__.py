"""One game as it is played, and the only writer of its events. The camera and the photos only propose."""

from companion.match.ledger import Ledger, Stage
from companion.match.match import Match, News, NextGame
from companion.match.refused import Refused

__all__ = ["Ledger", "Match", "News", "NextGame", "Refused", "Stage"]
