"""Fails if a shared file names a game or one of its parts: python scripts/check_homes.py"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("companion", "vision", "hardware", "ui")
HOMES = {"classic", "classic_grey", "nine_row", "sintra"}
OWN_WORDS = re.compile(
    r"classic|nine.?row|sintra|glazier|palace|joker|round.colour|(?<![a-z.])strips?(?![a-z]|_white)", re.I
)
EXEMPT = {
    # Each layer's one list of games
    "companion/rules/__init__.py",
    "companion/games/__init__.py",
    "vision/games/registry.py",
    "vision/render/boxes.py",
    "ui/theme.py",  # every piece's paint
    "companion/history/migrations.py",  # the fields that earlier releases stored
}


def main() -> int:
    files = (path.relative_to(ROOT) for name in PACKAGES for path in sorted((ROOT / name).rglob("*")))
    found = [
        f"{path}:{number}: {named[0]} belongs in that game's own folder"
        for path in files
        if path.suffix in (".py", ".js", ".kv") and not HOMES & set(path.parts) and path.as_posix() not in EXEMPT
        for number, line in enumerate((ROOT / path).read_text(encoding="utf-8").splitlines(), 1)
        if (named := OWN_WORDS.search(line))
    ]
    print("\n".join(found) or "No shared file names a game.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
