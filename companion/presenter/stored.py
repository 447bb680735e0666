"""The words for a stored game, as far as its summary tells them."""

from collections.abc import Sequence

from companion.history.names import UNNAMED, given_name
from companion.journal.shelf import AIDED, PastGame, Summary
from companion.presenter.dates import day
from companion.presenter.terms import terms_of
from companion.presenter.words import Words


def stored_name(w: Words, name: str) -> str:
    unnamed = UNNAMED.fullmatch(name)
    return w("Player {number}", number=int(unnamed[1])) if unnamed else w.plain(name)


def words_for(language: str, summary: Summary, on_screen: bool = True) -> Words:
    names = tuple(map(given_name, summary.players))
    return Words(language, summary.game, names, on_screen)


def game_title(w: Words, game: str) -> str:
    """Or that of a league."""
    title = w(terms_of(game.removesuffix(AIDED)).title)
    return w("{game} with the computer", game=title) if game.endswith(AIDED) else title


def marks(w: Words, summary: Summary) -> list[str]:
    aids = summary.aids
    own = [w("with the computer")] * any(aids.levels) + [w("with hints")] * aids.hints
    return own + [w("no box")] * (not summary.has_box)


def date_words(w: Words, past: PastGame) -> str:
    return w("date unknown") if past.date_unsure else day(w, past.started.date())


def ranking(scores: Sequence[int], winners: Sequence[int]) -> list[int]:
    return sorted(range(len(scores)), key=lambda player: (player not in winners, -scores[player]))


def scores_line(w: Words, summary: Summary) -> str:
    return w.listed(
        w("{name}: {text}", name=stored_name(w, summary.players[player]), text=summary.scores[player])
        for player in ranking(summary.scores, summary.winners)
    )
