"""Importing, ratings, erasing and secrets, from the command line."""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import datetime
from itertools import chain
from pathlib import Path
from random import Random

import pytest

from companion.history import Keeping
from companion.journal.backup import make_backup
from companion.journal.journal import Journal
from companion.loop.commands import AddPhoto, Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.rules import GAMES
from companion.settings import SettingsFile
from tests.companion.loop.by_hand import new_game, tell
from tests.companion.tally.games import evening, photos_of
from tests.tracker.table import ROUND, played

STILLS = Path(__file__).parents[2] / "recordings" / "classic-grey-stills"
CAMERA = "rtsp://ann:hunter2@camera.local/tok3n/live"


def totals(*players, started="2026-03-01T20:00:00+00:00", **more):
    """The players come best first."""
    scores = {"scores": [50 - at for at in range(len(players))]}
    return {
        "game": "classic",
        "players": players,
        "rounds": [],
        "kept": "pad",
        "totals": scores,
        "started": started,
    } | more


@pytest.fixture
def bring(companion, tmp_path):
    def call(*records):
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
        return companion("import", tmp_path / "in.jsonl")

    return call


def test_export_then_import_loses_nothing(companion, bring, tmp_path):
    with Journal(old := tmp_path / "old") as journal:
        table = played(ROUND[:1]).take("yellow", 3).put(0, 3).wait(3).say("let_stand").play(*ROUND[1])
        table.say("correct", 1, table.history.turns[0].move._replace(to=4)).say("adjust", [2, 0])
        journal.append(table.events, table.tracker.ledger)
        referee = Referee(journal)
        for game in GAMES:
            new_game(referee, Random(1), game, ("Ann", "", "نیلوفر"))
        tell(referee, Do(Match.new_game, "classic", 2, keeping=Keeping.PHOTOS))
        tell(referee, *(AddPhoto(photo, id) for photo in chain(*photos_of(evening(cubes=False))[3:])))
    exported = [companion("export", number, "--data-dir", old).json for number in range(1, 7)]
    assert exported[0]["flags"] and exported[-1]["provisional"]
    assert bring(*exported, exported[0]).out.startswith("Added: 6 games")
    assert [companion("export", number).json for number in range(1, 7)] == exported
    assert bring(*exported).out == "Here already: 6 games.\n"
    assert companion("import", tmp_path / "in.jsonl", "--data-dir", old).out == "Here already: 6 games.\n"
    assert not companion("games", "--settle", 6, "--json").json[-1]["provisional"]


def test_a_record_that_breaks_the_rules_is_left_out_and_bad_input_stores_nothing(companion, bring):
    bring(totals("Ann", "Bo"), totals("Ann", "ANN")).refused("same name")
    bring(totals("Ann", "Bo", started="last night")).refused("started")
    assert companion("games", "--json").json == []
    illegal = {"game": "classic", "players": 2, "rounds": [{"factories": [["red"] * 4] * 4, "moves": []}] * 2}
    outcome = bring(illegal, totals("Ann", "Bo"), totals("Bo", "Ann"))
    assert outcome.status == 1 and "line 1 is left out" in outcome.err and "Added: 2 games" in outcome.out


def test_a_recording_is_stored_once_with_its_names_and_its_date(companion, tmp_path):
    for file in shutil.copytree(STILLS, stills := tmp_path / "stills").iterdir():
        os.utime(file, (1_700_000_000,) * 2)
    assert "Added" in companion("replay", stills, "--store").err
    assert companion("replay", stills, "--store", "--json", "--name", "Ann", "--name", "Bo").json["players"] == [
        "Ann",
        "Bo",
    ]
    assert "Added" in companion("tally", sorted(stills.iterdir())[-1], "--store", "--name", "Cy").err
    film, photo = companion("games", "--json").json
    assert (film["players"], photo["players"]) == (["Ann", "Bo"], ["Cy", "P2"])
    assert datetime.fromisoformat(film["started"]).timestamp() == 1_700_000_000 and "date_unsure" not in film


def test_ratings_weigh_whom_one_has_beaten_and_unnamed_seats_count_for_nobody(companion, bring):
    days = (f"2021-01-{day:02}T20:00:00+00:00" for day in range(1, 30))
    evenings = [totals("Ann", "P2", started=next(days)) for _ in range(5)]
    evenings += [totals("Bo", "Cy", "Di", "Ann", started=next(days)) for _ in range(2)]
    bring(*evenings, totals("Di", "Cy", started=datetime.now().isoformat()))
    players = {each["name"]: each["by_game"]["classic"] for each in companion("games", "--players", "--json").json}
    assert players.keys() == {"Ann", "Bo", "Cy", "Di"} and players["Ann"]["ratings"][:6] == [1000] * 6
    assert players["Ann"]["wins"] > players["Bo"]["wins"] and players["Bo"]["rating"] > players["Ann"]["rating"]
    assert companion("games", "--players").out.splitlines()[2].split()[0] == "Bo"
    for period in ("tonight", "year"):
        winner, _ = companion("games", "--players", "--json", "--period", period).json
        assert (winner["name"], winner["by_game"]["classic"]["ratings"]) == ("Di", players["Di"]["ratings"][-2:])


def unpacked(backup):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_deleted_game_is_in_no_players_backup_and_an_erased_one_is_nowhere(companion, bring, tmp_path):
    home = tmp_path / "home"
    bring(totals("Ann", "Bo"), totals("Zacharias", "Bo"))
    companion("backup", tmp_path / "a.zip")
    companion("games", "--erase", 2).refused("not among the deleted")
    companion("games", "--delete", 2)
    assert b"Zacharias" in unpacked(make_backup(home)) and b"Zacharias" not in unpacked(make_backup(home, False))
    assert "Found among the deleted games" in companion("restore", tmp_path / "a.zip").out
    assert companion("games", "--erase", 2, "--deleted", "--json").json == []
    assert "Left out, since erased here: 1 game (no. 2)" in companion("restore", tmp_path / "a.zip").out
    assert not any(b"Zacharias" in file.read_bytes() for file in home.iterdir())
    assert "(no. 3)" in bring(totals("Cy", "Bo")).out


def test_no_backup_holds_a_cameras_secret_and_restoring_keeps_the_one_that_is_there(companion, tmp_path):
    (settings := SettingsFile(tmp_path / "home/settings.toml")).change(camera=CAMERA, muted=True)
    settings.path.write_text(settings.path.read_text() + f"# was {CAMERA}\n")
    companion("backup", tmp_path / "a.zip")
    assert not any(word in unpacked((tmp_path / "a.zip").read_bytes()) for word in (b"hunter2", b"tok3n"))
    settings.change(muted=False)
    companion("restore", tmp_path / "a.zip")
    assert (settings.load().camera, settings.load().muted) == (CAMERA, True)


@pytest.mark.parametrize(("table", "column"), [("events", "body"), ("games", "summary")])
def test_a_changed_digit_is_noticed(companion, bring, tmp_path, table, column):
    bring(totals("Ann", "Bo"))
    with closing(sqlite3.connect(tmp_path / "home/games.sqlite3")) as connection, connection:
        connection.execute(f"UPDATE {table} SET {column} = replace({column}, '[50,', '[58,')")
    companion("export", 1).refused("damaged")
    companion("backup", tmp_path / "a.zip").refused("damaged")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
def test_a_killed_save_leaves_no_file_behind(tmp_path):
    killed = "import os, pathlib, sys; from companion.saving import save_whole; os.fsync = os._exit"
    subprocess.run(
        [sys.executable, "-c", f"{killed}; save_whole(pathlib.Path(sys.argv[1]), b'x')", tmp_path / "a"], check=False
    )
    assert list(tmp_path.iterdir()) == []
