"""Checking a record against the rules, and working out its scores."""

from dataclasses import dataclass
from typing import NamedTuple

from companion import games
from companion.errors import InputError
from companion.history import Dealt, Ended, History, Moved, Ruling, SheetStep, Step, Tiled
from companion.history.steps import sheet_refusal
from companion.records.files import Document
from companion.records.shape import MovePart, Record, RoundPart, RulingPart, parse_record
from companion.records.steps import Translator
from companion.records.writing import Fields, places_rulings, result_fields, tiling_fields
from companion.rules import Phase, Violation


@dataclass(frozen=True)
class Breach:
    """The first thing in a record that the rules do not allow."""

    round: int  # its place in the record, from 1
    move: int | None  # from 1; None for the deal and the tiling
    violation: Violation


@dataclass(frozen=True)
class Scored:
    history: History  # up to the breach, if there is one
    record: Fields  # as given, in the one spelling, with the scores worked out; empty after a breach
    breach: Breach | None = None


class _Breached(Exception):
    def __init__(self, violation: Violation, move: int | None) -> None:
        self.violation, self.move = violation, move


class _at(NamedTuple):
    """Says where an InputError is."""

    place: str

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, InputError):
            raise InputError(f"{self.place}: {str(error).rstrip('.')}.") from error


def score(document: Document) -> Scored:
    """Raises InputError if this is not a record of one of the games."""
    record = parse_record(document)
    with _at(document.place):
        return _Scorer(record).scored()


class _Scorer:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.translator: Translator = games.part(record.game, "records").Translator(record)
        self.game = self.translator.game
        self.history = History(self.translator.started)
        with _at('"computers"'):
            self.history = self.history.then(self.translator.aided(record))
        if record.joined:
            with _at('"joined"'):
                self.history = self.history.then(self.translator.joined(record.joined))
        self.rulings: list[tuple[RulingPart, Ruling]] = []  # those that are still to come
        for number, part in enumerate(record.rulings, 1):
            with _at(f"ruling {number}"):
                self.rulings.append((part, self.translator.ruling(part)))
        self.rulings.sort(key=lambda ruling: ruling[0].after)
        self._rule()

    def _add(self, step: Step) -> None:
        self.history = self.history.then(step)
        self._rule()

    def _rule(self, last: bool = False) -> None:
        """Make the rulings that are due by now."""
        while self.rulings:
            part, step = self.rulings[0]
            untiled = self.history.state.phase is Phase.TILING and not part.before_tiling
            if not last and (untiled or part.after > sum(map(places_rulings, self.history.steps))):
                return
            self.history = self.history.then(step)
            del self.rulings[0]

    def scored(self) -> Scored:
        record = self.record
        number = 1
        try:
            for number, part in enumerate(record.rounds, 1):
                (self._round if self.history.by_moves else self._counted_round)(number, part)
            self._sheet()
        except _Breached as breached:
            return Scored(self.history, {}, Breach(number, breached.move, breached.violation))
        if record.ended_by_hand:
            self._add(Ended(0.0))
        self._rule(last=True)
        record.first_player = self.history.setup.first_player + 1
        fields = record.model_dump(by_alias=True, exclude_unset=True, exclude={"final_scores", "winners"})
        for given, round_ in zip(fields["rounds"], self.history.rounds, strict=False):
            if len(round_.tiling) > len(given.get("tiling", ())):
                given["tiling"] = tiling_fields(round_.tiling)
            if round_.scores is not None:
                given["scores"] = list(round_.scores)
        return Scored(self.history, fields | result_fields(self.history))

    def _counted_round(self, number: int, part: RoundPart) -> None:
        part.model_fields_set.discard("scores")
        with _at(f"round {number}"):
            tiling = [self.translator.tiling(step) for step in part.tiling]
            boards = [self.translator.counted(board, tiling) for board in part.boards]
            if part.moves or self.history.counted or not boards or len({b.player for b in boards}) < len(boards):
                raise InputError('each round needs one of "boards" for each player, and no moves')
        for board in boards:
            self._enter(board, None)

    def _sheet(self) -> None:
        record = self.record
        if self.history.by_moves and (record.entries or record.totals or any(part.boards for part in record.rounds)):
            raise InputError('"boards", "entries" and "totals" need "kept": "pad" or "photos"')
        for number, part in enumerate(record.entries, 1):
            with _at(f"entry {number}"):
                self._enter(self.translator.jotted(part), number)
        if record.totals:
            with _at('"totals"'):
                self._enter(self.translator.totalled(record.totals, self.history.state.resigned), None)

    def _enter(self, step: SheetStep, number: int | None) -> None:
        after = self.history.then(step)
        if violation := sheet_refusal(self.game, after.entries[-1]):
            raise _Breached(violation, number)
        self.history = after
        self._rule()

    def _round(self, number: int, part: RoundPart) -> None:
        part.model_fields_set.discard("scores")
        last = number == len(self.record.rounds)
        if number > len(self.history.rounds):  # the round that was joined has no deal
            with _at(f"round {number}"):
                self._deal(part, self.record.rounds[number - 2].irregular_end, unplayed=last and not part.moves)
        if any(change.after > len(part.moves) for change in part.changes):
            raise InputError(f"round {number}: a change comes after a move that is not there")
        with _at(f"round {number}"):
            tiling = [self.translator.tiling(step) for step in part.tiling]
        for made in range(len(part.moves) + 1):
            if made:
                with _at(f"round {number}, move {made}"):
                    self._move(made, part.moves[made - 1])
            for tiled in (False, True) if part.changes or made == len(part.moves) else ():
                due = [change for change in part.changes if (change.after, change.tiled) == (made, tiled)]
                if tiled and (due or made == len(part.moves)):
                    for step in tiling:
                        if self.history.state.phase is Phase.TILING:
                            self._add(Tiled(0.0, step))
                for change in due:
                    with _at(f"round {number}, change {part.changes.index(change) + 1}"):
                        self._add(self.translator.stood(change))
        ended = self.history.rounds[-1].ended or self.history.state
        if not part.irregular_end and (tiling or ended.phase is Phase.TILING):
            violation = self.game.tiling_refusal(ended, tiling)
            if violation and not (last and violation.kind == "no-choice"):
                raise _Breached(violation, None)

    def _deal(self, part: RoundPart, irregular: bool, unplayed: bool) -> None:
        factories, state = self.translator.deal(part.factories), self.history.state
        if irregular and state.phase in (Phase.DRAFT, Phase.TILING):
            state = state._replace(phase=Phase.DEAL)
        # Discards often go back before the bag is quite empty, and no score depends on it.
        violation = self.game.deal_refusal(state, factories, bag=False)
        after = self.history.then(Dealt(0.0, factories))
        if violation:
            possible = len(factories) == len(state.factories) and len(after.rounds) > len(self.history.rounds)
            excused = part.misdeal or irregular or (unplayed and violation.kind in ("too-few", "total"))
            if not (possible and excused):
                raise _Breached(violation, None)
        self.history = after
        self._rule()

    def _move(self, number: int, part: MovePart) -> None:
        move, state = self.translator.move(part), self.history.state
        if state.phase is not Phase.DRAFT:
            state = self.history.rounds[-1].ended or state
        if part.stood:
            step = self.translator.stood(part.stood, move)
        elif violation := self.game.refusal(state, move):
            raise _Breached(violation, number)
        else:
            step = Moved(0.0, self.game.complete(state, move))
        part.legal = self.game.legal_count(state)
        self._add(step)
