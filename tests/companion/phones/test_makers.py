"""What the watcher's link gives other programs, and the manual's recipes."""

import json
import subprocess
import sys
from pathlib import Path

import yaml
from jinja2 import Template
from playwright.sync_api import expect

from companion.cli import run
from companion.cli.table import announcer
from companion.loop.commands import Do, RenewLinks
from companion.loop.status import Status
from companion.match import Match
from companion.rules import Move
from tests.companion.phones.served import ask
from tests.tracker.table import DEAL, tiles

RECIPES = Path(__file__).parents[3] / "docs" / "recipes"
START = Do(Match.new_game, "classic", 2, ("<i>Ann", "Bo")), Do(Match.enter_deal, tuple(map(tiles, DEAL.split())))
MOVE = Do(Match.enter_move, Move(0, 0, "red", 2))


def test_home_assistants_sensor_names_the_player_to_move(serve):
    [sensor], table = yaml.safe_load((RECIPES / "home_assistant.yaml").read_text())["sensor"], serve()
    url = sensor["resource"].replace("http://TABLE:8420/SECRET/", table.status.links.watch_url)
    for commands, name in (((), "nobody"), (START, "<i>Ann"), ((MOVE,), "Bo")):
        table.tell(*commands)
        state = json.load(ask(url))
        assert Template(sensor["value_template"]).render(value_json=state) == name
        assert state.keys() >= set(sensor["json_attributes"])
    assert (state["scores"], state["round"], state["flag"], state["provisional"]) == ([0, 0], 1, None, False)


def test_the_turn_light_hears_each_move_until_the_links_are_renewed(serve):
    table = serve()
    command = [sys.executable, RECIPES / "turn_light.py", table.status.links.watch_url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"no_proxy": "*"}) as light:
        assert light.stdout.readline() == "Listening.\n"
        table.tell(*START, MOVE)
        assert [light.stdout.readline() for _ in range(2)] == ["Player 1 took 3.\n", "Player 2 is next.\n"]
        table.tell(RenewLinks())
        assert light.stdout.read() == ""


def test_the_scoreboard_for_streams_is_clear_and_has_no_controls(browser, serve):
    table = serve()
    with browser.new_page() as page:
        page.goto(table.status.links.watch_url + "stream.html")
        table.tell(*START, MOVE)
        expect(page.locator("p")).to_have_text(["<i>Ann0", "Bo0"])
        expect(page.locator(".lit")).to_have_text("Bo0")
        for part in ("html", "body"):
            expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        assert page.locator("button, a, input").count() == 0


def test_the_links_stay_out_of_the_log_and_the_owner_can_ask_for_them(serve, capsys, monkeypatch):
    table = serve()
    announcer(False, asked_for_links=False)(Status(), table.status, ())
    monkeypatch.setenv("JOURNAL_STREAM", "8:1234")
    announcer(False)(Status(), table.status, ())
    said = "".join(capsys.readouterr())
    assert "companion link" in said and "http" not in said and "█" not in said
    assert run(["link", table.settings.phones_address, "--data-dir", str(table.folder)]) == 0
    assert table.url in capsys.readouterr().out
