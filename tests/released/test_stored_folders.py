"""A data folder that an earlier release wrote opens whole.

`version-1/` was written by release bc3a025: four games, with their exports of that time, settings and a calibration.
"""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from companion.cli import run
from companion.history import History
from companion.journal import old_photos
from companion.journal.calibration import load_calibration
from companion.journal.journal import Journal
from companion.journal.shelf import stored_games, stored_history
from companion.loop.commands import Do
from companion.loop.past_games import ResumeGame
from companion.loop.referee import Referee
from companion.loop.status import About
from companion.match import Match
from companion.settings import SettingsFile, settings_path

STORED = ("games.sqlite3", "exports.jsonl", "settings.toml", "calibration.json")


@pytest.fixture(params=["own", "outside"])
def folder(request, tmp_path):
    """A copy, since opening a folder may write to it."""
    source = Path(__file__).parent / "version-1"
    if request.param == "outside":
        source = request.getfixturevalue("shared") / "released" / "bc3a025"
    for name in STORED:
        shutil.copyfile(source / name, tmp_path / name)
    return tmp_path


def exports(folder):
    return [json.loads(line) for line in (folder / "exports.jsonl").read_text(encoding="utf-8").splitlines()]


def without_additions(fields):
    return {
        key: value
        for key, value in fields.items()
        if not key.startswith(("provisional", "uid", "first_id", "started", "date_unsure"))
    }


def test_every_game_is_exported_as_it_was(folder, capsys):
    now = []
    for past in stored_games(folder):
        assert run(["export", str(past.id), "--data-dir", str(folder)]) == 0
        now.append(json.loads(capsys.readouterr().out))
    assert [without_additions(record) for record in now] == exports(folder)


def test_the_old_exports_still_score_the_same(folder, capsys):
    assert run(["score", str(folder / "exports.jsonl"), "--json"]) == 0
    scored = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [record.get("final_scores") for record in scored] == [old.get("final_scores") for old in exports(folder)]


def test_the_unfinished_game_is_resumed_and_can_be_added_to(folder):
    games = stored_games(folder)
    steps = stored_history(folder, games[-1].id).steps
    with Journal(folder) as journal:
        referee = Referee(journal)
        assert [notice.code for notice in referee.status.notices] == [About.RESUMED]
        referee.submit(Do(Match.end_game))
        referee.obey()
    history = stored_history(folder, games[-1].id)
    assert history.over and history.steps[:-1] == steps and stored_games(folder)[:-1] == games[:-1]


def test_every_setting_keeps_its_value(folder):
    written = tomllib.loads(settings_path(folder).read_text(encoding="utf-8"))
    del written["version"]
    settings = SettingsFile(settings_path(folder)).load()
    written |= {"touch": "auto"} if written.get("touch") == "mouse" else {}  # which has always meant the same
    spelt = {key: "none" if (value := getattr(settings, key)) is None else value for key in written}
    assert json.loads(json.dumps(spelt)) == written | {"camera": str(written["camera"])}


def test_the_calibration_keeps_its_corners_and_colours(folder):
    written, calibration = json.loads((folder / "calibration.json").read_text()), load_calibration(folder)
    assert [[list(corner) for corner in board] for board in calibration.corners] == written["corners"]
    assert list(calibration.picture_size) == written["picture_size"]
    assert (calibration.palette and calibration.palette.fields()) == written["palette"]


@pytest.fixture(params=["by-hand", "pad-and-photos", "renamed"])
def later_folder(request, shared, tmp_path):
    shutil.copytree(shared / "released" / "af06a8e" / request.param, tmp_path / "data", copy_function=shutil.copyfile)
    (tmp_path / "data").chmod(0o755)
    return tmp_path / "data"


def test_a_folder_of_the_third_release_lists_and_exports_as_it_did(later_folder, capsys):
    with Journal(later_folder) as journal:
        Referee(journal)
    assert run(["games", "--json", "--data-dir", str(later_folder)]) == 0
    listed = json.loads(capsys.readouterr().out)
    then = json.loads((later_folder / "games.json").read_text("utf-8"))
    assert all(new.items() >= old.items() for new, old in zip(listed[: len(then)], then, strict=True))
    for old in exports(later_folder):
        assert run(["export", str(old["id"]), "--data-dir", str(later_folder)]) == 0
        assert without_additions(json.loads(capsys.readouterr().out)) == old["record"]


@pytest.mark.long
def test_each_unfinished_game_of_photos_from_that_release_goes_on_with_its_scores(later_folder):
    with Journal(later_folder) as journal:
        referee = Referee(journal)
        for past in [past for past in stored_games(later_folder) if past.summary.left]:
            before = stored_history(later_folder, past.id)
            referee.submit(ResumeGame(past.id))
            referee.obey()
            history = referee.status.history
            assert history.state.scores == before.state.scores
            assert bool(history.photos) == (before.by_photos and bool(before.rounds))


@pytest.mark.long
def test_the_photos_file_of_that_release_is_taken_in_unless_that_would_change_the_points(shared):
    folder = shared / "released" / "af06a8e" / "pad-and-photos"
    stored = stored_history(folder, 40)
    old = json.loads((folder / "photos.json").read_text())["photos"]
    read_now = Match([stored.started, *old_photos._evidence(stored, [photo for _, photo in old])]).history
    for history, count in ((History.of([stored.started, *read_now.steps]), len(old)), (stored, len(stored.steps))):
        resumed = Match([history.started, *history.steps, *old_photos.missing_evidence(history, folder)]).history
        assert (len(resumed.photos), resumed.result.scores) == (count, history.result.scores)
