"""The photos of one game, and what people have said about them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from companion.errors import InputError, StorageError
from companion.rules import GAMES, MARKER, PLAYERS, Cell, Game, Tiles
from companion.tally.doubts import doubts
from companion.tally.photos import FLOOR_ROW, Known, Photo, Row, Spot, tiles_in
from companion.tally.rows import Ruleset
from companion.tally.scoring import Scoring
from companion.tally.seating import SeatingSearch
from companion.tally.sheet import ScoredBoard, Sheet
from companion.tally.stored import VERSION, photo_fields, photo_from

MOST_PHOTOS = 80  # twice what nine rounds of four boards need
SCORES = range(-999, 1000)


class TallyRefusal(InputError):
    """Its codes: no-rounds (Sintra), other-game, too-many-photos, too-many-boards, gone and no-such."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True, eq=False)
class Tally:
    """Each change gives a new one. What a person says is kept with the photo that it is about."""

    game: str | None = None  # None: the one that most boards show
    options: Mapping[str, object] = field(default_factory=dict)
    names: Sequence[str] = ()
    players: int | None = None  # None: as many as the photos show
    photos: Mapping[int, Photo] = field(default_factory=dict)  # by number, in the order taken
    taken: int = 0  # photos so far, with those that were taken back
    over: bool = False  # ended by hand

    @staticmethod
    def of_rounds(
        game: str,
        rounds: Sequence[Sequence[Known | None]],
        options: Mapping[str, object] | None = None,
        names: Sequence[str] = (),
    ) -> "Tally":
        """Go on from stored rounds, each with an entry for every player. A round counts as one photo."""
        tally = Tally(game, options or {}, names, len(rounds[0]) if rounds else None)
        for boards in rounds:
            if sights := tuple(known.sight(GAMES[game], player) for player, known in enumerate(boards) if known):
                tally = tally.add(Photo(game, sights, opens_round=True))
        return tally

    def to_fields(self) -> dict[str, Any]:
        """As plain JSON, with no pixels."""
        said = {"game": self.game, "options": dict(self.options), "names": list(self.names), "players": self.players}
        photos = [[number, photo_fields(photo)] for number, photo in self.photos.items()]
        return {"version": VERSION, **said, "taken": self.taken, "over": self.over, "photos": photos}

    @staticmethod
    def from_fields(fields: Mapping[str, Any]) -> "Tally":
        try:
            if fields["version"] != VERSION:
                raise StorageError("These photos were stored by a newer release. Upgrade to go on with them.")
            photos = {int(number): photo_from(photo) for number, photo in fields["photos"]}
            said = fields["game"], dict(fields["options"]), tuple(fields["names"]), fields["players"]
            return Tally(*said, photos, int(fields["taken"]), bool(fields["over"]))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise StorageError("What was stored of these photos is damaged.") from error

    @cached_property
    def sheet(self) -> Sheet:
        if not self.photos:
            players = self.players or 0
            return Sheet(GAMES.get(self.game or ""), names=(*self.names, *[""] * players)[:players])
        game = self._game()
        rules = Ruleset(game, tuple(game.setup(2, options=self.options).options.items()))
        seatings = SeatingSearch(rules, self.photos, self.players).ranked()
        scoring = Scoring(rules, self.photos, seatings[0])
        sheet = scoring.sheet(self.names, self.over)
        return replace(sheet, questions=doubts(scoring, seatings, sheet.finished))

    def _game(self) -> Game:
        votes = Counter(photo.game for photo in self.photos.values() for _ in photo.boards)
        return GAMES[self.game or votes.most_common(1)[0][0]]

    # Photos

    def add(self, photo: Photo) -> "Tally":
        """One more photo, of the whole table or of some boards. A board that its round has already is replaced."""
        game = self._game() if self.game or self.photos else GAMES[photo.game]
        if "wall" not in GAMES[photo.game].zones or "wall" not in game.zones:
            raise TallyRefusal("no-rounds", "Sintra scores at each move, so a photo a round cannot score it.")
        if GAMES[photo.game].zones != game.zones:
            raise TallyRefusal("other-game", f"This shows {photo.game}, and the game being scored is {game.name}.")
        if len(self.photos) >= MOST_PHOTOS:
            raise TallyRefusal("too-many-photos", f"One game can have at most {MOST_PHOTOS} photos.")
        if not 0 < len(photo.boards) <= (most := self.players or PLAYERS[-1]):
            raise TallyRefusal("too-many-boards", f"This shows {len(photo.boards)} boards, in a game of {most}.")
        return replace(self, photos={**self.photos, self.taken: photo}, taken=self.taken + 1)

    def without(self, number: int) -> "Tally":
        if number not in self.photos:
            raise TallyRefusal("gone", f"There is no photo {number + 1} to take back.")
        return replace(self, photos={own: photo for own, photo in self.photos.items() if own != number})

    # What people say

    def named(self, names: Sequence[str]) -> "Tally":
        return replace(self, names=tuple(names))

    def ended(self, over: bool = True) -> "Tally":
        """The last round that was photographed is the last of the game, whatever the walls show."""
        return replace(self, over=over)

    def answer(self, key: str, choice: int) -> "Tally":
        """`choice` counts among the question's answers. For a score it is the score."""
        question = next((question for question in self.sheet.questions if question.key == key), None)
        if question is None:
            raise TallyRefusal("gone", "That question has been settled already.")
        if question.kind == "score":
            return self.with_score(question.round, question.player or 0, choice)
        if not 0 <= choice < len(question.answers):
            raise TallyRefusal("no-such", f"That question has answers 1 to {len(question.answers)}.")
        answer, spot, tally = question.answers[choice], question.spots[0], self
        if isinstance(answer, tuple):
            return self._with_row(spot, (question.kind, question.row), answer)
        if question.kind == "owner":
            return self._told(spot, player=answer)
        if question.kind == "column":
            return self._told(spot, columns={**self.photos[spot[0]].boards[spot[1]].columns, question.row: answer})
        for player, spot in enumerate(question.spots):
            said = {"marker": player == answer} if question.kind == "marker" else {"bonuses_counted": answer}
            tally = tally._told(spot, **said)
        return tally

    def correct(self, round: int, player: int, cell: Cell, tile: str) -> "Tally":
        """This cell of the sheet's board holds this tile, or with "" none. The rest of its row stays."""
        board, game, (zone, row, column) = self._board(round, player), self._game(), cell
        shape = game.zones.get(zone)
        if not (shape and 0 <= row < shape.rows and 0 <= column < (row + 1 if shape.triangle else shape.columns)):
            raise TallyRefusal("no-such", f"A {game.name} board has no such cell.")
        return self.with_row(round, player, (zone, row), tiles_in(game, {**board.cells, cell: tile}, (zone, row)))

    def with_row(self, round: int, player: int, place: Row, tiles: Tiles) -> "Tally":
        """A whole line, the floor, or a row of the wall with "" for each empty cell."""
        board, game, (zone, row) = self._board(round, player), self._game(), place
        shape = game.zones.get(zone)
        if not (shape and 0 <= row < shape.rows):
            raise TallyRefusal("no-such", f"A {game.name} board has no such row.")
        room = row + 1 if shape.triangle else shape.columns
        if len(tiles) > room or (shape.ordered and len(tiles) < room):
            raise TallyRefusal("no-such", f"That row has {room} cells, not {len(tiles)}.")
        allowed = (*game.colours, *[MARKER] * (place == FLOOR_ROW), *[""] * shape.ordered)
        if strange := [tile for tile in tiles if tile not in allowed]:
            raise TallyRefusal(
                "no-such", f"{strange[0]!r:.40} cannot lie there. Use {', '.join(filter(None, allowed))}."
            )
        return self._with_row(board.spot, place, tiles)

    def with_score(self, round: int, player: int, score: int) -> "Tally":
        """What the player had before this round."""
        if score not in SCORES:
            raise TallyRefusal("no-such", f"A score is from {SCORES[0]} to {SCORES[-1]}.")
        return self._told(self._board(round, player).spot, before=score)

    def _board(self, round: int, player: int) -> ScoredBoard:
        rounds = self.sheet.rounds
        if not (
            0 <= round < len(rounds) and 0 <= player < self.sheet.players and (board := rounds[round].boards[player])
        ):
            raise TallyRefusal("no-such", f"There is no photo of player {player + 1}'s board in that round.")
        return board

    def _with_row(self, spot: Spot, place: Row, tiles: Tiles) -> "Tally":
        tally = self._told(spot, rows={**self.photos[spot[0]].boards[spot[1]].rows, place: tiles})
        return tally._told(spot, marker=None) if place == FLOOR_ROW else tally

    def _told(self, spot: Spot, **said: Any) -> "Tally":
        number, index = spot
        boards = self.photos[number].boards
        boards = (*boards[:index], replace(boards[index], **said), *boards[index + 1 :])
        return replace(self, photos={**self.photos, number: replace(self.photos[number], boards=boards)})
