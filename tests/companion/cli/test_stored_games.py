"""`games`, `export`, `backup` and `restore`."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image

from companion.journal.journal import Journal
from companion.journal.shelf import stored_games
from companion.journal.spreadsheet import as_text
from companion.loop.commands import Do
from companion.loop.past_games import DeleteGame, MendName
from companion.loop.referee import Referee
from companion.match import Match
from companion.records.writing import record_of
from tests.companion.loop.by_hand import new_game, play, tell

RELEASED = Path(__file__).parents[2] / "released" / "version-1"
NAMES = ('=1+1,"x"&y', "نیلوفر")


@pytest.fixture
def home(tmp_path):
    """A finished game of classic, one of Sintra, and one under way."""
    rng = Random(3)
    with Journal(tmp_path / "home") as journal:
        referee = Referee(journal)
        for game in ("classic", "sintra"):
            new_game(referee, rng, game, NAMES, steps=30)
            tell(referee, Do(Match.end_game))
        new_game(referee, rng, steps=5)
    return tmp_path / "home"


def records(companion, folder):
    return [companion("export", past.id, "--data-dir", folder).json for past in stored_games(folder)]


def is_of(record, history):
    return record.items() >= json.loads(json.dumps(record_of(history))).items()


def rows(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out.removeprefix("\ufeff"))))


def test_the_spreadsheet_has_every_score_and_no_formula(companion, home):
    outcome, games = companion("games", "--csv"), companion("games", "--json").json
    assert outcome.out.startswith("\ufeffid,")
    assert [row["name"] for row in rows(outcome)] == ["'" + NAMES[0], NAMES[1]] * 2 + ["Ann", "Bo"]
    assert [int(row["score"]) for row in rows(outcome)] == [score for game in games for score in game["scores"]]
    winners = [(int(row["id"]), int(row["player"])) for row in rows(outcome) if row["winner"] == "true"]
    assert winners == [(game["id"], winner) for game in games for winner in game.get("winners", ())]
    assert [row["game"] for row in rows(companion("games", "--csv", "--players"))] == ["sintra"] * 2 + ["classic"] * 2
    companion("games", "--csv", "--json").refused("not both")


def test_with_no_games_the_spreadsheet_has_only_its_heading(companion):
    assert companion("games", "--csv").out.count("\n") == 1


@pytest.mark.parametrize(
    "name", ["=A1", "+1", "-2", "@x", " =A1", "\t=A1", "＝A1", "007", "1/2", "۱۲", "TRUE", "May 5"]
)
def test_a_name_stays_text(name):
    assert as_text(name).startswith("'")


def test_an_ordinary_name_is_left_alone():
    names = ["Ann", "May", "O'Neil", "Jean-Luc", "سارا", "P1", "Mark 2"]
    assert list(map(as_text, names)) == names
    assert as_text("a;=B1") == "a;'=B1"


def test_standings_keep_their_released_fields_and_add_each_game_apart(companion, home):
    games = companion("games", "--json").json
    player = next(each for each in companion("games", "--players", "--json").json if each["name"] == NAMES[1])
    assert (player["games"], player["best"]) == (2, max(game["scores"][1] for game in games[:2]))
    assert {game: own["average"] for game, own in player["by_game"].items()} == {
        game["game"]: game["scores"][1] for game in games[:2]
    }
    assert companion("games", "--players").out.count("Average") == 2


def test_the_link_for_bg_stats_holds_the_play(companion, home):
    game, link = companion("games", "--json").json[1], urlsplit(companion("export", 2, "--bg-stats").out.strip())
    play = json.loads(parse_qs(link.query)["data"][0])
    assert link[:3] == ("https", "app.bgstatsapp.com", "/createPlay.html")
    assert play.keys() >= {"sourceName", "sourcePlayId", "playDate"} and play["game"]["bggId"] == 256226
    assert [(each["name"], each["score"], each["winner"], each["startPlayer"]) for each in play["players"]] == [
        (name, game["scores"][at], at + 1 in game["winners"], at == 0) for at, name in enumerate(NAMES)
    ]
    companion("export", "last", "--bg-stats").refused("unfinished")


def test_a_picture_of_the_result_in_each_language(companion, home, tmp_path):
    for language in ("en", "fa"):
        assert companion("export", 1, "--picture", tmp_path / f"{language}.png", "--language", language).status == 0
    with Image.open(tmp_path / "en.png") as english, Image.open(tmp_path / "fa.png") as persian:
        assert english.width == 1080 and english.size == persian.size and english.tobytes() != persian.tobytes()
    companion("export", 1, "--picture", tmp_path / "missing" / "a.png").refused("Cannot write")


def test_a_backup_taken_during_play_has_the_last_move(companion, home, tmp_path):
    with Journal(home) as journal:
        referee = Referee(journal)
        tell(referee, DeleteGame(1))
        history = play(referee, Random(1), 2).history
        assert companion("backup", tmp_path / "a.zip").status == 0
        companion("restore", tmp_path / "a.zip").refused("already using")
    assert "Added: 2 games" in companion("restore", tmp_path / "a.zip", "--data-dir", tmp_path / "new").out
    assert records(companion, tmp_path / "new") == records(companion, home)
    assert is_of(records(companion, tmp_path / "new")[-1], history)
    assert [game["id"] for game in companion("games", "--deleted", "--json", "--data-dir", tmp_path / "new").json] == [
        1
    ]


def test_a_released_folder_is_restored_before_the_games_that_were_played_since(companion, home, tmp_path):
    old = shutil.copytree(RELEASED, tmp_path / "old")
    (home / "settings.toml").write_text("muted = true")
    since = records(companion, home)
    companion("backup", tmp_path / "a.zip", "--data-dir", old)
    assert "Added: 4 games (no. 4, 5, 6, 7)" in companion("restore", tmp_path / "a.zip").out
    assert records(companion, home) == records(companion, old) + since
    for name in ("settings.toml", "calibration.json"):
        assert (home / name).read_bytes() == (old / name).read_bytes()
    assert (home / "settings.toml.before-1").read_text() == "muted = true"
    assert companion("restore", tmp_path / "a.zip").out == "Here already: 4 games.\n"
    with Journal(home) as journal:
        assert is_of(since[-1], Referee(journal).status.history)


def test_an_old_backup_undoes_nothing_and_a_later_one_completes_a_game(companion, home, tmp_path):
    companion("backup", tmp_path / "early.zip")
    with Journal(home) as journal:
        tell(Referee(journal), MendName(((1, 0),), "Eve"), Do(Match.end_game))
    companion("backup", tmp_path / "late.zip")
    now = records(companion, home)
    assert "Here already: 3" in companion("restore", tmp_path / "early.zip").out and records(companion, home) == now
    for name, said in (("early.zip", "Added: 3"), ("late.zip", "Completed")):
        assert said in companion("restore", tmp_path / name, "--data-dir", tmp_path / "new").out
    assert records(companion, tmp_path / "new") == now


def test_a_backup_makes_good_what_a_damaged_file_lost(companion, home, tmp_path):
    companion("backup", tmp_path / "a.zip")
    before, content = records(companion, home), bytearray((home / "games.sqlite3").read_bytes())
    content[-4096:] = bytes(4096)
    (home / "games.sqlite3").write_bytes(content)
    assert "Here already: 3" not in companion("restore", tmp_path / "a.zip").out
    assert records(companion, home) == before and "moves_lost" not in companion("games", "--json").out


def test_a_bad_backup_is_refused_and_nothing_changes(companion, home, tmp_path):
    companion("backup", good := tmp_path / "good.zip")
    before, bad = records(companion, home), tmp_path / "bad.zip"
    for content in (b"", b"hello", good.read_bytes()[:-200]):
        bad.write_bytes(content)
        companion("restore", bad).refused("not a whole backup")
    for version, cause in ((2, "newer"), (1, "damaged")):
        with zipfile.ZipFile(bad, "w") as archive:
            archive.writestr("azul-backup.json", json.dumps({"version": version}))
            archive.writestr("games.sqlite3", "no database at all")
        companion("restore", bad).refused(cause)
    companion("backup", home / "games.sqlite3").refused(".zip")
    assert records(companion, home) == before
