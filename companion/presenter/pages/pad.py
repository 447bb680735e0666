"""The score pad: only what scored is tapped, or only the final scores."""

from dataclasses import dataclass
from functools import partial

from companion.history import Totalled
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter.context import Context
from companion.presenter.pages.number import NumberPage
from ui.model import Button, View


def _players(c: Context, shown: int, choose: "PadChoice") -> tuple[Button, ...]:
    w, history = c.w, c.history
    return tuple(
        c.button(
            f"pad-{player}",
            w.name(player),
            partial(setattr, choose, "player", player),
            detail=w("Done") if player in history.counted else w.number(score),
            tone="primary" if player == shown else "plain",
            enabled=player not in history.counted,
        )
        for player, score in enumerate(history.state.scores)
    )


@dataclass
class PadChoice:
    player: int | None = None


def pad(c: Context, *actions: Button) -> View:
    """The next player's entry: on a phone its owner's, if that is still wanted."""
    history = c.history
    choice: PadChoice = c.kept("pad-player", (c.status.moment.game, history.state.round), PadChoice)
    waiting = [player for player in range(history.players) if player not in history.counted]
    player = next(player for player in (choice.player, c.own_player, waiting[0]) if player in waiting)
    assert player is not None
    return c.game_pages.pad(c, player, _players(c, player, choice), *actions)


def final_scores(c: Context, scores: tuple[int, ...] = (), index: int | None = None) -> None:
    """Each player's in turn, and then who won a tie."""
    w, history = c.w, c.history
    if len(scores) < history.players:
        name, ask = w.name(len(scores)), w("Final score, with the bonuses")
        c.open(NumberPage(name, ask, range(-999, 1000), lambda c, score: final_scores(c, (*scores, score), index)))
        return
    in_play = {player: score for player, score in enumerate(scores) if player not in history.state.resigned}
    best = tuple(player for player, score in in_play.items() if score == max(in_play.values()))

    def enter(c: Context, winners: tuple[int, ...]) -> None:
        c.submit(Do(Match.keep_score, Totalled(0.0, scores, winners), index))
        c.home()

    def tie(c: Context) -> View:
        choices = [c.button(f"winner-{p}", c.w.name(p), partial(enter, c, (p,))) for p in best]
        shared = c.button("shared", c.w("They share the win"), partial(enter, c, best))
        return c.choice("pad-tie", c.w("Final scores"), c.w("Who won the tie-break?"), (*choices, shared))

    if len(best) > 1:
        c.open(tie)
    else:
        enter(c, best)
