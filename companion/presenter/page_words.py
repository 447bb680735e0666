"""The words that the page for phones needs beside its views: for a screen reader, and for when things go wrong."""

from companion.presenter.catalogue import LANGUAGES, N_
from companion.presenter.terms import terms_of
from companion.presenter.words import Words
from companion.rules import GAMES, MARKER, PAWN
from ui.model import DOUBLE_TAP_SECONDS

PAGE = {
    "offline": N_("The table cannot be reached. Trying again…"),
    "expired": N_("This link no longer works. Scan the code at the table again."),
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
REFUSALS = {
    "no-secret": PAGE["expired"],
    "watcher": N_("This link can only watch."),
    "other-site": N_("Only the table's own page may do that."),
    "too-many-pages": N_("Too many pages are open: the limit is {limit}. Close one."),
    "too-fast": N_("Too many requests. Wait a moment."),
    "too-large": N_("That is too large: the limit is {limit} kilobytes."),
    "too-slow": N_("That took too long to arrive. Try again."),
    "malformed": N_("The request was not understood."),
    "not-found": N_("There is no such page."),
    "no-game": N_("That game is no longer among the finished games."),
    "lost-place": N_("The page has lost its place. It is catching up."),
    "not-the-camera": N_("This phone is not the table's camera."),
    "not-photos": N_("Start a game that is scored from photos first."),
    "busy": N_("Other photos are still being read. Try again in a moment."),
    "not-a-picture": N_("That file is no picture that can be read. Take the photo again."),
    "too-many-pixels": N_("That photo is too large: the limit is {limit} megapixels."),
    "no-rounds": N_("This game scores at each move, so a photo a round cannot score it."),
    "too-many-photos": N_("This game has too many photos. Take one back first."),
    "not-a-backup": N_("That file is not a whole backup, or it is from a newer release."),
    "no-storage": N_("The stored games cannot be read or saved just now."),
    "no-board": N_("No board was found. Photograph the table from above, with each board whole."),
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


def refusal_sentence(language: str, code: str, limit: int = 0) -> str:
    return Words(language)(REFUSALS[code], limit=limit)
