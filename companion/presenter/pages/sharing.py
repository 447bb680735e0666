"""Getting things out of the table. A phone is given links, and the table's own screen shows each as a code to scan."""

from dataclasses import dataclass
from functools import partial

from companion.journal.bg_stats import play_link
from companion.loop.commands import ChangeSettings
from companion.presenter.context import Context
from companion.presenter.pages.phones import InvitationPage, invite, qr_modules
from ui.model import Button, Invitation, Prompt, View

PICTURE, SPREADSHEET, BACKUP, CASE = "result.png", "games.csv", "backup.zip", "case.zip"  # the routes


def _code(kind: str, label: str, text: str, link: str, c: Context) -> View:
    w, links = c.w, c.status.links
    if "://" in link:
        body = Invitation(label, text, link, qr_modules(link), link.split("/")[2])
    elif links:
        url = links.url + link
        body = Invitation(label, w("Scan this with a phone on the same network."), url, qr_modules(url), text)
    elif c.status.settings.phones:
        return InvitationPage()(c)
    else:
        on = c.button("on", w("Switch on"), partial(c.submit, ChangeSettings({"phones": True})), tone="primary")
        prompt = Prompt(label, w("A phone fetches this from the table's page, which is switched off."))
        return c.view("phones-off", w("Share"), prompt, c.back_button(), on)
    return c.view(kind, w("Share"), body, c.back_button())


def _offer(c: Context, id: str, label: str, detail: str, link: str) -> Button:
    if c.visitor:
        return Button(id, label, detail, link=link)
    text = c.w("Scan this with a phone that has the app.") if "://" in link else link.partition("?")[0]
    return c.button(id, label, partial(c.open, partial(_code, f"share-{id}", label, text, link)), detail=detail)


@dataclass
class Share:
    id: int

    def __call__(self, c: Context) -> View | None:
        w, past = c.w, c.status.shelf.find(self.id)
        if past is None or not past.summary.finished:
            return None
        picture = f"{PICTURE}?game={past.id}&language={w.language}"
        choices = (
            _offer(c, "picture", w("A picture of the result"), w("The winner, the boards and the chart"), picture),
            _offer(c, "bg-stats", w("Log it in {app}", app=w.plain("BG Stats")), w("Opens the app"), play_link(past)),
        )
        return c.choice("share", w("Share"), "", choices)


def case_page(c: Context) -> View | None:
    w, stretch = c.w, c.status.disputed
    if stretch is None:
        return None
    text = w(
        "It has that round's pictures, cropped to the table, and the moves as you gave them. Nothing is sent anywhere."
    )
    save = _offer(c, "case", w("Save the test case"), w("Round {number}", number=stretch.round + 1), CASE)
    return c.view(
        "case", w("Test case"), Prompt(w("Help the camera to do better"), text, choices=(save,)), c.back_button()
    )


def _how_to_restore(c: Context) -> View:
    w = c.w
    text = w(
        "Open the table's page on the phone that has the backup. There, choose Past games, Manage, Restore a backup."
    )
    phones = c.button("phones", w("Phones"), partial(invite, c), tone="primary")
    return c.view("restore-games", w("Past games"), Prompt(w("Restore a backup"), text), c.back_button(), phones)


def keeping(c: Context) -> list[Button]:
    """All the games at once."""
    w = c.w
    if c.status.shelf.folder is None:
        return []
    label, detail = w("Restore a backup"), w("Adds the games that are missing")
    restore = Button("restore", label, detail, does="restore")
    return [
        _offer(c, "spreadsheet", w("All games as a spreadsheet"), w("A row for each player of each game"), SPREADSHEET),
        _offer(c, "backup", w("Save a backup"), w("Every game, move by move"), BACKUP),
        restore if c.visitor else c.button("restore", label, partial(c.open, _how_to_restore), detail=detail),
        *([c.button("case", w("Test case"), partial(c.open, case_page))] if c.status.disputed else []),
    ]
