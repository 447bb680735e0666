"""Past games on the page: what it opens, saves and sends back."""

import io
import json
import zipfile
from random import Random

import pytest

from companion.journal.backup import make_backup
from companion.journal.journal import Journal
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.match import Match
from tests.companion.loop.by_hand import new_game, tell
from tests.companion.phones.served import WirePage, ask


def store_a_game(folder, names):
    with Journal(folder) as journal:
        referee = Referee(journal)
        new_game(referee, Random(1), names=names, steps=14)
        tell(referee, Do(Match.end_game))
    return folder


@pytest.fixture
def table(tmp_path, serve):
    (store_a_game(tmp_path / "data", ("Ann", "Bo")) / "settings.toml").write_text("muted = true")
    return serve(camera=None)


def past_games(table, **query):
    page = WirePage(table.url, **query)
    page.tap("menu", "menu")
    page.tap("past", "past-games")
    return page


def links(view):
    return {choice["id"]: choice.get("link") for choice in view["body"]["choices"]}


def test_a_phone_opens_a_game_mends_a_name_and_gets_the_picture(table):
    page = past_games(table, language="fa")
    page.tap("game-1", "past-game")
    page.tap("names", "past-names")
    page.tap("name-0", "keyboard")
    page.tap("done", text="سارا")
    page.wait(lambda view: view["kind"] == "past-names" and "سارا" in view["body"]["rows"][0]["label"])
    page.tap("back", "past-game")
    offered = links(page.tap("share", "share"))
    assert offered["bg-stats"].startswith("https://app.bgstatsapp.com/") and offered["picture"].endswith("=fa")
    assert ask(table.url + offered["picture"]).read().startswith(b"\x89PNG")
    assert [ask(f"{table.url}result.png?game={game}").status for game in ("2", "x", "")] == [404] * 3


def test_a_phone_saves_every_game_but_not_the_settings_and_a_watcher_nothing(table):
    offered = links(past_games(table).tap("manage", "manage-games"))
    assert b",Ann," in ask(table.url + offered["spreadsheet"]).read()
    with zipfile.ZipFile(io.BytesIO(ask(table.url + offered["backup"]).read())) as archive:
        assert archive.namelist() == ["azul-backup.json", "games.sqlite3"]
    watch = table.status.links.watch_url
    assert [ask(watch + route).status for route in ("games.csv", "backup.zip", "result.png?game=1")] == [403] * 3
    assert ask(watch + "restore", "POST", b"").status == 403


def test_a_phone_restores_a_backup_while_a_game_goes_on(table, tmp_path):
    backup, page = make_backup(store_a_game(tmp_path / "other", ("Cy", "Di"))), past_games(table)
    assert json.load(page.post("restore", b"a photo", "application/octet-stream"))["code"] == "not-a-backup"
    table.tell(Do(Match.new_game, "classic", 2))
    history = table.history
    assert json.load(page.post("restore", backup, "application/octet-stream"))["message"] == "Added: 1 game (no. 3)."
    page.wait(lambda view: len(view["body"]["rows"]) == 2)
    assert (table.history, table.status.shelf.present) == (history, 2)
    assert json.load(page.post("restore", backup, "application/octet-stream"))["message"] == "Here already: 1 game."


def test_in_a_browser_a_backup_is_saved_and_sent_back_and_the_picture_opens(table, browser):
    from tests.companion.phones.handset import Handset  # it needs Playwright

    with Handset(browser, table.url) as phone:
        phone.tap("menu", "past", "manage").shows("manage-games")
        with phone.page.expect_download() as download:
            phone.page.locator("[data-link=backup]").tap()
        assert download.value.suggested_filename == "azul-backup.zip"
        with phone.page.expect_file_chooser() as chooser:
            phone.tap("restore")
        chooser.value.set_files(download.value.path())
        phone.says("Here already", "#trouble").tap("back", "game-1").shows("past-game").tap("share").shows("share")
        with phone.context.expect_page() as opened:
            phone.page.locator("[data-link=picture]").tap()
        opened.value.wait_for_load_state()
        assert opened.value.locator("img").evaluate("image => image.naturalWidth") == 1080
