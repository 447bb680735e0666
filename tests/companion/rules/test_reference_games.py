import json

import pytest

from companion.rules import GAMES, Phase
from companion.rules.sintra.strips import Strip
from tests.companion.rules.tables import move_of


@pytest.mark.parametrize(("name", "count"), [("classic", 180), ("nine-row", 96), ("sintra", 80)])
def test_every_reference_game_scores_the_same(shared, name, count):
    game = GAMES[name]
    records = [json.loads(line) for line in (shared / "games" / f"{name}.jsonl").read_text().splitlines()]
    assert len(records) == count
    for record in records:
        options = record.get("options", {}) | ({"side": record["side"]} if "side" in record else {})
        strips = [[Strip(strip["front"], strip["back"]) for strip in own] for own in record.get("strips", ())]
        players, first = len(record["players"]), record["first_player"] - 1
        state = game.start(game.setup(players, first, options, record.get("round_colours", ()), strips))
        for round_ in record["rounds"]:
            assert game.deal_refusal(state, round_["factories"]) is None
            state = game.deal(state, round_["factories"])
            for entry in round_["moves"]:
                if "legal" in entry:
                    assert game.legal_count(state) == entry["legal"]
                state = game.play(state, move_of(entry))
            assert state.phase is Phase.TILING
            state = game.end_round(state)
            assert list(state.scores) == round_["scores"]
        assert state.phase is Phase.OVER
        assert list(game.final_scores(state)) == record["final_scores"]
        assert [player + 1 for player in game.winners(state)] == record["winners"]
