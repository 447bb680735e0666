"""Fail if a wheel lacks a file of the four packages: python packaged.py WHEEL SOURCE_FOLDER"""

import sys
from pathlib import Path
from zipfile import ZipFile

wheel, source = map(Path, sys.argv[1:])
files = {
    file.relative_to(source).as_posix()
    for package in ("companion", "hardware", "ui", "vision")
    for file in (source / package).rglob("*")
    if file.is_file()
}
if missing := sorted(files - set(ZipFile(wheel).namelist())):
    sys.exit(f"Add these to package-data in pyproject.toml: {', '.join(missing)}")
