import json
import re

import pytest

from companion.errors import StorageError
from companion.presenter.tally import answer_words, flag_words, note_words, question_words, refusal_words
from companion.presenter.words import Words
from companion.rules import GAMES
from companion.tally import Known, Photo, Tally, TallyRefusal
from tests.companion.tally.games import board, photographed, played, scores_of, seen, tally_of, truth

# Two rounds. Ann has 1 and then 4 points; Bo has 1 and then 2.
ANN_1 = board(line1="blue", line2="red red", line4="black", floor="marker")
BO_1 = board(line3="yellow yellow yellow", line5="white white")
ANN_2 = board({(1, 1): "blue", (2, 4): "red"}, line1="yellow", line3="red red red", line4="black black")
BO_2 = board({(3, 4): "yellow"}, line2="red red", line5="white white white", floor="marker")
GAME = [(1, 1), (4, 2)]


def scores(tally):
    """And on the way, every sentence is whole in both languages."""
    sheet = tally.sheet
    for language, wrong in (("en", r"None|[{}]"), ("fa", "[A-Za-z0-9{}]")):
        assert not re.search(wrong, " ".join(said(tally, language)))
    return [round_.scores for round_ in sheet.rounds]


def said(tally, language="en"):
    sheet = tally.sheet
    w = Words(language, sheet.game.name)
    lines = [flag_words(w, sheet, flag) for flag in sheet.flags] + [note_words(w, sheet, n) for n in sheet.notes]
    return lines + [" | ".join([question_words(w, sheet, q), *answer_words(w, sheet, q)]) for q in sheet.questions]


def answered(tally, answer):
    question = tally.sheet.questions[0]
    return tally.answer(question.key, question.answers.index(answer) if question.answers else answer)


@pytest.mark.parametrize(
    ("name", "players", "singly"),
    [("classic", 2, True), ("classic", 4, False), ("classic-grey", 3, True), ("nine-row", 2, True)],
)
def test_a_whole_game_is_scored_from_boards_in_any_order(name, players, singly):
    tally = tally_of(*photographed(name, players, 1, singly, cubes=name != "nine-row"), name=name)
    assert scores_of(tally.sheet) == truth(name, players, 1)
    assert said(tally) == []


def test_with_many_doubtful_cells_the_scores_are_right_or_asked_about():
    for seed in range(3):
        sheet = tally_of(*photographed("classic", 2, seed, seed % 2, doubt=0.04)).sheet
        assert scores_of(sheet) == truth("classic", 2, seed) or sheet.questions
        assert not sheet.flags


def test_a_round_waits_for_its_boards_and_the_game_for_a_full_row():
    tally = tally_of([ANN_1], [BO_1], [BO_2])
    assert (scores(tally), tally.sheet.waiting, tally.sheet.scores) == ([(1, 1), (None, 2)], (0,), (1, 2))
    tally = tally.add(Photo("classic", (seen(ANN_2),)))
    assert (scores(tally), tally.sheet.finished) == (GAME, False)
    assert (tally.ended().sheet.final_scores, tally.ended().sheet.winners) == ((4, 2), (0,))


def test_an_earlier_round_settles_a_wall_cell():
    doubts = {("wall", 0, 0): {"": 0.8, "blue": 0.2}, ("wall", 1, 1): {"blue": 0.8, "": 0.2}}
    tally = tally_of([ANN_1, BO_1], [BO_2, seen(ANN_2, doubts=doubts)])
    assert (scores(tally), said(tally)) == (GAME, [])
    assert set(tally.sheet.rounds[1].boards[0].settled) == set(doubts)


def test_a_doubtful_line_is_asked_about_until_the_next_round_settles_it():
    first = [seen(ANN_1, doubts={("lines", 1, 0): {"": 0.6, "red": 0.4}}), BO_1]
    tally = tally_of(first)
    assert said(tally) == ["Round 1. Player 1: what did line 2 hold? | 1 red | 2 red"]
    assert scores(tally) == [(0, 1)]
    assert scores(answered(tally, ("red", "red"))) == [(1, 1)]
    later = tally_of(first, [ANN_2, BO_2])
    assert (scores(later), said(later)) == (GAME, [])
    with pytest.raises(TallyRefusal, match="settled already"):
        later.answer(tally.sheet.questions[0].key, 0)


def test_a_doubt_that_changes_no_score_is_not_asked_about():
    assert said(tally_of([ANN_1, seen(BO_1, doubts={("lines", 4, 2): {"": 0.5, "white": 0.5}})])) == []


def test_a_hidden_floor_space_is_asked_about_unless_the_cube_settles_it():
    ann = seen(ANN_1, cube=0, doubts={("floor", 0, 1): None})
    bo = seen(
        board(line3="yellow yellow yellow", line1="red", line2="blue blue", floor="red"),
        cube=0,
        doubts={("floor", 0, 1): None},
    )
    assert [question.kind for question in tally_of([ann, bo]).sheet.questions] == ["floor", "floor"]
    later = board({(3, 4): "yellow", (1, 3): "red", (2, 2): "blue"}, floor="marker")
    tally = tally_of([ann, bo], [seen(ANN_2, cube=1), seen(later, cube=1)])
    assert (scores(tally)[0], said(tally)) == ((1, 1), [])


def test_a_marker_that_is_on_no_board_is_asked_for():
    tally = tally_of([board(line1="blue", line2="red red"), BO_1])
    assert (scores(tally), tally.sheet.questions[0].kind) == ([(2, 1)], "marker")
    assert (scores(answered(tally, 0)), said(answered(tally, 0)), said(answered(tally, None))) == ([(1, 1)], [], [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (board(line3="red red blue") | {("lines", 2, 2): "blue"}, "line 3 holds red, so blue cannot go there."),
        (board(line2="red red"), "the wall row of line 2 has red already."),
        (board({(2, 4): "", (2, 5): "red"}), "the red tile of line 2 does not belong in column 5. Use column 4."),
        (board({(4, 2): "black"}) | {("lines", 3, 0): "", ("lines", 3, 1): ""}, "line 4 is not full, so nothing moves"),
        (board(line1="yellow yellow"), "line 1 is full already."),
    ],
)
def test_what_the_rules_forbid_is_flagged_or_asked_about_and_never_passed_over(changes, message):
    wrong = {cell: tile for cell, tile in (ANN_2 | changes).items() if tile}
    tally = tally_of([ANN_1, BO_1], [wrong, BO_2])
    scores(tally)
    for _ in range(2):
        if tally.sheet.questions:
            tally = tally.answer(tally.sheet.questions[0].key, 1)
    assert [line for line in said(tally) if line.startswith(f"Round 2. Player 1: {message}")] == said(tally) != []


def test_one_misread_cell_accuses_nobody():
    tally = tally_of([ANN_1, BO_1], [ANN_2 | board({(1, 3): "red"}), BO_2])
    assert (scores(tally), tally.sheet.flags) == (GAME, ())
    assert said(tally) == ["Round 2. Player 1: what was in row 1 of the wall? | Nothing in column 3 | Red in column 3"]


def test_a_retake_replaces_the_board_and_a_photo_can_be_taken_back():
    mixed = BO_1 | board(line5="white white red")
    tally = tally_of([ANN_1], [mixed])
    assert [flag.violation.code for flag in tally.sheet.flags] == ["mixed-colours"]
    tally = tally.add(Photo("classic", (seen(BO_1),)))
    assert (scores(tally), said(tally)) == ([(1, 1)], [])
    assert tally.without(2).sheet.flags


def test_photos_of_tiled_walls_and_repeated_ones_are_no_rounds():
    tiled = [board({(1, 1): "blue", (2, 4): "red"}, line4="black"), board({(3, 4): "yellow"}, line5="white white")]
    tally = tally_of([{}, {}], [ANN_1, BO_1], [BO_1, ANN_1], tiled, [ANN_2, BO_2])
    assert sorted(zip(*scores(tally), strict=True)) == sorted(zip(*GAME, strict=True))
    assert said(tally) == []


@pytest.mark.parametrize("singly", [False, True])
def test_taking_every_photo_twice_makes_no_more_players(singly):
    tally = tally_of(*(photo for photo in photographed("classic", 2, 1, singly) for _ in range(2)))
    assert (scores_of(tally.sheet), said(tally)) == (truth("classic", 2, 1), [])


def test_a_correction_stands_against_any_photo():
    tally = tally_of([ANN_1, BO_1]).correct(0, 1, ("floor", 0, 0), "red").correct(0, 0, ("lines", 0, 0), "")
    assert scores(tally) == [(0, 0)]
    assert scores(tally.add(Photo("classic", (seen(ANN_1), seen(BO_1))))) == [(0, 0)]


def test_boards_that_were_alike_are_asked_about():
    first = [board(line1="blue", line2="red red", floor="marker"), board(line1="blue", line2="red red")]
    wall = {(1, 1): "blue", (2, 4): "red"}
    tally = tally_of(first, [board(wall, line1="yellow"), board(wall, line3="red", floor="marker")])
    assert tally.sheet.questions[0].kind == "owner"
    assert [scores(answered(tally, player))[1] for player in (0, 1)] == [(3, 1), (0, 4)]


def test_a_miscounted_cube_gets_one_note_and_cubes_left_alone_get_none():
    rounds = [before for before, _ in played("classic", 2, 1)]

    def notes(cube):
        boards = ([seen(GAMES["classic"].cells(s, p), cube=cube(s, p)) for p in (0, 1)] for s in rounds)
        sheet = tally_of(*boards).sheet
        assert scores_of(sheet) == truth("classic", 2, 1)
        return [(note.round, note.player, note.kind) for note in sheet.notes]

    assert notes(lambda state, player: 0) == []
    assert notes(lambda state, player: state.scores[player] + 30 * (player == 1 and state.round >= 2)) == [
        (2, 1, "cube")
    ]


def test_one_photo_of_the_final_table_gives_the_totals():
    game, (before, after) = GAMES["classic"], played("classic", 2, 1)[-1]
    final = game.final_scores(after)

    def photo(state, cubes):
        return tally_of([seen(game.cells(state, player), cube=cubes[player]) for player in (0, 1)])

    assert (photo(before, before.scores).sheet.final_scores, photo(before, before.scores).sheet.questions) == (
        final,
        (),
    )
    assert answered(photo(after, after.scores), False).sheet.final_scores == final
    assert answered(photo(after, final), True).sheet.final_scores == final
    unseen = photo(before, (before.scores[0], None))
    assert scores(unseen) and [question.kind for question in unseen.sheet.questions] == ["score"]
    assert answered(unseen, before.scores[1]).sheet.final_scores == final


@pytest.mark.parametrize("singly", [False, True])
def test_a_round_with_no_photo_is_bridged_by_the_cubes_or_asked_about(singly):
    for cubes in (True, False):
        photos = photographed("classic", 2, 1, singly, cubes=cubes)
        each = 2 if singly else 1
        tally = tally_of(*photos[: 2 * each], *photos[3 * each :])
        assert scores(tally) and not tally.sheet.flags
        assert [question.kind for question in tally.sheet.questions] == ["score"] * 2 * (not cubes)
        assert not cubes or sorted(tally.sheet.final_scores) == sorted(own[-1] for own in truth("classic", 2, 1))


def test_the_grey_wall_asks_for_columns_until_a_photo_shows_them():
    first = [board(line1="red", line2="blue blue"), board(line1="white", floor="marker")]
    tally = tally_of(first, name="classic-grey")
    assert scores(tally) == [(3, 0)]
    assert {(question.kind, question.player) for question in tally.sheet.questions} == {("column", 0)}
    apart = answered(answered(tally, 4), 1)
    assert (scores(apart), said(apart)) == ([(2, 0)], [])
    tally = tally_of(first, [board({(1, 3): "white"}), board({(1, 5): "red", (2, 2): "blue"})], name="classic-grey")
    assert (scores(tally), said(tally)) == ([(2, 0)], [])


def test_it_goes_on_from_stored_rounds_and_from_its_own_fields():
    tally = Tally.of_rounds("classic", [[Known(ANN_1), Known(BO_1)], [None, Known(BO_2)]])
    tally = tally.add(Photo("classic", (seen(ANN_2, doubts={("lines", 0, 0): None}),)))
    again = Tally.from_fields(json.loads(json.dumps(tally.to_fields())))
    assert again.sheet == tally.sheet
    assert scores(answered(again, ("yellow",))) == GAME
    for fields in (tally.to_fields() | {"version": 2}, tally.to_fields() | {"photos": [[0, {}]]}):
        with pytest.raises(StorageError):
            Tally.from_fields(fields)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda tally: tally.add(Photo("sintra", ())), "no-rounds"),
        (lambda tally: tally.add(Photo("nine-row", (seen({}, "nine-row"),))), "other-game"),
        (lambda tally: tally.add(Photo("classic", (seen({}),) * 3)), "too-many-boards"),
        (lambda tally: [tally := tally.add(tally.photos[0]) for _ in range(80)], "too-many-photos"),
        (lambda tally: tally.without(7), "gone"),
        (lambda tally: tally.correct(0, 2, ("floor", 0, 0), "red"), "no-such"),
        (lambda tally: tally.correct(0, 0, ("lines", 0, 1), "red"), "no-such"),
        (lambda tally: tally.correct(0, 0, ("wall", 0, 1), "marker"), "no-such"),
    ],
)
def test_what_cannot_be_is_refused(change, code):
    with pytest.raises(TallyRefusal) as refusal:
        change(tally_of([ANN_1, BO_1], players=2))
    assert refusal.value.code == code
    assert refusal_words(Words("fa"), refusal.value) != refusal_words(Words(), refusal.value)
