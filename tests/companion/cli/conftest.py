import json
from typing import NamedTuple

import pytest

from companion.cli import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, cause):
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        assert cause in self.err
        assert "Unexpected" not in self.err


@pytest.fixture
def companion(capfd, monkeypatch, tmp_path):
    """Runs a command line in this process, with a data folder of its own."""
    monkeypatch.setenv("AZUL_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("AZUL_DEBUG", raising=False)
    return lambda *arguments: Outcome(run([str(argument) for argument in arguments]), *capfd.readouterr())
