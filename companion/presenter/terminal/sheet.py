"""A game that was scored from photos, as JSON and told to people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from companion.history import Result
from companion.history.photos import Note
from companion.history.questions import Ask, Question
from companion.history.sheet import ScoredBoard, SheetRound, sheet_of
from companion.match import Ledger
from companion.match.claims import tiles_in
from companion.presenter.doubts import provisional_sentence
from companion.presenter.fields import provisional_fields
from companion.presenter.flags import flag_sentence
from companion.presenter.photos import answer_words, note_words, question_words, verdict_words
from companion.presenter.reasons import reason_sentence
from companion.presenter.terminal.game import points_lines, totals_lines
from companion.presenter.terminal.lines import winners_line
from companion.presenter.words import Words
from companion.records.writing import Fields, from_one, tiling_fields
from companion.rules import Reasons, total


@dataclass
class Report:
    ledger: Ledger
    files: Sequence[Path]  # of each photo
    refused: Mapping[Path, str]  # the other pictures, and why
    asked: Sequence[int]  # the questions, in the order in which they are numbered for people

    def __post_init__(self) -> None:
        self.history = history = self.ledger.game
        self.verdicts = history.recount.verdicts if history.recount else ()
        self.notes: Sequence[Note] = history.recount.notes if history.recount else ()
        alone = {player for verdict in self.verdicts for player in verdict.players} <= {0, None}
        self.players = 1 if alone else history.players  # people may score only their own board
        self.w = Words(game=history.game.name, names=history.names[: self.players])

    @cached_property
    def rounds(self) -> list[SheetRound]:
        rounds = sheet_of(self.history)
        return [SheetRound(number, boards[: self.players], scores[: self.players]) for number, boards, scores in rounds]

    @cached_property
    def result(self) -> Result | None:
        if self.players > 1:
            return self.history.result
        game, state = self.history.game, self.history.state
        if not (self.history.over or game.is_last_round(state)):
            return None
        state = game.end_by_hand(state, self.history.tiling)
        return Result((game.bonuses(state, 0),), game.final_scores(state)[:1], (0,))

    @property
    def waiting(self) -> list[int]:
        return [player for player, board in enumerate(self.rounds[-1].boards) if not board]

    @property
    def flags(self) -> list[tuple[int | None, int | None, str, str]]:
        flags = sorted(self.ledger.flags.values(), key=lambda flag: (flag.round, flag.player))
        return [(flag.round, flag.player, flag.code.value, flag_sentence(self.w, flag)) for flag in flags]

    @property
    def pictures(self) -> list[Fields]:
        found = [
            {
                "picture": str(file),
                "shows": v.shows.value,
                "round": from_one(v.round),
                "message": verdict_words(self.w, v),
            }
            for file, v in zip(self.files, self.verdicts, strict=True)
        ]
        refused = self.refused.items()
        return found + [
            {"picture": str(file), "shows": "refused", "round": None, "message": why} for file, why in refused
        ]

    def answers(self, question: Question) -> list[str]:
        return [answer_words(self.w, question, answer) for answer in question.answers if question.kind is not Ask.SCORE]

    # JSON

    def _points(self, reasons: Reasons) -> list[Fields]:
        return [{"points": reason.points, "message": reason_sentence(self.w, reason)} for reason in reasons]

    def _board_fields(self, board: ScoredBoard) -> Fields:
        game, sight = self.history.game, board.spot and self.history.photos[board.spot[0]].boards[board.spot[1]]
        rows = range(game.zones["wall"].rows)
        return {
            "picture": board.spot and str(self.files[board.spot[0]]),
            "at": sight and [round(value) for value in sight.at],
            "lines": [tiles_in(game, board.cells, "lines", row) for row in rows],
            "wall": [[tile or None for tile in tiles_in(game, board.cells, "wall", row)] for row in rows],
            "floor": tiles_in(game, board.cells, "floor", 0),
            "cube": sight and sight.cube,
            "before": board.before,
            "reasons": self._points(board.reasons),
        }

    def fields(self) -> Fields:
        w = self.w

        def said(round_: int | None, player: int | None, code: str, message: str) -> Fields:
            return {"round": from_one(round_), "player": from_one(player), "code": code, "message": message}

        fields: Fields = {"game": w.game, "players": w.names, "rounds": []}
        for number, boards, scores in self.rounds:
            own = [board and self._board_fields(board) for board in boards]
            fields["rounds"].append({"round": number + 1, "scores": scores, "boards": own})
            if steps := [step for board in boards if board for step in board.tiling]:
                fields["rounds"][-1]["tiling"] = tiling_fields(steps)
        if result := self.result:
            fields |= {"final_scores": result.scores, "winners": [player + 1 for player in result.winners]}
            fields["bonuses"] = [self._points(reasons) for reasons in result.bonuses]
        fields |= provisional_fields(self.ledger.doubts, self.history.names, self.history.game.name)
        fields |= {"waiting": [player + 1 for player in self.waiting], "pictures": self.pictures}
        fields["flags"] = [said(*flag) for flag in self.flags]
        fields["notes"] = [said(note.round, note.player, note.kind, note_words(w, note)) for note in self.notes]
        fields["questions"] = [
            said(question.round, question.player, question.kind.value, question_words(w, question))
            | {"number": self.asked.index(number) + 1, "answers": self.answers(question)}
            for number, question in self.ledger.open_questions().items()
        ]
        return fields

    # For people

    def lines(self) -> Iterator[str]:
        w, result = self.w, self.result
        yield f"{w.game}: {self.players} player{'s' * (self.players != 1)}"
        yield from _listed("Pictures", [f"{Path(each['picture']).name}: {each['message']}" for each in self.pictures])
        for number, boards, scores in (round_ for round_ in self.rounds if any(round_.boards)):
            yield ""
            yield f"Round {number + 1}"
            for name, board, score in zip(w.names, boards, scores, strict=True):
                if board:
                    own = self._board_fields(board)
                    place = (
                        "{} at ({}, {})".format(Path(own["picture"]).name, *own["at"]) if board.spot else "worked out"
                    )
                    heading = f"{name}: {total(board.reasons):+}, to {'?' if score is None else score}   [{place}]"
                    yield from points_lines(w, heading, board.reasons)
        if result and any(result.bonuses):
            yield ""
            yield "End bonuses"
            for name, reasons in zip(w.names, result.bonuses, strict=True):
                yield from points_lines(w, f"{name}: {total(reasons):+}", reasons)
        yield ""
        yield from self._totals()
        yield from _listed("Not allowed (scored as it lay)", [flag[-1] for flag in self.flags])
        yield from _listed("Notes", [note_words(w, note) for note in self.notes])
        if questions := self.ledger.open_questions():
            yield ""
            yield "Questions. The scores above go by each first answer. To answer, add --answer QUESTION=ANSWER."
        for number, question in questions.items():
            yield f"  {self.asked.index(number) + 1}. {question_words(w, question)}"
            answers = [f"{number}) {answer}" for number, answer in enumerate(self.answers(question), 1)]
            yield "     " + ("   ".join(answers) or "Answer with the score.")

    def _totals(self) -> Iterator[str]:
        w, result = self.w, self.result
        rows: list[list[object]] = [
            [f"Round {n + 1}", *("?" if s is None else s for s in scores)] for n, _, scores in self.rounds
        ]
        yield from totals_lines(w.names, rows, result)
        if result and self.players > 1:
            yield f"  {winners_line(w.names, result.winners)}"
        elif not result and not self.waiting:
            yield "  The game is not finished. If it is, add --final."
        if self.ledger.doubts:
            yield f"  {provisional_sentence(Words(game=w.game, names=self.history.names), self.ledger.doubts)}"


def _listed(heading: str, lines: Sequence[str]) -> list[str]:
    return ["", heading] * bool(lines) + [f"  {line}" for line in lines]
