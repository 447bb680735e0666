"""Giving memory back."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's C library needs telling")

IN_A_FRESH_PROCESS = """
from companion.bench.processes import megabytes
from hardware.memory import give_back

kept = [(bytearray(60_000), bytearray(600)) for _ in range(1000)]
kept = [small for _, small in kept]
before = megabytes("VmRSS")
give_back()
print(before - megabytes("VmRSS"))
"""


def test_freed_memory_between_things_that_stay_is_given_back():
    assert float(subprocess.check_output([sys.executable, "-c", IN_A_FRESH_PROCESS])) > 30
