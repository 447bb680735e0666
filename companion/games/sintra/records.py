"""Sintra's own fields of a record."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from companion.errors import InputError
from companion.history import Jotted
from companion.records import shape, steps
from companion.records.shape import MOST_MOVES, MOST_ROUNDS
from companion.records.spelling import Number, RecordPart, Word
from companion.rules import Jotting, Move, Setup
from companion.rules.sintra.moves import choosing


class MovePart(shape.MovePart):
    keep: Word | None = None
    jokers: Annotated[Number, Field(ge=0, le=5)] | None = None
    return_glazier: bool = False


class RoundPart(shape.RoundPart):
    moves: list[MovePart] = Field([], max_length=MOST_MOVES)  # type: ignore[assignment]


class JottingPart(RecordPart):
    player: Number
    window: Number | None = None
    keep: Word | None = None
    in_round_colour: Number = 0
    broken: Number | None = None
    leftovers: Number | None = None


class StripPart(RecordPart):
    front: list[Word] = Field([])
    back: list[Word] = Field([])


class Record(shape.Record):
    side: Annotated[str, BeforeValidator(lambda side: str(side).strip().upper())] | None = None
    round_colours: list[Word | None] = Field([])
    strips: list[list[StripPart]] = Field([])
    rounds: list[RoundPart] = Field(max_length=MOST_ROUNDS)  # type: ignore[assignment]
    entries: list[JottingPart] = Field([], max_length=MOST_MOVES)


class Translator(steps.Translator):
    def setup(self, record: Record, first_player: int, options: dict[str, object]) -> Setup:
        colours = [colour or "" for colour in record.round_colours]
        strips = [[(strip.front, strip.back) for strip in own] for own in record.strips]
        options |= {"side": record.side} if record.side else {}
        return self.game.setup(self.players, first_player, options, colours, strips)

    def move(self, part: Any) -> Move:
        if not part.return_glazier:
            keep = None if part.keep is None else steps.one_of("colour", part.keep, self.game.colours)
            return choosing(super().move(part), keep, part.jokers)
        if (part.source, part.colour, part.to) != (None, None, None):
            raise InputError("a turn either returns the glazier or takes pieces, not both")
        return Move.passing(self.player(part.player))

    def jotted(self, part: JottingPart) -> Jotted:
        given = [kind for kind in ("window", "broken", "leftovers") if getattr(part, kind) is not None]
        if len(given) != 1:
            raise InputError('give one of "window", "broken" and "leftovers"')
        player, [kind] = self.player(part.player), given
        if part.window is None:
            return Jotted(0.0, Jotting(player, kind, getattr(part, kind)))
        return Jotted(0.0, Jotting(player, kind, part.window - 1, (part.keep, part.in_round_colour)))
