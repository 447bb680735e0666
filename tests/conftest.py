from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data beside the checkout."""
    if not (SHARED / "photos").is_dir():
        pytest.skip("needs the outside test data in ../shared")
    return SHARED
