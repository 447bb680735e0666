"""What a restore or an import did."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.words import Words

if TYPE_CHECKING:
    from companion.journal.merging import Outcome

MOST_NAMED = 12  # ids in one sentence
OUTCOMES = {
    "added": N_("Added"),
    "completed": N_("Completed, since the other copy goes further"),
    "replaced": N_("Replaced by a copy with another result. The old one is among the deleted games"),
    "renamed": N_("Given the names that were mended in the other copy"),
    "brought-back": N_("Brought back, as in the other copy"),
    "deleted": N_("Put among the deleted games, as in the other copy"),
    "among-deleted": N_("Found among the deleted games, and left there"),
    "erased": N_("Left out, since erased here"),
    "played-otherwise": N_("Left out, since played on here in another way, and further"),
    "being-played": N_("Left out, since being played here in another way"),
    "here": N_("Here already"),
}


def merge_sentences(w: Words, report: "Mapping[Outcome, Sequence[int]]") -> list[str]:
    sentences = []
    for outcome, ids in report.items():
        games = w.plural("{count} game", "{count} games", len(ids))
        if outcome != "here":
            named = w.listed([*map(w.number, ids[:MOST_NAMED]), *["…"] * (len(ids) > MOST_NAMED)])
            games = w("{games} (no. {ids})", games=games, ids=named)
        sentences.append(w("{name}: {text}", name=w(OUTCOMES[outcome]), text=games) + ".")
    return sentences or [w("There is no game in it.")]
