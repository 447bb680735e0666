"""Boot the appliance in a virtual machine, and check it from outside. `sudo make boot` runs this."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import suppress
from pathlib import Path

from scripts.boot.appliance import Appliance
from scripts.boot.checks import STORIES
from scripts.boot.machine import SCREEN, Failed, Machine, kvm_works

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
LAST_RELEASE = "af06a8e"
PRODUCT = ("install.sh", "uninstall.sh", "pyproject.toml", "README.md")
PRODUCT_FOLDERS = ("companion", "hardware", "ui", "vision", "scripts", "systemd", "tests/companion/loop")


def lay_out(shared: Path, release: str) -> None:
    """What the guest sees in /mnt: both versions, and the virtual devices."""
    for name in ("old", "new"):
        (shared / name).mkdir(parents=True)
    git = ["git", "-c", f"safe.directory={CHECKOUT}", "archive", release]
    archive = subprocess.run(git, cwd=CHECKOUT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x", "-C", shared / "old"], input=archive, check=True)
    for name in PRODUCT:
        shutil.copy(CHECKOUT / name, shared / "new")
    for name in PRODUCT_FOLDERS:
        shutil.copytree(CHECKOUT / name, shared / "new" / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(HERE / "guest", shared / "guest")


def build_image(image: Path, shared: Path) -> None:
    """Unless the one that is there was built from the same recipe."""
    projects = (tomllib.loads((shared / age / "pyproject.toml").read_text(encoding="utf-8")) for age in ("old", "new"))
    wheels = sorted({requirement for project in projects for requirement in project["project"]["dependencies"]})
    packages = subprocess.check_output([CHECKOUT / "install.sh", "--pc", "--console", "--list-packages"])
    recipe = hashlib.sha256((HERE / "image.sh").read_bytes() + packages + " ".join(wheels).encode()).hexdigest()
    if not (image / recipe).exists():
        print("Building the image. This takes some minutes, once.", flush=True)
        shutil.rmtree(image, ignore_errors=True)
        subprocess.run([HERE / "image.sh", image, sys.executable, *wheels], check=True)
        (image / recipe).touch()


def run_story(name: str, machine: Machine, results: Path) -> bool:
    pi = Appliance(machine, results)
    try:
        machine.switch_on()
        machine.run("/mnt/guest/fit.sh {} {}".format(*SCREEN))
        for check in STORIES[name]:
            print(f"{check.__name__.replace('_', ' ').capitalize():80}", end="", flush=True)
            began = time.monotonic()
            check(pi)
            print(f"ok ({time.monotonic() - began:.0f} s)", flush=True)
    except Failed as failure:
        print(f"FAILED\n{failure}", flush=True)
        with suppress(Failed):
            pi.keep(machine.screen(), "failure")
            (results / f"{name}-journal.log").write_text(machine.run("journalctl | tail -n 300"), encoding="utf-8")
        return False
    finally:
        machine.pull_the_plug()
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.boot", description=__doc__)
    parser.add_argument("--only", choices=STORIES, help="run one of the two lists of checks")
    parser.add_argument("--release", default=LAST_RELEASE, help="the commit to upgrade from")
    parser.add_argument("--emulate", action="store_true", help="do not try KVM, as inside another virtual machine")
    parser.add_argument("--folder", type=Path, default=CHECKOUT / "build/boot", help="for the image and the results")
    options = parser.parse_args()
    if os.geteuid() or os.uname().machine != "x86_64":
        sys.exit("Run this as root, on an x86 computer with Debian or Ubuntu: sudo make boot")
    os.umask(0o022)
    image, results = options.folder.resolve() / "image", options.folder.resolve() / "results"
    shutil.rmtree(results, ignore_errors=True)
    results.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:  # a short path for sockets, and not in memory
        lay_out(shared := Path(scratch, "shared"), options.release)
        build_image(image, shared)
        if emulated := options.emulate or not kvm_works(image):
            print("Without KVM the processor is emulated, so the watchdog is given 120 seconds.")
        passed = []
        for name in [options.only] if options.only else STORIES:
            (folder := Path(scratch, name)).mkdir()
            machine = Machine(image, folder, shared, results / f"{name}-console.log", emulated)
            passed.append(run_story(name, machine, results))
    print(f"{'All passed' if all(passed) else 'Some failed'}. The screenshots and logs are in {results}.")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
