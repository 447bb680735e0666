"""A record's parts as the events of a history. Here numbers begin to count from 0."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from companion.errors import InputError
from companion.history import (
    Adjusted,
    Aided,
    Aids,
    Counted,
    Joined,
    Jotted,
    Keeping,
    Moved,
    Placed,
    Resigned,
    Ruling,
    Started,
    Stood,
    Totalled,
)
from companion.records.shape import (
    CellPart,
    ChangePart,
    CountedPart,
    JoinedPart,
    MovePart,
    Record,
    RulingPart,
    StoodPart,
    TilingPart,
    TotalsPart,
)
from companion.records.spelling import squashed, word
from companion.rules import (
    CENTRE,
    FLOOR,
    GAMES,
    MARKER,
    PAWN,
    UNSAID,
    Code,
    Move,
    Setup,
    SetupError,
    Tiles,
    Tiling,
)

MOST_TILES = 100  # in one heap: the whole box


def one_of(what: str, given: str | None, allowed: Collection[str]) -> str:
    if given is None:
        raise InputError(f'"{what}" is missing')
    if given not in allowed:
        raise InputError(f'there is no {what} "{given[:40]}". Choose from {", ".join(allowed)}')
    return given


def index(what: str, number: int, count: int) -> int:
    if not 1 <= number <= count:
        raise InputError(f"there is no {what} {str(number)[:12]}. They are numbered from 1 to {count}")
    return number - 1


class Translator:
    """Raises InputError for what does not exist in this game. Whether a step is legal is not its concern."""

    def __init__(self, record: Record) -> None:
        self.game = game = GAMES[one_of("game", record.game, GAMES)]
        self.players = len(record.players)
        opener = next((move.player for round_ in record.rounds[:1] for move in round_.moves), 1)
        keys = {squashed(option.key): option.key for option in game.options}
        given = {keys.get(squashed(k), k[:40]): word(v) if isinstance(v, str) else v for k, v in record.options.items()}
        try:
            setup = self.setup(record, (opener if record.first_player is None else record.first_player) - 1, given)
        except SetupError as error:
            raise InputError(str(error)) from error
        keeping = Keeping(one_of("way of keeping score", record.kept, [way.value for way in Keeping]))
        self.started = Started(
            0.0, game.name, setup, tuple(record.players), keeping=keeping, bag=0 if record.no_box else None
        )
        needed = game.setup_fields(setup).keys() - {"options"} - record.model_fields_set - record.options.keys()
        for key in sorted(needed):
            raise InputError(f'"{key}" is missing')

    def setup(self, record: Any, first_player: int, options: dict[str, object]) -> Setup:
        return self.game.setup(self.players, first_player, options)

    def aided(self, record: Record) -> Aided:
        levels = {self.player(part.player): part.level for part in record.computers}
        by_player = tuple(levels.get(player, 0) for player in range(self.players)) if levels else ()
        return Aided(0.0, Aids(by_player, record.hints, record.live_chances))

    def player(self, number: int) -> int:
        return index("player", number, self.players)

    def heap(self, tiles: Sequence[str], *others: str) -> Tiles:
        if len(tiles) > MOST_TILES:
            raise InputError(f"a heap has more than {MOST_TILES} tiles")
        return tuple(sorted(one_of("colour", tile, (*self.game.colours, *others)) for tile in tiles))

    def deal(self, factories: Sequence[Sequence[str]]) -> tuple[Tiles, ...]:
        return tuple(self.heap(tiles) for tiles in factories)

    def factories(self, factories: Sequence[Sequence[str]]) -> tuple[Tiles, ...]:
        if len(factories) != (count := self.game.factory_count(self.players)):
            raise InputError(f"the table has {count} factories, not {len(factories)}")
        return tuple(self.heap(tiles, MARKER) for tiles in factories)

    def move(self, part: MovePart) -> Move:
        game, player = self.game, self.player(part.player)
        if part.source is None or part.to is None:
            raise InputError(f'"{"from" if part.source is None else "to"}" is missing')
        factories, lines = game.factory_count(self.players), game.zones[game.target_zone].rows
        return Move(
            player,
            CENTRE if isinstance(part.source, str) else index("factory", part.source, factories),
            one_of("colour", part.colour, game.colours),
            FLOOR if isinstance(part.to, str) else index(game.target_zone.removesuffix("s"), part.to, lines),
        )

    def stood(self, part: StoodPart | ChangePart, move: Move | None = None) -> Moved | Stood:
        code = Code(one_of("code", part.code, [*Code, *(self.game.codes - set(Code))]))
        if (table := part.table) is None:
            assert move is not None  # a change always has a table
            return Moved(0.0, move)
        player, cells = None if part.player is None else self.player(part.player), tuple(map(self.cell, table.cells))
        heaps = self.factories(table.factories), self.heap(table.centre, MARKER)
        if len(table.scores) not in (0, self.players):
            raise InputError(f'"scores" needs one number for each of the {self.players} players')
        return Stood(0.0, code, player, move, cells, *heaps, self.player(table.turn), tuple(table.scores))

    def cell(self, part: CellPart) -> Placed:
        if not (named := re.fullmatch(r"([a-z]+)-(\d{1,3})-(\d{1,3})", part.cell)):
            raise InputError(f'"{part.cell[:40]}" is no cell. Give the zone, row and column, as in "wall 2 3"')
        shape = self.game.zones[one_of("zone", named[1], self.game.zones)]
        row = index("row", int(named[2]), shape.rows)
        column = index("column", int(named[3]), shape.columns if shape.rows > 1 else MOST_TILES)
        tile = part.tile and one_of("tile", part.tile, (*self.game.colours, MARKER, *self.game.prints, PAWN, UNSAID))
        part.cell = part.cell.replace("-", " ")
        return Placed(self.player(part.player), (named[1], row, column), tile or "")

    def tiling(self, part: TilingPart) -> Tiling:
        wall = self.game.zones[self.game.wall_zone]
        line, column = index("line", part.line, wall.rows), index("column", part.column, wall.columns)
        return Tiling(self.player(part.player), line, column)

    def counted(self, part: CountedPart, tiling: Sequence[Tiling]) -> Counted:
        player, cells = self.player(part.player), tuple(map(self.cell, part.cells))
        if self.game.scores_in_turns:
            raise InputError(f'{self.game.name} scores nothing at the end of a round. Give "entries"')
        if any(placed.player != player for placed in cells):
            raise InputError(f"the board of player {part.player} has another player's cell")
        if any(placed.tile not in self.game.colours and placed.cell[0] != "floor" for placed in cells):
            raise InputError("a tile on a line or a wall needs its colour")
        round_ = None if part.round is None else index("round", part.round, self.game.rounds or part.round)
        columns = tuple(step for step in tiling if step.player == player)
        return Counted(0.0, player, cells, columns, part.whole, part.score_before, round_)

    def jotted(self, part: Any) -> Jotted:
        raise InputError(f'{self.game.name} scores at the end of a round. Give "boards"')

    def ruling(self, part: RulingPart) -> Ruling:
        if part.resigns == (part.points is not None):
            raise InputError('give one of "points" and "resigns"')
        player = self.player(part.player)
        return Resigned(0.0, player) if part.points is None else Adjusted(0.0, player, part.points)

    def totalled(self, part: TotalsPart, resigned: Collection[int] = ()) -> Totalled:
        if len(part.scores) != self.players:
            raise InputError(f'"scores" needs one number for each of the {self.players} players')
        in_play = {player: score for player, score in enumerate(part.scores) if player not in resigned}
        best = (player for player, score in in_play.items() if score == max(in_play.values()))
        return Totalled(0.0, tuple(part.scores), tuple(sorted(set(map(self.player, part.winners)) or best)))

    def joined(self, part: JoinedPart) -> Joined:
        if len(part.scores) != self.players or len(part.steps) not in (0, self.players):
            raise InputError(f'"scores" and "steps" need one number for each of the {self.players} players')
        return Joined(
            0.0,
            tuple(map(self.cell, part.table.cells)),
            self.factories(part.table.factories),
            self.heap(part.table.centre, MARKER),
            index("round", part.round, self.game.rounds or part.round),
            self.player(part.table.turn),
            tuple(part.scores),
            part.scores_known,
            None if part.marker is None else self.player(part.marker),
            tuple(part.steps),
        )
