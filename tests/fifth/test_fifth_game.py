import json

import pytest

from companion.cli import run
from companion.games import HOMES
from companion.journal.journal import Journal
from companion.loop.referee import Referee
from companion.presenter.result_picture import result_picture
from companion.rules import GAMES
from companion.rules.notation import parse_move
from tests.companion.presenter.seat import Seat
from tests.fifth.rules import Baskets
from ui.web.wire import patch

DEAL = (("red", "red"), ("green", "red"))
ROUNDS = (("1:1/red/1", "2:2/green/2", "1:centre/red/1"), ("1:2/green/floor", "2:1/red/2", "1:centre/red/2"))


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(GAMES, "baskets", Baskets())
    monkeypatch.setitem(HOMES, "baskets", "tests.fifth")


def test_it_is_entered_by_hand_stored_drawn_and_scored(tmp_path, capsys):
    with Journal(tmp_path) as journal:
        seat = Seat(Referee(journal))
        seat.start_by_hand("baskets", 2)
        for moves in ROUNDS:
            seat.tap(*["skip"] * ("skip" in seat.ids))
            seat.enter_deal(DEAL)
            for move in moves:
                assert len(seat.view.body.cards[0].drawing.cells) == 6
                seat.enter_move(parse_move(GAMES["baskets"], seat.history.state, move))
        assert seat.view.kind == "game-end" and '"shapes"' in patch(None, seat.view)
        assert "Basket 2 is full +3" in [row.detail for row in seat.tap("menu", "moves").body.rows]
        assert result_picture(journal.games[0], seat.history, "en").startswith(b"\x89PNG")
    assert run(["export", "last", "--data-dir", str(tmp_path)]) == 0
    (file := tmp_path / "game.json").write_text(capsys.readouterr().out)
    assert run(["score", str(file), "--json"]) == 0
    assert {"game": "baskets", "final_scores": [2, 3], "winners": [2]}.items() <= json.loads(
        capsys.readouterr().out
    ).items()
