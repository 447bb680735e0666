"""Reading the words off a screenshot, with Tesseract."""

import csv
import io
import os
import subprocess

from PIL import Image, ImageChops, ImageOps

ZOOM = 2
BRIGHT = 185  # of 255, in the brightest channel: pale or coloured letters


def find(words: str, picture: Image.Image) -> tuple[int, int] | None:
    """Where these words begin, if they are in the picture. Dark letters, as on a yellow button, are not read."""
    red, green, blue = picture.resize((picture.width * ZOOM, picture.height * ZOOM), Image.Resampling.BICUBIC).split()
    bright = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda level: 255 * (level > BRIGHT))
    wanted, found = words.split(), _read(ImageOps.invert(bright))
    for start, first in enumerate(found):
        if [word["text"].strip(".,:") for word in found[start : start + len(wanted)]] == wanted:
            left, top, width, height = (int(first[side]) for side in ("left", "top", "width", "height"))
            return (left + width // 2) // ZOOM, (top + height // 2) // ZOOM
    return None


def _read(page: Image.Image) -> list[dict[str, str]]:
    page.save(png := io.BytesIO(), "PNG")
    command = ["tesseract", "stdin", "stdout", "--psm", "11", "tsv"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    table = subprocess.run(command, input=png.getvalue(), env=environment, capture_output=True, check=True).stdout
    rows = csv.DictReader(table.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    return [row for row in rows if row["text"].strip()]
