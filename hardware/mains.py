"""The mains frequency, from the country of the computer's time zone."""

import os
from contextlib import suppress
from pathlib import Path

ZONES, LOCAL = Path("/usr/share/zoneinfo"), Path("/etc/localtime")
# Japan has both, and one time zone. It is left at the 50 of Tokyo.
SIXTY = [
    "AG",
    "AI",
    "AS",
    "AW",
    "BM",
    "BR",
    "BS",
    "BZ",
    "CA",
    "CO",
    "CR",
    "CU",
    "DO",
    "EC",
    "FM",
    "GT",
    "GU",
    "GY",
    "HN",
    "HT",
    "KN",
    "KR",
    "KY",
    "LR",
    "MH",
    "MP",
    "MS",
    "MX",
    "NI",
    "PA",
    "PE",
    "PF",
    "PH",
    "PR",
    "PW",
    "SA",
    "SR",
    "SV",
    "SX",
    "TC",
    "TT",
    "TW",
    "US",
    "VE",
    "VG",
    "VI",
]


def local_mains() -> int:
    """50 where the zone is not known."""
    zone = os.environ.get("TZ", "").removeprefix(":") or LOCAL
    with suppress(OSError):
        name = (ZONES / zone).resolve().as_posix().partition("/zoneinfo/")[2]
        rows = (line.split("\t") for line in (ZONES / "zone.tab").read_text(encoding="utf-8").splitlines())
        if name.startswith(("US/", "Canada/")) or any(row[0] in SIXTY and row[2] == name for row in rows):
            return 60
    return 50
