from pathlib import Path

import pytest

from companion.computer.kept_reviews import review_key

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data beside the checkout."""
    if not (SHARED / "photos").is_dir():
        pytest.skip("needs the outside test data in ../shared")
    return SHARED


@pytest.fixture
def fresh_reviews(tmp_path, monkeypatch):
    """No review has been kept, and a new one is quick."""
    monkeypatch.setattr("companion.computer.review.SECONDS_A_PLAYER", 0.1)
    monkeypatch.setattr("companion.computer.kept_reviews._file", lambda game: tmp_path / f"{review_key(game)}.json")
