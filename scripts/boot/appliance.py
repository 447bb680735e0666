"""The installed product, as a person at the table and one at a terminal meet it."""

import json
from pathlib import Path

from PIL import Image

from scripts.boot.machine import SCREEN, Failed, Machine, eventually
from scripts.boot.reading import find

SETTINGS = "/var/lib/azul/settings.toml"
DROP_INS = "/etc/systemd/system/azul.service.d"
SCREEN_SECONDS = 300


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


class Appliance:
    def __init__(self, machine: Machine, screenshots: Path) -> None:
        self.machine, self.run = machine, machine.run
        self.turned = 0  # degrees by which the picture must be turned to be read
        self._screenshots = screenshots

    def install(self, version: str, compiling: bool = True) -> None:
        """The service is then on its way up. An emulator takes half an hour to compile the engine."""
        if self.machine.emulated:  # many times slower than a Pi
            self.run(rf"printf '[Service]\nWatchdogSec=120\nTimeoutStartSec=600\n' >{DROP_INS}/slow.conf")
        self.run(f"NUMBA_DISABLE_JIT={int(not compiling)} /mnt/{version}/install.sh --pc", seconds=3600)

    def set(self, **settings: object) -> None:
        for key, value in settings.items():
            self.run(f"sed -i 's|^{key} = .*|{key} = {json.dumps(value)}|' {SETTINGS}")

    def unit(self, name: str) -> str:
        return self.run(f"systemctl show azul --value --property {name}")

    def log(self) -> str:
        """Of the service's present run."""
        return self.run(f"journalctl --output cat _SYSTEMD_INVOCATION_ID={self.unit('InvocationID')}")

    def doctor(self) -> dict[str, dict[str, str]]:
        return {found["part"]: found for found in json.loads(self.run("companion doctor --json", check=False))}

    def diagnoses(self, part: str, words: str) -> None:
        found = self.doctor()[part]
        expect(found["health"] == "fault" and words in found["message"], f"The doctor says {found}, not: {words}")

    def store_games(self, version: str) -> None:
        self.run(f"cd /; runuser -u azul -- /opt/azul/current/bin/python /mnt/guest/store_games.py /mnt/{version}")

    def stored_moves(self) -> int:
        return sum(len(round_["moves"]) for round_ in json.loads(self.run("companion export last"))["rounds"])

    def announced_moves(self) -> int:
        return self.run("journalctl --unit azul --output cat").count('"type": "move"')

    def enter_a_move(self) -> None:
        """By hand, taking the first of each choice that the screen offers."""
        before = self.announced_moves()

        def announced() -> bool:
            if not (done := self.announced_moves() > before):
                self.machine.press("ret")
            return done

        eventually("a move to be announced", announced, SCREEN_SECONDS)

    def shows(self, words: str, screenshot: str = "") -> tuple[int, int]:
        """Wait for these words, and say where on the panel they are."""

        def look() -> tuple[tuple[int, int], Image.Image] | None:
            picture = self.machine.screen()
            place = find(words, picture.rotate(self.turned, expand=True))
            return (place, picture) if place else None

        (x, y), picture = eventually(f'"{words}" on the screen', look, SCREEN_SECONDS)
        if screenshot:
            self.keep(picture, screenshot)
        return {0: (x, y), 90: (SCREEN[0] - y, x), 270: (y, SCREEN[1] - x)}[self.turned]

    def keep(self, picture: Image.Image, name: str) -> None:
        picture.save(self._screenshots / f"{len(list(self._screenshots.glob('*.png'))) + 1:02}-{name}.png")

    def touch(self, words: str) -> None:
        self.run("echo {} {} >/run/finger".format(*self.shows(words)))

    def push(self, pin: int, seconds: float = 0.3) -> None:
        """Join a pin to ground."""
        pull = f"/run/header/sim_gpio{pin}/pull"
        self.run(f"echo pull-down >{pull}; sleep {seconds}; echo pull-up >{pull}")

    def level(self, pin: int) -> str:
        return self.run(f"cat /run/header/sim_gpio{pin}/value")
