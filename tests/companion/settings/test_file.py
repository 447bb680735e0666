import dataclasses
import os
import tomllib

import pytest

from companion.settings import Settings, SettingsError, SettingsFile, data_folder, settings_path
from companion.settings.file import template
from companion.settings.values import KEYS

WRITTEN = '# Café table\nlanguage = "fa"  # for Bibi\nmains_hz = 60\nled_pin = "none"\n'
MEANT = Settings(language="fa", mains_hz=60, led_pin=None)


@pytest.fixture
def file(tmp_path):
    return SettingsFile(tmp_path / "settings.toml")


def test_no_file_and_a_new_file_both_give_the_defaults(file):
    assert file.load() == Settings()
    file.create()
    assert file.load() == Settings()
    assert set(tomllib.loads(template())) == {"version", *KEYS}


@pytest.mark.parametrize(
    "data",
    [
        WRITTEN.encode(),
        WRITTEN.encode("utf-8-sig"),
        WRITTEN.encode("utf-16"),
        WRITTEN.encode("cp1252"),
        WRITTEN.replace("\n", "\r\n").encode(),
        WRITTEN.replace("\n", "\r").encode(),
        WRITTEN.replace('"fa"', "“fa”").replace(" = ", "\u00a0=\u00a0").encode(),
        b'  Language = " Persian"\n\n\tMAINS-HZ = "60"\nled_pin = false',
        'language = "FA"\nmains_hz = "۶۰"\nled_pin = "None"\nundo_pin = "GPIO24"\nwindow_size = "800x480"'.encode(),
    ],
)
def test_files_as_people_save_them_mean_the_same_and_can_be_changed(file, data):
    file.path.write_bytes(data)
    assert file.load() == MEANT
    assert file.change(language="en") == file.load() == dataclasses.replace(MEANT, language="en")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('langauge = "fa"', 'no setting called "langauge". Did you mean language?'),
        ("led = 5", "Did you mean led_pin?"),
        ("zzz = 5", "The settings are language, muted,"),
        ('language = "de"', 'language is "de", but must be "en" or "fa"'),
        ('touch = "mtdv"', 'did you mean "mtdev"?'),
        ("muted = 2", "must be true or false"),
        ("rotation = 45", "must be 0, 90, 180 or 270"),
        ("rotation = false", "must be 0, 90, 180 or 270"),
        ("mains_hz = nan", "50 or 60"),
        ("camera = true", "USB camera's number"),
        ("led_pin = 32", "GPIO (BCM) number"),
        ("confirm_pin = 12", "confirm_pin and led_pin are both GPIO 12"),
        ("window_size = [800]", "such as [800, 480]"),
        ("record_limit_mb = -1", "from 1 to"),
        ("version = 2", "Upgrade"),
        ("[camera]", "Remove the heading [camera]"),
        ("language = fa", 'as in language = "en"'),
        ("language: fa", "Cannot understand `language: fa`"),
        ("fullscreen = true", "fullscreen is set twice"),
        ("Fullscreen = true", "fullscreen is set twice"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_never_overwritten(file, line, complaint):
    file.path.write_text(text := f"fullscreen = false\n\n{line}\n")
    with pytest.raises(SettingsError, match=r"settings\.toml, line 3: ") as raised:
        file.load()
    assert complaint in str(raised.value)
    with pytest.raises(SettingsError):
        file.change(muted=True)
    file.create()
    assert file.path.read_text() == text


@pytest.mark.parametrize(
    ("data", "complaint"),
    [(b"#" * 200_000, "too large"), (bytes(99), "not a text file"), (b"a = " + b"[" * 50_000, "nested too deeply")],
    ids=["large", "binary", "deep"],
)
def test_a_wrong_file_is_refused(file, data, complaint):
    file.path.write_bytes(data)
    with pytest.raises(SettingsError, match=complaint):
        file.load()


def test_a_change_from_the_screen_keeps_comments_permissions_and_other_edits(file):
    file.path.write_text(WRITTEN, encoding="utf-8")
    file.path.chmod(0o600)
    file.change(language="en", muted=True, buzzer_pin=None)
    expected = WRITTEN.replace('"fa"', '"en"') + 'muted = true\nbuzzer_pin = "none"\n'
    assert file.path.read_text(encoding="utf-8") == expected
    assert file.path.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_file_as_it_was(file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    file.create()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(SettingsError, match="No space left"):
        file.change(muted=True)
    assert file.path.read_text() == template()
    assert list(file.path.parent.iterdir()) == [file.path]


def test_settings_lie_beside_the_games(monkeypatch, tmp_path):
    monkeypatch.setenv("AZUL_HOME", str(tmp_path))
    assert data_folder() == tmp_path
    assert settings_path() == tmp_path / "settings.toml"
    assert settings_path(tmp_path / "club") == tmp_path / "club" / "settings.toml"


def test_only_its_owner_may_read_the_file(file):
    file.create()
    assert file.path.stat().st_mode & 0o777 == 0o600
    for touch in (file.create, lambda: file.change(muted=True)):
        file.path.chmod(0o644)  # as the first release left it
        touch()
        assert file.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can save another user's file")
def test_a_change_by_root_does_not_shut_the_owner_out(file):
    file.create()
    os.chown(file.path, 1234, 1234)
    file.change(muted=True)
    assert file.path.stat().st_uid == 1234


def test_a_comment_in_an_old_encoding_survives_a_change(file):
    file.path.write_bytes(comments := "# ميز سارا\n".encode("cp1256") + "# Café\n".encode())
    file.change(muted=True)
    assert file.path.read_bytes() == comments + b"muted = true\n"


@pytest.mark.parametrize(
    "line",
    [
        "camera = rtsp://ann:hunter2@cam.local/live",
        'camera = "rtsp://ann:hunter2@cam.local/live',
        "camera: rtsp://ann:hunter2@cam.local/live",
        "rtsp://ann:hunter2@cam.local/live",
        'camera = ["rtsp://ann:hunter2@cam.local/live"]',
        'language = "http://cam.local/video?user=ann&pwd=hunter2"',
        f"camera = rtsp://ann:hunter2{'x' * 80}@cam.local",
    ],
)
def test_a_mistake_never_shows_a_password(file, line):
    file.path.write_text(line)
    with pytest.raises(SettingsError, match="line 1") as refusal:
        file.load()
    assert "hunter2" not in str(refusal.value)


def test_the_first_releases_file_is_read_as_it_was(shared):
    settings = SettingsFile(shared / "released/bc3a025/settings.toml").load()
    assert settings == Settings(language="fa", mains_hz=60, touch="auto")
