import json

import av
import pytest

from companion.cli import run

SMALL = ["--game", "classic", "--rounds", "1", "--size", "480x270"]


def test_a_film_is_h264_and_as_long_as_its_truth(tmp_path):
    assert run(["simulate", str(tmp_path / "new" / "game.1.mp4"), "--fps", "1", *SMALL]) == 0
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["game.1.json", "game.1.mp4"]
    truth = json.loads((tmp_path / "new" / "game.1.json").read_text())
    with av.open(str(tmp_path / "new" / "game.1.mp4")) as film:
        stream = film.streams.video[0]
        assert (stream.codec_context.name, stream.width, stream.height) == ("h264", 480, 270)
        assert stream.frames == int(truth["seconds"]) + 1


def test_stills_are_numbered_as_in_their_truth(tmp_path):
    assert run(["simulate", str(tmp_path / "game"), "--stills", *SMALL]) == 0
    truth = json.loads((tmp_path / "game.json").read_text())
    assert sorted(int(path.stem) for path in (tmp_path / "game").iterdir()) == list(range(1, truth["seconds"] + 1))


@pytest.mark.parametrize("more", [["--size", "481x270"], ["--size", "big"], ["--fps", "nan"], ["--players", "5"]])
def test_a_bad_option_is_one_line(tmp_path, capsys, more):
    assert run(["simulate", str(tmp_path / "game"), *more]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert more[0] in line and not list(tmp_path.iterdir())


def test_a_folder_with_files_in_it_is_left_alone(tmp_path, capsys):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "0001.jpg").write_text("mine")
    assert run(["simulate", str(tmp_path / "game"), "--stills"]) == 2
    assert "left alone" in capsys.readouterr().err
    assert (tmp_path / "game" / "0001.jpg").read_text() == "mine"
