"""The words for the referee's notices."""

from typing import TYPE_CHECKING

from companion.errors import InputError
from companion.presenter.catalogue import N_
from companion.presenter.refusals import refused_sentence
from companion.presenter.words import Words

if TYPE_CHECKING:
    from companion.loop.status import Notice
    from vision.palette import NotTaught

NOTICES = {
    "resumed": N_("The unfinished game goes on."),
    "disk-full": N_("The disk is full. Play goes on, but is not being saved."),
    "not-saved": N_("The game cannot be saved just now. Play goes on."),
    "saved": N_("All is saved again."),
    "journal-damaged": N_("The file of stored games was damaged, and has been set aside."),
    "no-gpio": N_("The buttons, light or buzzer are not connected. Touch and keys still work."),
    "settings": N_("The settings could not be read or saved."),
    "recording-full": N_("The recording has reached its size limit. Play goes on."),
    "recording-failed": N_("The recording cannot be written. Play goes on."),
    "taught": N_("The colours are learnt."),
    "fault": N_("The camera was not followed for a moment. The game is safe."),
    "no-phones": N_("The page for phones cannot be served."),
    "case": N_("Touch here to save this round as a test case."),
    "cube": N_("{name}'s cube is on {seen}. By the referee's count it is {score}."),
}
NOT_TAUGHT = {
    "no-board": N_("No board of the printed kit is in view."),
    "covered": N_("The board is covered. Take your hand away."),
    "missing": N_("No counter was seen for {colours}."),
    "mixed": N_("The counters in the row for {colours} differ."),
    "alike": N_("These look too alike: {colours}."),
}
# A log has room for the cause, which the screen leaves out.
LOGGED = {
    "disk-full": "{cause}. Play goes on, and is saved as soon as it can be.",
    "not-saved": "{cause}. Play goes on, and is saved as soon as it can be.",
    "recording-full": "{folder} has reached its limit of {megabytes:g} MB. Play goes on.",
    "recording-failed": "Recording into {folder} has stopped: {cause}. Play goes on.",
    "fault": "A picture could not be read ({cause}). The table is being found again.",
    "case": "This round can be saved as a test case, from the page for phones.",
}


def not_taught_sentence(w: Words, error: "NotTaught") -> str:
    return w(NOT_TAUGHT[error.code], colours=w.all_of([w.colour(colour) for colour in error.colours]))


def notice_sentence(w: Words, notice: "Notice") -> str:
    if why := notice.why:
        return refused_sentence(w, why) if isinstance(why, InputError) else not_taught_sentence(w, why)
    if notice.code == "cube":
        return w(NOTICES["cube"], name=w.name(notice.facts["player"]), **notice.facts)
    return w(NOTICES[notice.code])


def notice_line(w: Words, notice: "Notice") -> str:
    if notice.code in LOGGED:
        return LOGGED[notice.code].format(cause=notice.text.rstrip("."), **notice.facts)
    return notice.text or notice_sentence(w, notice)
