"""What to ask. A reading that comes close to the best is asked about only if it changes a score, a wall or a flag."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from companion.history.photos import Spot
from companion.history.questions import Answer, Ask, Claim, Counting, Question
from companion.rules import Tiling, total
from companion.rules.score_track import square_of
from companion.tally import costs
from companion.tally.accounts import Account
from companion.tally.links import offer_costs
from companion.tally.sights import Moment, outline
from companion.tally.stories import Player, Story

MOST_ANSWERS = 8


def about(kind: Ask, player: Player, round_: int) -> Claim:
    """A claim about this round, tied to the player's nearest photo."""
    view = min(player.views[::-1], key=lambda view: abs(view.moment.round - round_))
    return Claim(kind, view.spot, round_ - view.moment.round)


def _question(kind: Ask, answers: Sequence[Answer], player: int | None, round_: int, **more: object) -> Question:
    spot = answers[0].claims[0].spot
    return Question(0.0, kind, tuple(answers[:MOST_ANSWERS]), player, round=round_, spot=spot, **more)  # type: ignore[arg-type]


# Placing


def about_placing(accounts: Sequence[Account]) -> Question | None:
    """All else rests on it."""
    best = accounts[0]
    if len(best.chains) < best.seats:
        return None  # the other boards will tell more
    rivals = list(dropwhile(best.agrees, accounts[1:]))
    first = min(best.places), 0
    seats = [account.seats for account in (best, *rivals[:1])] + [best.seats - 1] * _has_stranger(best)
    if len(counts := dict.fromkeys(seats)) > 1:
        answers = [Answer(number=n, claims=(Claim(Ask.PLAYERS, first, number=n),)) for n in counts]
        return _question(Ask.PLAYERS, answers, None, 0)
    if not rivals:
        return _about_last_round(best)
    if disputed := best.places.keys() ^ rivals[0].places.keys():
        kept = int((photo := max(disputed)) in best.places)
        answers = [Answer(number=n, claims=(Claim(Ask.PHOTO, (photo, 0), number=n),)) for n in (kept, 1 - kept)]
        return _question(Ask.PHOTO, answers, None, 0)
    every = [account for account in (best, *rivals) if account.places.keys() == best.places.keys()]
    for spot in sorted(best.owners):
        owners = dict.fromkeys(account.owners[spot] for account in every if spot in account.owners)
        if len(owners) > 1 and rivals[0].owners.get(spot) != best.owners[spot]:
            others = _firsts(best, spot)
            answers = [Answer(number=n, claims=(Claim(Ask.OWNER, spot, number=n, others=others),)) for n in owners]
            return _question(Ask.OWNER, answers, None, 0)
    for photo in sorted(best.places, key=lambda photo: best.places[photo].moment or (), reverse=True):
        if best.places[photo].moment != rivals[0].places[photo].moment:
            moments = dict.fromkeys(m.number for a in every if (m := a.places[photo].moment))
            answers = [Answer(number=n, claims=(Claim(Ask.MOMENT, (photo, 0), number=n),)) for n in moments]
            return _question(Ask.MOMENT, answers, None, 0)
    return None


def _about_last_round(account: Account) -> Question | None:
    """Whether it was over, where neither the factories, the walls nor the count of tiles can say."""
    last, game = Moment(account.rounds - 1, True), account.rules.game
    numbers = [number for number, place in account.places.items() if place.moment == last]
    photos = [account.given.photos[number] for number in numbers]
    if (
        any(chain[-1].moment != last for chain in account.chains)
        or any(offer_costs(game, photo, account.seats) != costs.NOTHING_IN_VIEW for photo in photos)
        or not any(outline(sight).full for photo in photos for sight in photo.boards)
        or any(claim.about is Ask.MOMENT and claim.spot[0] in numbers for claim in account.given.claims)
        or account.table.all_taken(last.round)
    ):
        return None
    ways = (last._replace(ended=ended).number for ended in (True, False))
    answers = [Answer(number=n, claims=tuple(Claim(Ask.MOMENT, (p, 0), number=n) for p in numbers[::-1])) for n in ways]
    return _question(Ask.MOMENT, answers, None, 0)


def _firsts(account: Account, before: Spot) -> tuple[Spot, ...]:
    firsts = (min(view.spot for view in chain) for chain in account.chains)
    return tuple(spot for spot in firsts if spot < before)


def _has_stranger(account: Account) -> bool:
    """Whether a third or fourth player rests on one round's photos, and neither the first photo nor the factories."""
    game, photos = account.rules.game, [account.given.photos[number] for number in account.places]
    if len(account.chains) <= 2 or any(claim.about is Ask.PLAYERS for claim in account.given.claims):
        return False
    if any(len(photo.factories) >= game.factory_count(account.seats) > game.factory_count(2) for photo in photos):
        return False
    later = account.chains[max(len(photos[0].boards), 2) :]
    return any(len({view.moment.round for view in chain}) == 1 for chain in later)


# Boards


def about_rows(number: int, player: Player, stories: Sequence[Story]) -> Iterator[Question]:
    best, asked = stories[0], set[int]()
    for rival in (story for story in stories if story.run != best.run and story.outcome != best.outcome):
        rows = [row for row, path in enumerate(best.run.paths) if path != rival.run.paths[row]]
        if asked.intersection(rows) or _same_boards(best, rival):
            continue
        row = rows[0]
        asked.add(row)
        every = [[board.rows[row] for board in story.run.boards] for story in stories]
        own, theirs = every[0], [board.rows[row] for board in rival.run.boards]
        places = [(at, part) for at in range(len(own)) for part in (0, 1) if own[at][part] != theirs[at][part]]
        places = [place for place in places if best.run.boards[place[0]].scorable] or places[-1:]
        if not places:
            continue
        # Where a line is full in only one of the readings, that is what players will remember.
        full = (place for place in places if place[1] and max(len(own[place[0]][1]), len(theirs[place[0]][1])) > row)
        round_, part = next(full, places[0])
        ways = list(dict.fromkeys((own[round_][:2][part], *(path[round_][:2][part] for path in every))))
        kind = (Ask.WALL, Ask.LINE)[part]
        columns = (
            range(row + 1) if part else [c for c, tiles in enumerate(zip(*ways, strict=True)) if len(set(tiles)) > 1]
        )
        claim = about(kind, player, round_)._replace(row=row)
        answers = [Answer(tiles=tiles, claims=(claim._replace(tiles=tiles),)) for tiles in ways]
        yield _question(kind, answers, number, round_, number=row, cells=tuple((kind.value, row, c) for c in columns))


def _same_boards(one: Story, other: Story) -> bool:
    """Whether they differ only in unfinished lines, which score nothing."""
    tiles = [[(board.scorable, board.worth.points, board.worth.fallen) for board in s.run.boards] for s in (one, other)]
    return tiles[0] == tiles[1] and one._replace(scores=other.scores).outcome == other.outcome


def about_columns(number: int, player: Player, story: Story) -> Iterator[Question]:
    """No later photo shows where the tiles of the last round went."""
    game, board, round_ = player.rules.game, story.run.boards[-1], player.rounds - 1
    tiling, given = board.worth.tiling, {step.line for step in board.given}

    def worth(way: Sequence[Tiling]) -> tuple[int, int]:
        after = game.end_round(board.state, way)
        return total(game.round_reasons(board.state._replace(scores=(999, 0)), 0, way)), total(game.bonuses(after, 0))

    for at, step in enumerate(tiling if player.views[-1].moment.ended else ()):
        choice = game.next_choice(board.state, 0, tiling[:at])
        if step.line in given or choice is None or choice.line != step.line:
            continue
        others = [column for column in choice.columns if column != step.column]
        told = [each for each in board.given if each.line > step.line]
        ways = ((*tiling[:at], step._replace(column=column), *told) for column in others)
        if others and (at + 1 < len(tiling) or any(worth(way) != worth(tiling) for way in ways)):
            claim = about(Ask.COLUMN, player, round_)._replace(row=step.line)
            answers = [Answer(number=c, claims=(claim._replace(number=c),)) for c in (step.column, *others)]
            cells = tuple(("wall", step.line, column) for column in choice.columns)
            yield _question(Ask.COLUMN, answers, number, round_, number=step.line, colour=choice.colour, cells=cells)


# Floors and scores


def about_floors(account: Account) -> Iterator[Question]:
    """One for each round, since its answer may settle the other floors."""
    table = account.table
    for round_ in range(account.rounds):
        doubted = {}
        for number, (best, *rivals) in enumerate(table.worth_asking):
            alike = [story for story in rivals if round_ < len(story.scores) and _same_boards(best, story)]
            differing = (story for story in alike if story.spaces[round_] != best.spaces[round_])
            if any(s.scores[-1] != best.scores[-1] and s.scores[round_] != best.scores[round_] for s in differing):
                doubted[number] = [best, *alike]
        if not doubted:
            continue
        if round_ == account.rounds - 1 and (question := _about_bonuses(account, list(doubted))):
            yield question
        elif all(len({story.floors[round_].tiles for story in stories}) == 1 for stories in doubted.values()):
            yield _about_marker(account, round_)
        else:
            counts = {p: list(dict.fromkeys(s.spaces[round_] for s in stories)) for p, stories in doubted.items()}
            number = max(counts, key=lambda player: len(counts[player]))  # whose answer tells most
            guess, *others = counts[number][:MOST_ANSWERS]
            claim = about(Ask.FLOOR, table.players[number], round_)
            answers = [Answer(number=n, claims=(claim._replace(number=n),)) for n in (guess, *sorted(others))]
            cells = tuple(("floor", 0, column) for column in range(min(guess, *others), max(guess, *others)))
            yield _question(Ask.FLOOR, answers, number, round_, cells=cells)


def _about_bonuses(account: Account, doubted: Sequence[int]) -> Question | None:
    """A cleared floor and an end bonus can move a cube alike, and players count their bonuses together."""
    round_, players = account.rounds - 1, account.table.players
    moved = [
        p
        for p in range(len(players))
        if any(c.tiled and not c.unmoved for own in players[p].cubes[round_:] for c in own)
    ]
    open_ = [
        p
        for p in doubted
        if p in moved and players[p].last is not None and account.stories[p].run.boards[-1].worth.bonus
    ]
    # Where the score before is known, a cube that has not been moved gives itself away.
    known = all(board.scorable for p in moved for board in account.stories[p].run.boards)
    ways = (Counting.ROUND, Counting.BONUSES) if known else tuple(Counting)
    return _about_cubes(account, moved, ways) if len(open_) > 1 else None


def _about_marker(account: Account, round_: int) -> Question:
    players = [(number, player) for number, player in enumerate(account.table.players) if round_ < player.rounds]
    guess = next((number for number, _ in players if account.stories[number].floors[round_].marker), None)
    answers = []
    for holder in dict.fromkeys((guess, *(number for number, _ in players), None)):
        claims = tuple(about(Ask.MARKER, player, round_)._replace(number=int(n == holder)) for n, player in players)
        answers.append(Answer(number=holder, claims=claims))
    return _question(Ask.MARKER, answers, None, round_)


def about_scores(account: Account) -> Iterator[Question]:
    """Where the photos leave a score to a cube, and the cube can mean more than one thing or is not seen."""
    table, doubted = account.table, {}
    for number, (best, *rivals) in enumerate(table.worth_asking):
        alike = [story for story in rivals if _same_boards(best, story) and story.spaces == best.spaces]
        if (scores := {story.scores[-1] for story in (best, *alike)}) != {best.scores[-1]} or None in scores:
            doubted[number] = scores
    if question := _about_cubes(account, [number for number, scores in doubted.items() if len(scores) > 1]):
        yield question
        doubted = {number: scores for number, scores in doubted.items() if len(scores) == 1}
    for number in doubted:
        story, player = account.stories[number], table.players[number]
        gaps = [at for at, board in enumerate(story.run.boards) if not board.scorable]
        round_ = gaps[-1] if gaps else player.rounds - 1
        guess = guessed_scores(player, story)[round_]
        answer = Answer(number=guess, claims=(about(Ask.SCORE, player, round_ + 1)._replace(number=guess),))
        yield _question(Ask.SCORE, [answer], number, round_)


def _about_cubes(
    account: Account, doubted: Sequence[int], ways: Sequence[Counting] = tuple(Counting)
) -> Question | None:
    """A photo of tiled walls does not say how far the cubes have been moved."""
    round_, players = account.rounds - 1, account.table.players
    untold = [p for p in doubted if players[p].rounds > round_ and not players[p].claims_of(round_, Ask.BONUSES)]
    if not any(cube.tiled is not False for p in untold for cube in players[p].cubes[round_]):
        return None
    spots = [view.spot for p in untold for view in players[p].views_of(round_)[-1:]]
    ways = [way for way in ways if way is not Counting.BONUSES or players[0].last is not None]
    story, cubes = account.stories[untold[0]], players[untold[0]].cubes[round_]
    if cubes and square_of(story.scores[-1] or 0) != cubes[-1].square:
        ways.sort(key=lambda way: way is not (Counting.BONUSES if players[0].last is not None else Counting.NOT_YET))
    answers = [Answer(number=way, claims=tuple(Claim(Ask.BONUSES, s, number=way) for s in spots)) for way in ways]
    return _question(Ask.BONUSES, answers, None, round_)


def guessed_scores(player: Player, story: Story) -> list[int]:
    """After each round. Where nothing is known, it is the next cube's, or else the same as before."""
    scores, score = [], 0
    for round_, (board, floor) in enumerate(zip(story.run.boards, story.floors, strict=True)):
        points = player.points(round_, board, floor.spaces(player.rules.game))
        guess = score + player.adjustment(round_) + (0 if points.wall is None else points.wall - points.floor)
        cubes = (cube.square for cubes in player.cubes[round_:] for cube in cubes if not board.scorable)
        known = next(cubes, None) if story.scores[round_] is None else story.scores[round_]
        scores.append(
            score := known if known is not None else max(guess, 0) if player.rules.game.floor_costs else guess
        )
    return scores
