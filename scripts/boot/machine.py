"""The virtual machine: its power switch, its display, its keyboard and a root shell. It has no network."""

import asyncio
import base64
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image
from qemu.qmp import QMPClient, QMPError

QEMU = ("qemu-system-x86_64", "-nodefaults", "-nic", "none", "-display", "none", "-smp", "1", "-m", "2048")
KVM = ("-accel", "kvm", "-cpu", "host")
EMULATION = ("-accel", "tcg", "-cpu", "Nehalem")  # the least that the wheels need; emulated AVX is slower than none
SCREEN = (800, 480)
PATIENCE = 600  # seconds; only a failure waits this long
KEY_NAMES = {" ": "spc", "\n": "ret"}

T = TypeVar("T")


class Failed(Exception):
    """The guest is not as it should be."""


def eventually(what: str, found: Callable[[], T | None], seconds: float = PATIENCE) -> T:
    deadline = time.monotonic() + seconds
    while not (result := found()):
        if time.monotonic() > deadline:
            raise Failed(f"Waited {seconds:.0f} seconds for {what}.")
        time.sleep(2)
    return result


def kvm_works(image: Path) -> bool:
    """Inside another virtual machine, /dev/kvm may open and still boot nothing. With no disk the kernel ends."""
    kernel = ["-kernel", str(image / "vmlinuz"), "-append", "console=ttyS0 panic=-1", "-no-reboot", "-serial", "stdio"]
    with suppress(subprocess.TimeoutExpired):
        return (
            b"Kernel panic" in subprocess.run([*QEMU, *KVM, *kernel], capture_output=True, input=b"", timeout=10).stdout
        )
    return False


class Machine:
    """`folder` holds its disk and its sockets. It sees `shared` as /mnt."""

    def __init__(self, image: Path, folder: Path, shared: Path, log: Path, emulated: bool) -> None:
        self.folder, self.emulated = folder, emulated
        self._process: subprocess.Popen[bytes] | None = None
        self._loop = asyncio.new_event_loop()
        self._clients: dict[str, QMPClient] = {}
        disk = folder / "disk.qcow2"
        if not disk.exists():
            backing = ["-F", "raw", "-b", str(image / "disk.img")]
            subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", *backing, str(disk)], check=True)
        self._command = [
            *QEMU,
            *(EMULATION if emulated else KVM),
            *("-kernel", str(image / "vmlinuz"), "-initrd", str(image / "initrd.img")),
            *("-append", "root=/dev/vda rw console=ttyS0 quiet mitigations=off tsc=reliable"),
            *("-drive", f"file={disk},if=virtio"),
            *("-virtfs", f"local,path={shared},mount_tag=checks,security_model=none,readonly=on"),
            *("-device", f"virtio-vga,xres={SCREEN[0]},yres={SCREEN[1]}", "-device", "virtio-rng"),
            *("-chardev", f"file,id=log,path={log},append=on", "-serial", "chardev:log"),
            *("-qmp", f"unix:{folder}/monitor,server=on,wait=off"),
            *("-chardev", f"socket,id=agent,path={folder}/agent,server=on,wait=off", "-device", "virtio-serial"),
            *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
        ]

    def switch_on(self) -> None:
        for name in ("monitor", "agent"):
            (self.folder / name).unlink(missing_ok=True)
        self._process = subprocess.Popen(self._command, stdin=subprocess.DEVNULL)
        eventually("QEMU to start", lambda: all((self.folder / name).exists() for name in ("monitor", "agent")), 30)
        self.run("systemctl is-system-running --wait || true")

    def pull_the_plug(self) -> None:
        """Whatever the guest has not written to its disk is lost."""
        if self._process:
            self._process.kill()
            self._process.wait()
        while self._clients:
            with suppress(QMPError, OSError, EOFError):
                self._loop.run_until_complete(self._clients.popitem()[1].disconnect())

    @property
    def is_off(self) -> bool:
        return self._process is None or self._process.poll() is not None

    def run(self, script: str, check: bool = True, seconds: float = PATIENCE) -> str:
        """What a shell script prints, run as root."""
        arguments = {"path": "/bin/bash", "arg": ["-ec", f"exec 2>&1; {script}"], "capture-output": True}
        environment = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "HOME=/root", "LANG=C.UTF-8"]
        process = self._ask("agent", "guest-exec", arguments | {"env": environment})
        deadline, pause = time.monotonic() + seconds, 0.1
        while not (status := self._ask("agent", "guest-exec-status", process))["exited"]:
            if time.monotonic() > deadline:
                raise Failed(f"`{script}` did not end in {seconds:.0f} seconds.")
            time.sleep(pause := min(2 * pause, 2.0))
        output = base64.b64decode(status.get("out-data", "")).decode(errors="replace").strip()
        if check and status.get("exitcode") != 0:
            raise Failed(f"`{script}` failed:\n{output}")
        return output

    def screen(self) -> Image.Image:
        """What a monitor would show."""
        self._ask("monitor", "screendump", {"filename": str(self.folder / "screen.ppm")})
        with Image.open(self.folder / "screen.ppm") as picture:
            return picture.copy()

    def type(self, text: str) -> None:
        for letter in text:
            self.press(KEY_NAMES.get(letter, letter))

    def press(self, *keys: str) -> None:
        self._ask("monitor", "send-key", {"keys": [{"type": "qcode", "data": key} for key in keys], "hold-time": 30})
        time.sleep(0.3)

    def _ask(self, whom: str, command: str, arguments: dict[str, Any]) -> Any:
        async def ask() -> object:
            if whom not in self._clients:
                client = self._clients[whom] = QMPClient(whom)
                client.await_greeting = client.negotiate = whom == "monitor"
                await client.connect(str(self.folder / whom))
            return await self._clients[whom].execute(command, arguments)

        try:
            return self._loop.run_until_complete(asyncio.wait_for(ask(), PATIENCE))
        except (QMPError, TimeoutError) as error:
            raise Failed(f"The machine's {whom} does not answer ({error!r}).") from error
