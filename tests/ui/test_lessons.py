import pytest

from companion.loop.referee import Referee
from companion.presenter.lessons import lessons_of
from companion.rules import GAMES
from companion.settings import Settings
from tests.companion.presenter.seat import Seat
from tests.ui.inspection import faults, laid_out


@pytest.mark.parametrize("language", ["en", "fa"])
def test_no_lesson_is_cut_short(language):
    seat, pages = Seat(Referee(settings=Settings(language=language))), {}
    for game, lessons in ((game, lessons_of(game)) for game in GAMES):
        seat.tap("menu", "how-to-play", game)
        for _ in lessons:
            pages[seat.view.body.text] = seat.view
            seat.tap("next")
    found = {text: faults(laid_out(view, (800, 480))) for text, view in pages.items()}
    assert {text: what for text, what in found.items() if what} == {}
