"""The words that the page for phones needs beside its views: for a screen reader, and for when things go wrong."""

from companion.presenter.catalogue import LANGUAGES, N_
from companion.presenter.refusals import REFUSALS
from companion.presenter.terms import terms_of
from companion.presenter.words import Words
from companion.rules import GAMES, MARKER, PAWN
from ui.model import DOUBLE_TAP_SECONDS

PAGE = {
    "offline": N_("The table cannot be reached. Trying again…"),
    "expired": REFUSALS["no-secret"],
    "name": N_("Name"),
    "you": N_("You"),
    "to-move": N_("To move"),
    "thinking": N_("Thinking time"),
    "picture": N_("The camera's picture"),
    "corner": N_("Corner"),
    "code": N_("The link as a code to scan"),
    "actions": N_("Actions"),
    "reading": N_("Reading the photo…"),
    "not-sent": N_("That did not reach the table. Try again."),
    "sending-again": N_("The photo has not reached the table yet. Keep this page open: it is being sent again."),
    "double-tap": N_("That second tap was ignored."),
    "too-late": N_("That tap came too late, and changed nothing. Look again."),
    "back-again": N_("Go back once more to leave this page."),
    "stay-awake": N_("A locked phone cannot buzz or speak. Keep this page on the screen."),
    "camera-refused": N_("The camera could not be opened. Allow it in the browser's settings for this page."),
    "may-sleep": N_("This browser cannot keep the screen awake. Lengthen the screen's time-out."),
    "voice": N_("Read aloud"),
    "voice-on": N_("Mistakes and scores will be read aloud."),
    "no-voice": N_("This browser has no voice for this language."),
    "tile": N_("tile"),
}


def page_words(language: str) -> dict[str, object]:
    w = Words(language)
    words = {key: w(message) for key, message in PAGE.items()}
    for game in GAMES.values():
        words |= {piece: w.colour(piece) for piece in (*game.colours, *game.prints, MARKER)}
        words |= {PAWN: w(pawn)} if (pawn := terms_of(game.name).pawn) else {}
    return {"language": language, "languages": LANGUAGES, "right_to_left": w.right_to_left, "words": words} | {
        "double_tap_ms": 1000 * DOUBLE_TAP_SECONDS
    }
