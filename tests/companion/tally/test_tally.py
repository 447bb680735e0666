import re
from itertools import chain

import pytest

from companion.history import Keeping
from companion.history.doubts import Because
from companion.history.photos import Photo
from companion.history.questions import Ask, Claim, Counting
from companion.history.sheet import sheet_of
from companion.history.stored import from_json, to_json
from companion.match import Match, Refused
from companion.match.claims import cell_claim, row_claim, score_claims
from companion.presenter.doubts import doubt_sentence
from companion.presenter.flags import flag_sentence
from companion.presenter.photos import answer_words, note_words, photo_sentence, question_words
from companion.presenter.words import Words
from tests.companion.tally.games import (
    ANN_1,
    ANN_2,
    ANN_TILED,
    ANN_WALL,
    BO_1,
    BO_2,
    BO_TILED,
    BO_WALL,
    GAME,
    alone,
    board,
    evening,
    photos_of,
    scored,
    seen,
    table,
)

ROUND_1, ROUND_2 = table(ANN_1, BO_1), table(ANN_2, BO_2)


def said(match, language="en"):
    w = Words(language, match.history.game.name)
    lines = [flag_sentence(w, flag) for flag in match.flags] + [note_words(w, n) for n in match.history.recount.notes]
    for question in match.ledger.open_questions().values():
        lines.append(
            " | ".join([question_words(w, question), *(answer_words(w, question, a) for a in question.answers)])
        )
    return lines + [doubt_sentence(w, doubt) for doubt in match.ledger.doubts if doubt.because is not Because.QUESTION]


def scores(match):
    """And on the way, every sentence is whole in both languages, and the game holds the same scores."""
    recount = match.history.recount
    for language, wrong in (("en", r"None|[{}]"), ("fa", "[A-Za-z0-9{}]")):
        verdicts = [photo_sentence(Words(language), *each) for each in enumerate(recount.verdicts)]
        assert not re.search(wrong, " ".join(said(match, language) + verdicts))
    for round_ in (round_ for round_ in match.history.rounds if round_.scores and not match.history.ended_by_hand):
        assert all(sure in (None, own) for sure, own in zip(recount.scores[round_.number], round_.scores, strict=True))
    return list(recount.scores)


def verdicts(match):
    return [(verdict.shows, verdict.round) for verdict in match.history.recount.verdicts]


def answered(match, answer):
    answers = [each.tiles if isinstance(answer, tuple) else each.number for each in match.question.answers]
    match.answer(answer if match.question.kind is Ask.SCORE else answers.index(answer))
    return match


def is_exact(match, game):
    return sorted(match.history.result.scores) == sorted(game.final) and not match.provisional and not match.flag_log


# Moments and order


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "players", "singly"),
    [("classic", 2, True), ("classic", 4, False), ("classic-grey", 3, True), ("nine-row", 2, True)],
)
def test_a_whole_game_is_scored_from_photos_that_come_newest_first(name, players, singly):
    game = evening(name, players)
    tiled = photos_of(game, "tiled", singly)[-1:] if name == "classic-grey" else []
    match = scored(*reversed(list(chain(*photos_of(game, singly=singly), *tiled))))
    assert is_exact(match, game) and said(match) == []
    assert sorted(zip(*scores(match), strict=True)) == sorted(zip(*(r.after.scores for r in game.rounds), strict=True))


@pytest.mark.parametrize(
    "first",
    [
        table(ANN_1, BO_TILED),
        table(board({(1, 1): "blue"}) | {c: t for c, t in ANN_1.items() if c != ("lines", 0, 0)}, BO_1),
        table(ANN_TILED | board(floor="marker"), BO_TILED),
        table(ANN_TILED | board(line2="red", floor="marker"), BO_TILED | board(line3="yellow yellow")),
        table(seen(ANN_TILED, cube=1), seen(BO_TILED, cube=2), factories=(("red",) * 4,) * 5, centre=("marker",)),
    ],
    ids=["one has tiled", "one is tiling", "marker still down", "spare tiles lying", "next round dealt"],
)
def test_any_moment_between_the_last_take_and_the_next_deal_scores_the_same(first):
    assert (scores(match := scored(first)), said(match), verdicts(match)) == (GAME[:1], [], [("round", 0)])
    assert (scores(match := scored(ROUND_2, first)), said(match)) == (GAME, [])


def test_a_photo_in_mid_round_is_provisional_until_a_later_one_settles_it():
    unfinished = {cell: tile for cell, tile in BO_1.items() if cell[:2] != ("lines", 3)}
    match = scored(table(seen(ANN_1, cube=0), seen(unfinished, cube=0), centre=("red",) * 4))
    assert (verdicts(match), said(match)) == ([("too-early", 0)], ["Round 1 was photographed before it ended."])
    match.add_photos(table(seen(ANN_2, cube=1), seen(BO_2, cube=2)))
    assert (scores(match), match.provisional) == (GAME, False)


def test_single_boards_from_the_middle_of_a_round_do_not_pass_for_its_end():
    unfinished = {cell: tile for cell, tile in BO_1.items() if cell[:2] != ("lines", 3)}
    assert scored(alone(ANN_1), alone(unfinished)).provisional
    assert not scored(alone(ANN_1), alone(BO_1)).provisional


def test_each_photo_is_accounted_for():
    other = photos_of(evening(seed=5))
    match = scored(table({}, {}), ROUND_2, ROUND_1, table(BO_1, ANN_1), other[2][0], ROUND_2)
    expected = [("too-early", None), ("round", 1), ("round", 0), ("repeat", 0), ("other-game", None), ("repeat", 1)]
    assert (verdicts(match), scores(match), said(match)) == (expected, GAME, [])


@pytest.mark.parametrize("singly", [False, True])
@pytest.mark.parametrize(("name", "players"), [("classic", 2), ("classic", 3), ("nine-row", 2)])
def test_photos_of_the_next_game_never_alter_a_finished_one(name, players, singly):
    game = evening()
    match = scored(*chain(*photos_of(game)))
    steps, count = match.history.steps, len(match.history.photos)
    for photos in photos_of(evening(name, players, seed=2), singly=singly)[:6]:
        match.add_photos(*photos)
        assert match.history.steps == steps and is_exact(match, game)
    assert set(verdicts(match)[count:]) == {("other-game", None)}


def test_a_photo_can_be_left_out_and_taken_in_again():
    match = scored(ROUND_1, ROUND_2)
    match.state(Claim(Ask.PHOTO, (1, 0), number=0))
    assert scores(match) == GAME[:1]
    match.state(Claim(Ask.PHOTO, (1, 0), number=1))
    assert scores(match) == GAME


def test_a_round_waits_for_its_boards_and_the_game_for_a_full_row():
    match = scored(alone(ANN_1), alone(BO_1), alone(BO_2))
    assert (scores(match), said(match)) == ([(1, 2), (None, 4)], ["Round 2 has no photo of Player 1's board."])
    match.add_photos(alone(ANN_2))
    assert (scores(match), match.history.over, match.provisional) == (GAME, False, False)
    match.end_game()
    assert match.history.result[1:] == ((3, 4), (1,))


@pytest.mark.parametrize("cubes", [True, False])
def test_one_board_missing_in_the_middle_keeps_the_rounds_in_step(cubes):
    game = evening(players=3, cubes=cubes)
    rounds = photos_of(game, singly=True)
    del rounds[2][0]
    match = scored(*chain(*rounds))
    assert [round_ for _, round_ in verdicts(match)] == [n for n, photos in enumerate(rounds) for _ in photos]
    assert is_exact(match, game) and [note.kind for note in match.history.recount.notes] == ["missed"]


@pytest.mark.parametrize("singly", [False, True])
def test_a_round_with_no_photo_is_worked_out_from_the_cubes_or_asked_about(singly):
    for cubes in (True, False):
        rounds = photos_of(game := evening(cubes=cubes), singly=singly)
        match = scored(*chain(*rounds[:2], *rounds[3:]))
        assert len(scores(match)) == len(rounds) and not match.flags
        assert is_exact(match, game) if cubes else match.question.kind in (Ask.FLOOR, Ask.MARKER)


# Players


def test_a_third_player_is_not_added_without_asking():
    first = photos_of(evening(players=3), singly=True)
    match = scored(*first[0])
    assert said(match) == ["How many are playing? | 3 | 2"] and match.provisional
    assert answered(match, 2).history.players == 2 and ("other-game", None) in verdicts(match)
    match.undo()
    match.add_photos(*first[1])
    assert (match.history.players, said(match)) == (3, [])


def test_factories_for_more_players_than_are_seen_leave_the_result_provisional():
    match = scored(table(ANN_1, BO_1, factories=((),) * 7))
    assert said(match) == ["Not every player's board has been photographed."]


def test_a_neighbours_half_board_adds_no_player():
    hidden = {(zone, row, column): None for zone in ("wall", "lines") for row in range(3) for column in range(5)}
    neighbour = seen(board({(5, 1): "yellow", (4, 2): "black"}, line5="red"), doubts=hidden)
    match = scored(table(ANN_1, BO_1, neighbour), ROUND_2)
    assert (scores(match), said(match), match.history.recount.verdicts[0].players) == (GAME, [], (0, 1, None))


def test_boards_that_were_alike_are_asked_about():
    lines = board(line1="blue", line2="red red", line4="black " * 3, line5="white " * 4)
    later = ANN_TILED | board(line1="red", line3="yellow " * 3, line2="white white", floor="black " * 4 + "marker")
    match = scored(table(lines | board(floor="marker"), lines), table(ANN_2, later))
    assert match.question.kind is Ask.OWNER
    last = []
    for player in (0, 1):
        last.append(scores(answered(match, player))[1])
        match.undo()
    assert last == [(3, 0), (0, 4)]


# Doubtful cells


def test_an_earlier_round_settles_a_wall_cell():
    doubts = {("wall", 0, 0): {"": 0.8, "blue": 0.2}, ("wall", 2, 2): {"blue": 0.8, "": 0.2}}
    match = scored(ROUND_1, table(BO_2, seen(ANN_2, doubts=doubts)))
    assert (scores(match), said(match)) == (GAME, [])


def test_the_count_of_tiles_settles_one_doubtful_cell():
    match = scored(table(seen(ANN_1, doubts={("lines", 1, 0): {"": 0.6, "red": 0.4}}), BO_1))
    assert (scores(match), said(match)) == (GAME[:1], [])


def test_a_doubtful_line_is_asked_about_until_the_next_round_settles_it():
    first = table(
        seen(ANN_1, doubts={("lines", 1, 0): {"": 0.6, "red": 0.4}}), seen(BO_1, doubts={("lines", 4, 2): None})
    )
    match = scored(first)
    assert (said(match), scores(match)) == (["Round 1. Player 1: what did line 2 hold? | 1 red | 2 red"], [(0, 2)])
    assert scores(answered(scored(first), ("red", "red"))) == GAME[:1]
    match.add_photos(ROUND_2)
    assert (scores(match), said(match), match.provisional) == (GAME, [], False)
    with pytest.raises(Refused, match="no longer open"):
        match.answer(0)


def test_a_doubt_that_changes_no_score_is_not_asked_about():
    doubts = {("lines", 4, 1): {"": 0.5, "white": 0.5}, ("lines", 2, 2): {"yellow": 0.999}, ("lines", 4, 2): None}
    assert said(scored(table(ANN_1, seen(BO_1, doubts=doubts)))) == []


def test_cleared_floors_are_asked_about_unless_the_cubes_settle_them():
    ann = board(ANN_WALL | {(1, 2): "yellow", (2, 2): "blue", (3, 5): "red", (4, 2): "black"}, line5="white " * 4)
    bo = board(BO_WALL | {(1, 3): "red", (2, 5): "black", (5, 4): "white"}, line3="blue blue", line4="yellow " * 3)
    match = scored(ROUND_1, table(ann, bo))
    assert match.question.kind is Ask.FLOOR and match.provisional
    assert (scores(answered(match, (3, 1)[match.question.player])), said(match)) == (GAME, [])
    match = scored(ROUND_1, table(seen(ann, cube=3), seen(bo, cube=4)))
    assert (scores(match), said(match)) == (GAME, [])


def test_a_marker_that_is_on_no_board_is_asked_for():
    first = table({cell: tile for cell, tile in ANN_1.items() if tile != "marker"}, BO_1)
    assert (scores(match := scored(first)), match.question.kind) == ([(2, 2)], Ask.MARKER)
    assert (scores(answered(match, 0)), said(match), said(answered(scored(first), None))) == (GAME[:1], [], [])


def test_boards_that_do_not_add_up_to_the_deal_are_provisional_until_the_cubes_bear_them_out():
    short = {cell: tile for cell, tile in BO_1.items() if cell != ("lines", 1, 0)}
    match = scored(table(ANN_1, short))
    assert said(match) == ["By round 1, the boards do not hold as many tiles as were dealt."]
    match.add_photos(table(seen(ANN_TILED, cube=1), seen({c: t for c, t in BO_TILED.items() if t != "black"}, cube=2)))
    assert (scores(match), said(match)) == (GAME[:1], [])


def test_the_grey_wall_asks_for_columns_until_a_photo_shows_them():
    first = table(ANN_1, BO_1, name="classic-grey")
    match = scored(first)
    assert scores(match) == [(2, 3)] and {q.kind for q in match.ledger.open_questions().values()} == {Ask.COLUMN}
    for column in (0, 3, 3, 0):
        answered(match, column)
    assert (scores(match), said(match)) == (GAME[:1], [])
    match = scored(first, table(ANN_TILED, BO_TILED, name="classic-grey"))
    assert (scores(match), said(match)) == (GAME[:1], [])


# Mistakes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({("lines", 2, 2): "blue"}, "line 3 holds red, so blue cannot go there."),
        (board(line2="red red"), "your wall already has red in row 2."),
        (board({(2, 4): "", (2, 5): "red"}), "the red tile of line 2 does not belong in column 5. Use column 4."),
        (board(line1="yellow yellow"), "line 1 is full already."),
    ],
)
def test_what_the_rules_forbid_is_flagged_or_asked_about_and_never_passed_over(changes, message):
    match = scored(ROUND_1, table({cell: tile for cell, tile in (ANN_2 | changes).items() if tile}, BO_2))
    scores(match)
    while match.question and not match.flags:
        match.answer(1)
    assert said(match)[0].startswith(f"Round 2. Player 1: {message}") and len(match.flags) == 1


def test_a_tile_from_a_line_that_was_not_full_is_not_passed_over():
    early = {cell: tile for cell, tile in ANN_2.items() if cell[:2] != ("lines", 4)} | board({(5, 4): "white"})
    match = scored(ROUND_1, table(early, BO_2))
    assert said(match) == ["By round 2, the boards do not hold as many tiles as were dealt."]


def test_one_misread_cell_accuses_nobody():
    match = scored(ROUND_1, table(ANN_2 | board({(1, 3): "red"}), BO_2))
    assert (scores(match), match.flag_log) == (GAME, ())


def test_a_retake_clears_a_flag_and_undo_brings_it_back():
    match = scored(alone(ANN_1), alone(BO_1 | {("lines", 4, 1): "red"}))
    assert [flag.code for flag in match.flags] == ["mixed-colours"]
    match.add_photos(alone(BO_1))
    assert (scores(match), said(match)) == (GAME[:1], [])
    match.undo()
    assert match.flags


def test_a_flag_that_is_left_standing_is_not_raised_again():
    match = scored(table(ANN_1, BO_1 | {("lines", 4, 1): "red"}))
    match.let_stand()
    match.rename(["Ann", "Bo"])
    match.adjust((1, 0))
    assert not match.flags and [flag.stood for flag in match.flag_log] == [True]


# Cubes


def test_a_miscounted_cube_gets_one_note_and_cubes_left_alone_get_none():
    game = evening()

    def notes(cube):
        ends = (round_.turns[-1] for round_ in game.rounds)
        match = scored(*(table(*(seen(game.game.cells(s, p), cube=cube(s, p)) for p in (0, 1))) for s in ends))
        assert is_exact(match, game)
        return [note[:3] for note in match.history.recount.notes]

    assert notes(lambda state, player: 0) == []
    assert notes(lambda state, player: state.scores[player] + 3 * (player == 1 and state.round >= 2)) == [
        ("cube", 2, 1)
    ]


def test_one_photo_of_the_final_table_gives_the_totals():
    game = evening()
    before, after = game.rounds[-1].turns[-1], game.rounds[-1].after

    def photo(state, cubes):
        return scored(table(*(seen(game.game.cells(state, player), cube=cubes[player]) for player in (0, 1))))

    assert is_exact(photo(before, before.scores), game)
    assert is_exact(answered(photo(after, after.scores), Counting.ROUND), game)
    assert is_exact(answered(photo(after, game.final), Counting.BONUSES), game)
    unseen = photo(before, (before.scores[0], None))
    assert scores(unseen) and unseen.question.kind is Ask.SCORE and unseen.provisional
    assert is_exact(answered(unseen, before.scores[1]), game)
    unseen.state(*score_claims(unseen.history, len(game.rounds) - 1, 1, before.scores[1] + 5))
    assert unseen.history.result.scores == (game.final[0], game.final[1] + 5)


# People have the last word


def test_a_correction_stands_against_any_photo():
    match = scored(ROUND_1)
    match.state(cell_claim(match.history, 0, 1, ("floor", 0, 0), "red"))
    match.state(cell_claim(match.history, 0, 0, ("lines", 0, 0), ""))
    assert scores(match) == [(0, 1)]
    match.add_photos(table(BO_1, ANN_1))
    assert scores(match) == [(0, 1)]


def test_an_adjustment_stays_where_it_was_made_whatever_photos_follow():
    match = scored(table(seen(ANN_1, cube=0), seen(BO_1, cube=0)))
    match.adjust((5, 0))
    match.add_photos(table(seen(ANN_2, cube=6), seen(BO_2, cube=2)), table(ANN_TILED, BO_TILED))
    assert (scores(match), match.history.state.scores, said(match)) == ([(1, 2), (8, 4)], (8, 4), [])


def test_after_a_resignation_the_others_go_on_without_that_board():
    game = evening(players=3)
    rounds = [game.shots(number, "untiled", singly=True) for number in range(len(game.rounds))]
    match = scored(*(shot.photo for shot in chain(*rounds[:2])))
    match.resign(0)
    match.add_photos(*(shot.photo for shot in chain(*rounds[2:]) if shot.players != rounds[0][0].players))
    others = [game.rounds[-1].after.scores[shot.players[0]] for shot in rounds[0][1:]]
    assert (list(match.history.state.scores[1:]), match.history.state.resigned) == (others, (0,))
    assert not match.provisional and len(sheet_of(match.history)) == len(rounds)


def test_one_undo_takes_back_photos_answers_and_rulings_in_turn_and_all_of_it_survives_a_restart():
    match, states = Match(), []
    events = match.new_game("classic", 2, keeping=Keeping.PHOTOS)
    unmarked = table({cell: tile for cell, tile in ANN_1.items() if tile != "marker"}, BO_1)
    for deed in (lambda: match.add_photos(unmarked), lambda: match.answer(1), lambda: match.adjust((0, 7))):
        states.append((match.history.state.scores, bool(match.question)))
        events += deed()
    states.append((match.history.state.scores, False))
    events += match.add_photos(ROUND_2)
    for state in reversed(states):
        match = Match(from_json(to_json(event)) for event in events)
        events += match.undo()
        assert (match.history.state.scores, bool(match.question)) == state
    for _ in states:
        match = Match(from_json(to_json(event)) for event in events)
        events += match.redo()
    assert (match.history.state.scores, match.can_redo) == ((3, 11), False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda match: match.add_photos(Photo("sintra", ())), "scores at each move"),
        (lambda match: match.add_photos(*[ROUND_1] * 80), "at most 80"),
        (lambda match: cell_claim(match.history, 0, 2, ("floor", 0, 0), "red"), "player 3"),
        (lambda match: match.state(cell_claim(match.history, 0, 0, ("lines", 0, 1), "red")), "not 2"),
        (lambda match: match.state(cell_claim(match.history, 0, 0, ("wall", 0, 1), "marker")), "cannot lie there"),
        (lambda match: match.state(row_claim(match.history, 0, 0, "lines", 5, ())), "no such row"),
        (lambda match: match.state(*score_claims(match.history, 0, 0, -1)), "from 0 to 999"),
    ],
)
def test_what_cannot_be_is_refused_and_changes_nothing(change, cause):
    match = scored(ROUND_1)
    history = match.history
    with pytest.raises(Refused, match=cause):
        change(match)
    assert match.history is history
