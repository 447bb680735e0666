"""The outside evenings, sent as the page sends them, with a restart half way."""

import json

import pytest

from companion.history import Keeping
from companion.journal.shelf import stored_games
from companion.loop.commands import Do
from companion.match import Match
from tests.companion.phones.served import WirePage, until


@pytest.mark.long
@pytest.mark.parametrize("number", range(15))
def test_an_evening_comes_out_right_through_the_page_and_across_a_restart(shared, serve, number):
    cases = json.loads((shared / "evenings/cases.json").read_text())
    evening, served = list(cases["evenings"].values())[number], serve()
    served.tell(Do(Match.new_game, "classic", 2, keeping=Keeping.PHOTOS))
    for count, name in enumerate(evening["pictures"], 1):
        picture = (shared / f"evenings/{name}.jpg").read_bytes()
        assert WirePage(served.url).post("photo", picture, "application/octet-stream").status < 300
        until(lambda count=count: len(served.history.photos) == count)
        if count == (len(evening["pictures"]) + 1) // 2:
            served.close()
            served.start()
    assert not served.status.flag
    served.close()
    [summary] = (game.summary for game in stored_games(served.folder))
    exact = summary.finished and sorted(summary.scores) == sorted(cases["final_scores"])
    assert evening["may_be_provisional"] if summary.doubts else exact
