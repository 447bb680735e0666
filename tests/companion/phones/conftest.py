import os
import shutil

import pytest

from tests.companion.phones.served import ServedTable


@pytest.fixture
def serve(tmp_path):
    tables = []

    def start(**settings):
        tables.append(ServedTable(tmp_path / "data", **settings))
        return tables[-1]

    yield start
    for table in tables:
        table.close()


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium, for which `table.test` is this machine and no other name exists."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium: sudo apt install chromium")
    from playwright.sync_api import sync_playwright

    offline = ["--no-proxy-server", "--host-resolver-rules=MAP table.test 127.0.0.1,MAP * ~NOTFOUND,EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=program, args=[*offline, *flags])


@pytest.fixture(scope="module")
def browser(launch):
    with launch() as browser:
        yield browser
