import pytest

from companion.errors import StorageError
from companion.journal.calibration import FILE_NAME, UNCALIBRATED, Calibration, load_calibration, save_calibration
from vision.palette import Palette


def test_corners_and_colours_are_remembered(tmp_path):
    assert load_calibration(tmp_path) == UNCALIBRATED
    calibration = Calibration((((0, 0), (9.5, 0), (9, 9), (0, 9)),), Palette({"red": (200, 10, 30)}), (640, 480))
    save_calibration(tmp_path, calibration)
    assert load_calibration(tmp_path) == calibration


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_save_it_its_own_way(tmp_path, encoding):
    text = '{"version": 1,\r\n"palette": {"version": 1, "colors": {"Red": "#C80A1E "}}}'
    (tmp_path / FILE_NAME).write_bytes(text.encode(encoding))
    assert load_calibration(tmp_path).palette == Palette({"red": (200, 10, 30)})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "corners": [[[1, 2]]]}', "damaged"),
        ("[" * 50_000, "damaged"),
        ('{"version": 1, "palette": [1]}', "damaged"),
        ('{"version": 1, "palette": {"version": 1}}', "damaged"),
        ('{"version": 1, "palette": {"version": 1, "colors": {}}}', "damaged"),
        ('{"version": 1, "palette": {"version": 2, "colours": {"red": "#c80a1e"}}}', "damaged"),
        ('{"version": 1, "palette": {"version": 1, "colours": {"red": "#12"}}}', "damaged"),
        ('{"version": 1, "palette": {"version": 1, "colours": {"red": 7}}}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, text, cause):
    (tmp_path / FILE_NAME).write_text(text)
    with pytest.raises(StorageError, match=cause):
        load_calibration(tmp_path)
