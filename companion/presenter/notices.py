"""The words for the referee's notices."""

from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.violations import violation_sentence
from companion.presenter.words import Words

if TYPE_CHECKING:
    from companion.loop.status import Notice

NOTICES = {
    "refused": N_("That cannot be done now."),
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
    "not-taught": N_("The colours could not be learnt."),
    "fault": N_("The camera was not followed for a moment. The game is safe."),
    "no-phones": N_("The page for phones cannot be served."),
    "case": N_("Touch here to save this round as a test case."),
    "cube": N_("A score cube may be miscounted."),
}
REFUSED = {
    "disk-full": N_("The disk is full, so nothing was changed."),
    "no-storage": N_("The stored games cannot be read or saved just now."),
}
NOT_TAUGHT = {
    "no-board": N_("No board of the printed kit is in view."),
    "covered": N_("The board is covered. Take your hand away."),
    "missing": N_("No counter was seen for {colours}."),
    "mixed": N_("The counters in the row for {colours} differ."),
    "alike": N_("These look too alike: {colours}."),
}


def notice_sentence(w: Words, notice: "Notice") -> str:
    if notice.violation:
        return violation_sentence(w, notice.violation)
    if notice.code == "cube" and notice.player is not None:
        name, (seen, score) = w.name(notice.player), notice.numbers
        return w("{name}'s cube is on {seen}. By the referee's count it is {score}.", name=name, seen=seen, score=score)
    if notice.code == "refused" and notice.detail in REFUSED:
        return w(REFUSED[notice.detail])
    if notice.code == "not-taught" and notice.detail in NOT_TAUGHT:
        return w(NOT_TAUGHT[notice.detail], colours=w.all_of([w.colour(colour) for colour in notice.colours]))
    return w(NOTICES[notice.code]) if notice.code in NOTICES else w.plain(notice.text)
