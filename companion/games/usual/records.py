"""A record with no fields of the game's own."""

from companion.records.shape import Record
from companion.records.steps import Translator

__all__ = ["Record", "Translator"]
