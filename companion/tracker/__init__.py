"""Follows a game from the camera's readings: the camera suggests and the rules decide."""

from companion.history.flags import Flag
from companion.history.questions import Answer, Ask, Question
from companion.match import Refused, Stage
from companion.tracker.tracker import Tracker

__all__ = ["Answer", "Ask", "Flag", "Question", "Refused", "Stage", "Tracker"]
