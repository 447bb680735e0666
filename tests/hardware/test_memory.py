"""Sound files, decoded by a process that is allowed less and less memory; and giving memory back."""

import subprocess
import sys

import cv2
import pytest

from companion.bench.processes import megabytes
from hardware.memory import give_back
from tests.hardware.media import card, write_film

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")

SQUEEZED = """
import resource, sys
import cv2
from PIL import Image
from hardware.errors import BadFile
from hardware.memory import is_out_of_memory
from hardware.pictures import load_picture
from hardware.videos import Video
from pathlib import Path
cv2.setNumThreads(0)
Image.init()
path = Path(sys.argv[1])
for spare in (2, 10, 25, 50, 80, 2000):
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare * 10**6, resource.RLIM_INFINITY))
    try:
        print(len([frame.picture().shape for frame in Video(path)] if path.suffix == ".mp4" else load_picture(path)))
    except BadFile as error:
        print(error)
    except Exception as error:
        print("not enough memory" if is_out_of_memory(error) else repr(error))
    resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
"""


@pytest.mark.parametrize("name", ["a.jpg", "progressive.jpg", "a.png", "a.webp", "a.mp4"])
def test_a_lack_of_memory_is_never_called_damage(tmp_path, name):
    path, whole = tmp_path / name, "3000"
    if name == "a.mp4":
        write_film(path, [card(1920, 1080)] * 4)
        whole = "4"
    else:
        cv2.imwrite(str(path), card(4000, 3000), [cv2.IMWRITE_JPEG_PROGRESSIVE, 1] if "progressive" in name else [])
    done = subprocess.run([sys.executable, "-c", SQUEEZED, path], capture_output=True, text=True, check=True)
    first, *others, last = done.stdout.splitlines()
    assert "not enough memory" in first
    assert [line for line in others if "not enough memory" not in line and line != whole] == []
    assert last == whole


def test_freed_memory_between_things_that_stay_is_given_back():
    kept = [(bytearray(60_000), bytearray(600)) for _ in range(1000)]
    kept = [small for _, small in kept]
    before = megabytes("VmRSS")
    give_back()
    assert megabytes("VmRSS") < before - 30 and kept
