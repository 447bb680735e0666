"""What the photos come to, as a proposal to the match."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from companion.history import Counted, Placed, Recounted
from companion.history.doubts import Because, Doubt
from companion.history.flags import Flag
from companion.history.photos import Note, Shows, Verdict
from companion.history.questions import Ask, Question
from companion.rules import Code, Violation
from companion.tally import costs, questions
from companion.tally.accounts import PLACING_CLAIMS, Account, Given, accounts
from companion.tally.floors import floor_tiles
from companion.tally.links import offer_costs
from companion.tally.rows import laid
from companion.tally.sights import outline, surely
from companion.tally.stories import Player

MOST_ABOUT_A_BOARD = 3  # questions about its rows. Beyond that, another photo is less trouble


class Proposal(NamedTuple):
    recount: Recounted | None  # None: no photo shows a game under way
    verdicts: tuple[Verdict, ...]
    flags: tuple[Flag, ...] = ()
    questions: tuple[Question, ...] = ()


def propose(given: Given) -> Proposal:
    """Its times are all 0."""
    if not (found := accounts(given)):
        return Proposal(None, _verdicts(given, None))
    best, game = found[0], found[0].rules.game
    asked = _questions(found)
    if asked and asked[0].kind in (*PLACING_CLAIMS, Ask.PLAYERS):
        found = []  # the scores are provisional anyway, and nobody is accused until that is answered
    rows = Counter((q.round, q.player) for q in asked if q.kind in (Ask.LINE, Ask.WALL))
    unclear = [board for board, count in rows.items() if count > MOST_ABOUT_A_BOARD]
    asked = [question for question in asked if question.player not in (player for _, player in unclear)]
    doubts = (*_doubts(best, bool(asked)), *(Doubt(Because.UNCLEAR, *board) for board in unclear))
    scores = tuple(zip(*(_sure_scores(found or [best], player) for player in range(best.seats)), strict=True))
    setup, verdicts = game.setup(best.seats, 0, best.rules.options), _verdicts(given, best)
    recount = Recounted(0.0, game.name, setup, tuple(_boards(best)), scores, verdicts, _notes(best), doubts)
    return Proposal(recount, verdicts, tuple(_flags(found) if found else ()), tuple(asked))


def _sure_scores(found: Sequence[Account], player: int) -> list[int | None]:
    """After each round. One on which the result does not depend is not asked about, and not guessed either."""
    if player >= len(found[0].chains):
        return [None] * found[0].rounds
    best, *rivals = found[0].table.stories[player]
    others = [other.stories[player].walls for other in found[1:] if player < len(other.chains)]
    scores = list(best.scores)
    for round_, board in enumerate(best.run.boards[:-1]):
        theirs = [rival.scores[round_] for rival in rivals] + [walls.get(board.wall_after) for walls in others]
        scores[round_] = scores[round_] if set(theirs) <= {scores[round_]} else None
    return scores + [None] * (found[0].rounds - len(scores))


def _questions(found: Sequence[Account]) -> list[Question]:
    if placing := questions.about_placing(found):
        return [placing]
    table, asked = found[0].table, list[Question]()
    for number, (player, stories) in enumerate(zip(table.players, table.worth_asking, strict=True)):
        asked += questions.about_rows(number, player, stories)
        asked += questions.about_columns(number, player, stories[0])
    asked += [*questions.about_floors(found[0]), *questions.about_scores(found[0])]
    return sorted(asked, key=lambda question: question.round)


def _doubts(account: Account, asking: bool) -> Iterator[Doubt]:
    table, last = account.table, account.rounds - 1
    if len(account.chains) < account.seats:
        yield Doubt(Because.NO_PHOTO)
    for number, (player, stories) in enumerate(zip(table.players, table.worth_asking, strict=True)):
        moment = player.views[-1].moment
        if player.resigned is not None and moment.round >= player.resigned - 2:  # they may have left as a round began
            continue
        if moment.round < last:
            yield Doubt(Because.NO_PHOTO, last, number)
        elif not moment.ended:
            yield Doubt(Because.UNFINISHED, last)
        elif not asking and any(story.scores[-1] != stories[0].scores[-1] for story in stories):
            yield Doubt(Because.UNCLEAR, last, number)  # no one question would settle it
        guessed = _after_a_guess(account, player)
        yield from (Doubt(Because.UNCLEAR, at, number) for at, _ in stories[0].run.violations if at in guessed)
        seen = [-1, *(view.moment.round for view in player.views if view.moment.ended), last]
        unseen = [before + 1 for before, after in pairwise(seen) if after > before + 1 and table.runs_short(after)]
        if not player.confirms(stories[0], last):
            yield from (Doubt(Because.NO_PHOTO, round_, number) for round_ in unseen[:1])
            hasty = (round_ for round_ in range(last) if _may_be_early(account, player, round_))
            yield from (Doubt(Because.UNCLEAR, round_, number) for round_ in islice(hasty, 1))
            # The photos overrule a cube only where the count of tiles bears them out.
            miscounts = (round_ for round_, *_ in player.miscounts(stories[0]) if not table.adds_up(round_))
            yield from (Doubt(Because.CUBE, round_, number) for round_ in islice(miscounts, 1))
    yield from (Doubt(Because.TILE_COUNT, tie.last) for tie in table.miscounted)


def _after_a_guess(account: Account, player: Player) -> set[int]:
    """The rounds in which a fault may be only that of a photo which was taken for too early, with no offer in view."""
    game, photos = account.rules.game, account.given.photos
    early = (view for view in player.views if not view.moment.ended)
    unproven = (v for v in early if offer_costs(game, photos[v.spot[0]], account.seats) == costs.NOTHING_IN_VIEW)
    return {view.moment.round + later for view in unproven for later in (0, 1)}


def _may_be_early(account: Account, player: Player, round_: int) -> bool:
    """Whether nothing shows that the round was over for this board, and another was photographed before it was."""
    game, ends = account.rules.game, [view for view in player.views_of(round_) if view.moment.ended]
    offers = {offer_costs(game, account.given.photos[view.spot[0]], account.seats) for view in ends}
    others = ({view.moment.ended for view in other.views_of(round_)} for other in account.table.players)
    told = player.claims_of(round_, Ask.FLOOR) or any(map(player.said_score, range(round_ + 1, player.rounds + 1)))
    untiled = all(outline(view.sight).full for view in ends)
    return offers == {costs.NOTHING_IN_VIEW} and untiled and {False} in others and not told


def _boards(account: Account) -> Iterator[Counted]:
    """Rounds of which nothing is known are left out, and the next board says what the score had come to."""
    table, last, game = account.table, account.rounds - 1, account.rules.game
    guesses = [questions.guessed_scores(*each) for each in zip(table.players, account.stories, strict=True)]
    running, follows = [0] * account.seats, True
    for round_ in range(account.rounds):
        running[: len(guesses)] = (
            score + p.adjustment(round_) for score, p in zip(running, table.players, strict=False)
        )
        known = (story.run.boards[round_].scorable for story in account.stories if round_ < len(story.scores))
        if round_ < last and not any(known):
            follows = False
            continue
        for number in range(account.seats):
            step = Counted(0.0, number, (), round=None if follows else round_)
            if number >= len(guesses) or round_ >= len(guesses[number]):
                if round_ < last or number in account.given.resigned:
                    yield step
                continue
            player, story = table.players[number], account.stories[number]
            board, before = story.run.boards[round_], story.given[round_]
            cells = dict(board.cells)
            if board.scorable:
                said = player.claims_of(round_, Ask.FLOOR)
                cells |= laid("floor", 0, floor_tiles(game, story.floors[round_], player.views_of(round_), said))
                before = running[number] if before is None else before
            else:
                cells, before = dict(board.worth.after), guesses[number][round_]
            yield replace(
                step,
                cells=tuple(Placed(number, cell, tile) for cell, tile in sorted(cells.items())),
                tiling=tuple(each._replace(player=number) for each in board.worth.tiling if board.scorable),
                whole=True,
                before=None if before == running[number] else before,
            )
            running[number] = guesses[number][round_]
        follows = True


def _verdicts(given: Given, account: Account | None) -> tuple[Verdict, ...]:
    verdicts, seen = list[Verdict](), set[object]()
    for number, (photo, original) in enumerate(zip(given.photos, given.originals, strict=True)):
        if original < number and verdicts[original].players:
            verdicts.append(Verdict(Shows.REPEAT, verdicts[original].round))
            continue
        if account is None or (place := account.places.get(number)) is None or place.moment is None:
            bare = all(outline(sight).bare for sight in photo.boards)
            verdicts.append(Verdict(Shows.TOO_EARLY if bare else Shows.OTHER_GAME))
            continue
        looks = {(place.moment, o, outline(s)[:5], s.cube) for o, s in zip(place.owners, photo.boards, strict=True)}
        shows = Shows.REPEAT if looks <= seen else Shows.END if place.moment.ended else Shows.TOO_EARLY
        verdicts.append(Verdict(shows, place.moment.round, place.owners))
        seen |= looks
    return tuple(verdicts)


def _notes(account: Account) -> tuple[Note, ...]:
    notes = []
    for number, (player, story) in enumerate(zip(account.table.players, account.stories, strict=True)):
        notes += [Note("cube", round_, number, *squares) for round_, *squares in player.miscounts(story)]
        for round_, board in enumerate(story.run.boards):
            score, said = story.scores[round_], player.said_score(round_ + 1) is not None
            if not board.scorable and score is not None and not said:
                notes.append(Note("from-cube", round_, number, score))
            elif board.scorable and not any(view.moment.ended for view in player.views_of(round_)):
                notes += [Note("missed", round_, number)] * (round_ < account.rounds - 1)
            if board.worth.finished and round_ < account.rounds - 1 and board.scorable:
                notes.append(Note("over", round_))
    return tuple(sorted(dict.fromkeys(notes), key=lambda note: note.round))


def _flags(found: Sequence[Account]) -> Iterator[Flag]:
    """Only what every close reading finds fault with."""
    best = found[0]
    for number, (player, (story, *rivals)) in enumerate(zip(best.table.players, best.table.stories, strict=True)):
        rivals += [other.stories[number] for other in found[1:] if number < len(other.chains)]
        faults = [
            (round_, fault)
            for round_, fault in story.run.violations
            if round_ not in _after_a_guess(best, player)
            if all(any(other.line == fault.line for _, other in rival.run.violations) for rival in rivals)
        ]
        for round_ in range(player.rounds):
            for view in player.views_of(round_)[-1:]:
                beyond = ((row, cells[row + 1 :]) for row, cells in enumerate(view.sight.lines))
                extra = (row for row, cells in beyond if any(map(surely, cells)) and row in outline(view.sight).full)
                faults += [(round_, Violation(Code.LINE_FULL, line=r, cells=(("lines", r, r + 1),))) for r in extra]
        for round_, fault in faults:
            seen = tuple(sorted(story.run.boards[round_].cells.items()))
            yield Flag(0.0, fault._replace(player=number), fault.cells, seen=seen, round=round_)
