import pytest

from companion.errors import StorageError
from companion.journal.calibration import FILE_NAME, UNCALIBRATED, Calibration, load_calibration, save_calibration
from vision.palette import Palette


def test_corners_and_colours_are_remembered(tmp_path):
    assert load_calibration(tmp_path) == UNCALIBRATED
    calibration = Calibration((((0, 0), (9.5, 0), (9, 9), (0, 9)),), Palette({"red": (200, 10, 30)}), (640, 480))
    save_calibration(tmp_path, calibration)
    assert load_calibration(tmp_path) == calibration


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "corners": [[[1, 2]]]}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, text, cause):
    (tmp_path / FILE_NAME).write_text(text)
    with pytest.raises(StorageError, match=cause):
        load_calibration(tmp_path)
