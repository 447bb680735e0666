import ast
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

import companion.games
import companion.presenter
from companion.loop.status import About, Notice
from companion.presenter.catalogue import translations
from companion.presenter.notices import NOTICES
from companion.presenter.photos import ABOUT_A_PHOTO, ABOUT_A_ROUND
from companion.presenter.questions import QUESTIONS
from companion.presenter.refusals import REFUSALS
from companion.presenter.sentences import sentence
from companion.presenter.terms import terms_of
from companion.presenter.violations import FAULTS
from companion.presenter.words import Words
from companion.rules import CENTRE, GAMES, Code, Move, Reason, Violation, Why
from companion.tracker import Answer, Flag, Question, Refused, Tracker
from ui.bidi import drawn
from ui.theme import PIECES
from vision.reading import Advice

LINE, FLOOR_CELL = ("lines", 2, 0), ("floor", 0, 0)


def fields(message):
    """Persian may name the pieces where English does not."""
    return {name for _, name, _, _ in Formatter().parse(message) if name} - {"piece", "pieces"}


def test_persian_has_every_message_and_no_others_with_the_same_fields():
    keywords = {"w": None, "N_": None, "self": None, "plural": (1,)}
    packages = (Path(package.__file__).parent for package in (companion.presenter, companion.games))
    found = [each for package in packages for each in extract_from_dir(package, keywords=keywords)]
    persian = translations("fa")
    assert set(persian) == {message for _, _, message, _, _ in found}
    for message, forms in persian.items():
        assert fields(forms[0]) == fields(message), message
        assert not re.search("[A-Za-z0-9يك]", re.sub(r"{\w+}", "", forms[0])), message


def test_every_game_colour_and_notice_has_words_and_every_colour_its_own_symbol():
    colours = {colour for game in GAMES.values() for colour in game.colours}
    assert {terms_of(game).title for game in GAMES} | colours <= set(translations("fa"))
    assert len({PIECES[colour][1] for colour in colours}) == len(colours)
    assert set(NOTICES) == set(About) - {About.REFUSED, About.NOT_TAUGHT}  # those two say why


def everything_said(game):
    own = terms_of(game)
    full = {"line": 1, "column": 2, "source": 0, "colour": "red", "other": "blue", "count": 3, "expected": 1}
    for code, kind in [*FAULTS, *own.faults, *((code, "") for code in Code), ("mixed-colours", "two-colours")]:
        for violation in (Violation(Code(code), kind=kind), Violation(Code(code), 0, kind, allowed=(0, -1), **full)):
            yield violation
            yield Flag(0, violation)
            yield Flag(0, violation, (("lines", 1, 0),), source=CENTRE)
            yield Flag(0, violation, (("wall", 1, 0),), (("wall", 1, 2), ("wall", 1, 3)))
    yield from (
        Reason(why, 2, line=1, column=1, colour="red", count=2, across=2)
        for why in (*Why, *own.reasons)
        if isinstance(why, Why)
    )
    yield from (Question(0, kind, (Answer(),), 0, 1, "red") for kind in (*QUESTIONS, *own.questions))
    yield from (Question(0, kind, (Answer(),), 0, 1, spot=(0, 0)) for kind in (*ABOUT_A_PHOTO, *ABOUT_A_ROUND))
    yield from (Notice(About(code), "In English", facts={"player": 0, "seen": 3, "score": 4}) for code in NOTICES)
    yield from (Advice("glare"), Advice("new"), Move(0, CENTRE, "red", -1, ("red", 1)))
    yield from [Move.passing(1)] * bool(own.passing)


@pytest.mark.parametrize("game", [None, *GAMES])
def test_every_sentence_is_whole_in_both_languages(game):
    for thing in everything_said(game):
        english, persian = sentence(thing, game=game), sentence(thing, language="fa", game=game)
        assert english[0].isupper() or english[0].isdigit(), english
        assert not re.search(r"None|[{}\n]|  | [.,]", english), english
        assert not re.search("[A-Za-z0-9{}]", persian), persian


def test_every_refusal_that_is_raised_has_a_sentence_for_its_facts():
    calls = [
        node
        for path in Path(companion.presenter.__file__).parents[1].rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Refused", "TurnedAway")
    ]
    for call in calls:
        codes = [each.value for each in ast.walk(call.args[call.func.id == "TurnedAway"]) if hasattr(each, "kind")]
        for code in set(codes) - {"rules"}:
            assert fields(REFUSALS[code]) == {fact.arg for fact in call.keywords}, code
    assert len(calls) > len(REFUSALS)


def test_a_refusal_says_why_in_either_language_and_to_a_program():
    with pytest.raises(Refused) as caught:
        Tracker().new_game("classic", 2, ["{Ann}", "{ann}"])
    notice = Notice(About.REFUSED, why=caught.value)
    assert str(caught.value) == sentence(notice) == "Two players cannot both be called {Ann}."
    assert sentence(notice, language="fa") == "اسم دو بازیکن نمی‌شود هر دو {Ann} باشد."


def test_a_flag_names_the_player_the_cells_and_the_fix():
    violation = Violation(Code.MIXED_COLOURS, 1, line=2, colour="red", other="blue")
    seen = ((("lines", 2, 0), "blue"), (("lines", 2, 1), "red"))
    flag = Flag(0, violation, (("lines", 2, 1),), (("lines", 3, 0), ("floor", 0, 0)), 2, seen)
    assert sentence(flag, ["Ann", "bo {line}"], game="classic") == (
        "bo {line}: line 3 holds blue, so red cannot go there. Move the 1 red from line 3 to line 4 or the floor."
    )


def test_persian_says_what_is_counted():
    glass, tiles = Words("fa", "nine-row"), Words("fa", "classic")
    assert glass.tiles(["white"] * 2) == "۲ شیشهٔ سفید"
    assert (glass.source(None), glass("Boards"), tiles("Boards")) == ("منبع مرکزی", "تخته‌ها", "صفحه‌ها")
    assert tiles.tiles(["white", "white", "marker"]) == "۲ کاشی سفید و ۱ نشان نفر اول"
    assert tiles.tiles(["red", "red", "blue", "black"]) == "۲ تا قرمز، ۱ تا آبی و ۱ تا سیاه"
    assert Words("en").tiles(["red", "red", "blue", "marker"]) == "2 red, 1 blue and 1 marker"


def test_persian_keeps_to_everyday_words_and_counts_no_bare_colour():
    bookish = re.compile("بسامد|پیوند|پرونده|پرسش|سپس|می‌یابد|نمی‌توان |{count} {colour}")
    assert [forms[0] for forms in translations("fa").values() if bookish.search(forms[0])] == []


def test_numbers_and_names_keep_their_order_in_either_direction():
    persian, english = Words("fa", names=("[b]Ann 2",), on_screen=True), Words("en", names=("سارا",), on_screen=True)
    assert drawn(persian("{name} {score}", name=persian.name(0), score=-34), True) == "−۳۴ [b]Ann 2"
    assert drawn(persian.clock(754), True) == "۱۲:۳۴"
    assert drawn(persian.number(12, signed=True), True) == "+۱۲"
    assert drawn(english("{name}: {text}", name=english.name(0), text="2 red"), False).endswith(": 2 red")


def test_the_presenter_needs_neither_kivy_nor_opencv_and_sentences_not_even_numpy():
    code = (
        "import sys, companion.presenter.sentences; assert 'numpy' not in sys.modules;"
        "import companion.presenter.window; assert not {'kivy', 'cv2'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("code", "kind", "wrong", "right", "fix"),
    [
        (Code.SPLIT_TAKE, "", (LINE, FLOOR_CELL), (("floor", 0, 1),), "Move the 1 red from line 3 to the floor."),
        (Code.MIXED_COLOURS, "two-colours", (LINE,), (), "Move the 1 red from line 3 to the centre."),
        (Code.MUST_PLACE, "", (), (LINE, ("lines", 4, 0)), "Use line 3 or 5."),
        (Code.OUT_OF_TURN, "", (LINE,), (), "back on factory 2. Bring back its leftovers too."),
        (Code.UNEXPLAINED, "table", (), (LINE,), "Put back what was on line 3."),
    ],
)
def test_each_fix_is_one_that_puts_the_table_right(code, kind, wrong, right, fix):
    flag = Flag(0, Violation(code, 0, kind), wrong, right, 1, ((LINE, "red"), (FLOOR_CELL, "red")))
    assert sentence(flag, game="classic").endswith(fix)
