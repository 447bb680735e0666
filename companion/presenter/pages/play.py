"""The game under way: scores, whose turn, the last move, and each board."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from companion.history import History
from companion.loop.status import is_timed
from companion.presenter import boards
from companion.presenter.boards.table import Places, in_the_corner, offer, places_of
from companion.presenter.context import Context
from companion.presenter.reasons import reason_lines, sheet_sentence, turn_sentence
from companion.presenter.words import Words
from companion.rules import MARKER, Cell, Phase, State
from ui.model import Button, Card, Drawing, Line, Mark, Point, Prompt, Scores, View


def round_title(w: Words, history: History, state: State) -> str:
    if history.game.is_last_round(state):
        return w("Round {number}, the last", number=state.round + 1)
    title = w("Round {number}", number=state.round + 1)
    if history.game.rounds:
        title = w("Round {number} of {rounds}", number=state.round + 1, rounds=history.game.rounds)
    return title


def round_mark(history: History, state: State) -> Drawing | None:
    colour = history.game.extras(state).get(("round", 0, state.round))
    return boards.pieces([colour]) if colour else None


def deal_sentence(w: Words, history: History) -> str:
    game, state = history.game, history.state
    due = game.to_deal(state)
    if due < game.factory_size * len(state.factories):
        return w("Deal all {count} {pieces} that are left, up to {each} a factory.", count=due, each=game.factory_size)
    return w("Deal {count} {pieces}, {each} on each factory.", count=due, each=game.factory_size)


def _outlook(w: Words, history: History, player: int) -> str:
    """What the player would have if the round ended now; with the bonuses, where the game ends too or
    rounds score nothing.
    """
    game, state = history.game, history.state
    if player in state.resigned:
        return w("Resigned")
    if state.phase is Phase.DEAL or (not history.by_moves and player not in history.counted):
        return ""
    if game.gauges(state, player):
        return w("{score} at the end", score=game.final_scores(state)[player])
    if history.last_round:
        return w("{score} at the end", score=game.final_scores(game.end_round(state, history.tiling))[player])
    return w("{score} after this round", score=game.would_score(state, player))


def _news(history: History, player: int) -> dict[Cell, Mark]:
    """The cells that the last step filled."""
    if not history.entries:
        return {}
    last = history.entries[-1]
    before, after = history.game.cells(last.before, player), history.game.cells(last.after, player)
    return {cell: "new" for cell in after.keys() - before.keys() if history.game.zones[cell[0]].pieces}


@lru_cache(maxsize=4)  # one for each language, and for a phone that is a move behind
def cards_of(w: Words, history: History) -> tuple[Card, ...]:
    state = history.state
    return tuple(
        Card(
            player,
            w.name(player),
            w.number(state.scores[player]),
            _outlook(w, history, player),
            boards.board(w, history.game, state, player, marks=_news(history, player)),
            player == state.turn and state.phase is not Phase.TILING and history.by_moves,
            f"player-{player}",
        )
        for player in range(history.players)
    )


def still_cards(
    w: Words, history: History, state: State, before: State | None = None, scores: tuple[int, ...] = ()
) -> tuple[Card, ...]:
    """With what has changed since `before` marked."""
    game, cards = history.game, []
    for player, score in enumerate(scores or state.scores):
        fresh = game.cells(state, player).keys() - game.cells(before or state, player).keys()
        marks: dict[Cell, Mark] = {cell: "new" for cell in fresh if game.zones[cell[0]].pieces}
        gained = score - (before or state).scores[player]
        drawing = boards.board(w, game, state, player, marks=marks)
        to_move = before is None and state.phase is Phase.DRAFT and history.by_moves and state.turn == player
        outlook = w.number(gained, signed=True) if gained else ""
        cards.append(Card(player, w.name(player), w.number(score), outlook, drawing, to_move))
    return tuple(cards)


def last_take(history: History, index: int | None) -> dict[int, Mark]:
    """The source of this step, if it was a take."""
    turn = next((turn for turn in reversed(history.turns) if turn.index == index), None)
    return {turn.move.source: "new"} if turn and turn.move and turn.move.takes else {}


def places(c: Context) -> Places:
    """They are kept for a round, so that the picture does not tremble with the camera."""
    occasion = (c.status.moment.game, c.history.state.round, len(seen := places_of(c.status)))
    kept: Places = c.kept("places", occasion, lambda: seen)
    return kept


def corner(c: Context) -> int:
    occasion = (c.status.moment.game, c.history.places, bool(places(c)))
    kept: int = c.kept("corner", occasion, lambda: in_the_corner(c.status, c.history.players) if places(c) else 0)
    return 0 if c.status.settings.large_scores else kept


@lru_cache(maxsize=32)  # pages that were opened in one round differ a little in their places
def _offer(w: Words, history: History, at: tuple[tuple[int, Point], ...]) -> Drawing:
    marks = last_take(history, len(history.entries) - 1) if history.state.phase is Phase.DRAFT else {}
    return offer(w, history.game, history.state, dict(at), marks)


def seconds_left(c: Context) -> int | None:
    """On the turn timer, if it runs. Any change to the game, such as an undo, starts it again."""
    status = c.status
    if not is_timed(status.history, status.settings):
        return None
    left = max(0.0, status.settings.turn_seconds - max(0.0, status.clock(c.now) - c.history.time))
    if left and not status.paused:
        c.wake_at(c.now + (left % 1 or 1))
    return math.ceil(left)


def player_cards(c: Context) -> tuple[Card, ...]:
    state, cards = c.history.state, cards_of(c.w, c.history)
    for card in cards:
        c.target(card.id, partial(c.open, BoardPage(card.seat)))
    if c.status.settings.large_scores:
        cards = tuple(
            replace(card, drawing=None, outlook=card.outlook if card.seat in state.resigned else "", large=True)
            for card in cards
        )
    return cards


def clocks(c: Context) -> tuple[str, ...]:
    state = c.history.state
    thinking = list(c.status.thinking(c.now))
    if (left := seconds_left(c)) is not None:
        thinking[state.turn] = left
    elif state.phase is Phase.DRAFT and not c.status.paused:
        c.wake_at(c.now + 1 - thinking[state.turn] % 1)
    return tuple(map(c.w.clock, thinking))


def play(c: Context, *actions: Button) -> View:
    w, history = c.w, c.history
    state, cards = history.state, player_cards(c)
    if not history.by_moves:
        last = sheet_sentence(w, history, len(history.entries) - 1) if history.entries else ""
        title = w("Scores so far") if history.game.scores_in_turns else round_title(w, history, state)
        return c.view("play", title, Scores(cards, last), *actions)
    kind, title, body = "play", w("{name}'s turn", name=w.name(state.turn)), Scores(cards)
    if state.phase is Phase.DEAL:
        kind, title = "deal", w("Deal {count} {pieces}", count=history.game.to_deal(state))
        starter = w("{name} starts.", name=w.name(state.turn)) if history.rounds else ""
        body = Scores(cards, f"{deal_sentence(w, history)} {starter}".strip())
    elif state.phase is Phase.TILING:
        title, body = w("Tile the walls"), Scores(cards, w("Move one tile from each full line to a column you choose."))
    elif history.rounds and history.rounds[-1].turns:
        turn = history.rounds[-1].turns[-1]
        taken = [turn.move.colour] * min(turn.count, 5) + [MARKER] * turn.marker if turn.move else []
        body = Scores(cards, turn_sentence(w, turn), boards.pieces(taken) if taken else None)
    elif not history.turns and not history.joined and not any(history.aids.levels) and history.has_box:
        title, body = w("Ready"), Scores(cards, w("Anyone may start. Play goes clockwise."))
    offered = None if c.status.settings.large_scores else _offer(w, history, tuple(places(c).items()))
    body = replace(body, offer=offered, corner=corner(c), played_here=not c.history.has_box)
    view = c.view(kind, title, body, *actions, subtitle=round_title(w, history, state), mark=round_mark(history, state))
    return replace(view, clocks=clocks(c))


def overview(c: Context) -> View | None:
    """The play screen, opened from the score pad."""
    return play(c, c.back_button()) if c.status.history and not c.history.over else None


@dataclass
class BoardPage:
    """One board, large, with what it would score."""

    player: int

    def __call__(self, c: Context) -> View | None:
        if c.status.history is None or self.player >= c.history.players or c.history.over:
            return None
        w, history, player = c.w, c.history, self.player
        game, state = history.game, history.state
        heading, reasons = w("If the round ended now"), game.round_reasons(state, player)
        if game.gauges(state, player):
            heading, reasons = w("If the game ended now"), game.bonuses(state, player)
        elif history.last_round:
            bonuses = game.bonuses(game.end_round(state), player)
            heading, reasons = w("If the game ended now"), (*reasons, *bonuses)
        if c.status.settings.large_scores:
            heading, reasons = "", ()
        score = state.scores[player] + sum(reason.points for reason in reasons)
        lines = (*reason_lines(w, reasons), Line(w("Score"), w.number(score), "primary"))
        return c.view(
            "board",
            w.name(player),
            Prompt(heading, drawing=boards.board(w, game, state, player), lines=lines),
            c.back_button(),
            c.game_pages.board_button(c, player),
            c.button(
                "next", w("Next player"), lambda: setattr(self, "player", (player + 1) % history.players), repeats=True
            ),
            subtitle=w("Score {score}", score=state.scores[player]),
        )
