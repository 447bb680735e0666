from pathlib import Path

from companion.settings.values import KEYS


def test_every_setting_is_in_the_manual():
    page = (Path(__file__).resolve().parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []
