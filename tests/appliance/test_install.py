"""The installer, run into a scratch root with stand-ins for the commands that would change this machine."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Raspberry Pi OS")

STAND_INS = {
    **dict.fromkeys(("apt-get", "groupadd", "usermod", "chown", "sync"), ""),
    "dpkg": 'echo "${ARCHITECTURE:-arm64}"',
    "dpkg-query": "exit 1",
    "id": 'if [ "$1" = -u ]; then echo "${USER_ID:-0}"; else test -e "$AZUL_ROOT/../user"; fi',
    "useradd": 'touch "$AZUL_ROOT/../user"',
    "userdel": 'rm "$AZUL_ROOT/../user"',
    "runuser": 'shift 3; "$@"',
    "systemctl": 'case $1 in get-default) cat "$AZUL_ROOT/../boot";; set-default) echo $2 >"$AZUL_ROOT/../boot";; esac',
}
PYTHON = f"""case "$*" in
"-m venv"*) mkdir "$4/bin" && cp "$0" "$4/bin/python" ;;
"-m pip"*) exit "${{PIP_STATUS:-0}}" ;;
*numpy.__version__*) echo "${{NUMPY:-1.24.2}}" ;;
*precompile*) exit "${{COMPILE_STATUS:-0}}" ;;
*picamera2*) exit "${{IMPORT_STATUS:-0}}" ;;
*) exec "{sys.executable}" "$@" ;;
esac"""


class Pi:
    def __init__(self, folder):
        self.folder, self.root, self.log = folder, folder / "root", folder / "log"
        self.home = self.root / "var/lib/azul"
        self.units = self.root / "etc/systemd/system"
        self.boot = folder / "boot"
        self.boot.write_text("graphical.target\n")  # so on Lite too
        self.units.mkdir(parents=True)
        commands = {folder / "bin" / name: body for name, body in STAND_INS.items()}
        for path, body in (commands | {self.root / "usr/bin/python3": PYTHON}).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"{self.log}"\n{body}\n')
            path.chmod(0o755)

    def run(self, script, *options, **environment):
        self.log.write_text("")
        environment |= {"AZUL_ROOT": str(self.root), "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        command = [CHECKOUT / script, *options]
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True, input="")

    def add_desktop(self):
        (self.units / "display-manager.service").symlink_to("lightdm.service")

    def files(self):
        return {str(path.relative_to(self.root)) for path in self.root.rglob("*") if not path.is_dir()}

    def releases(self):
        return list(self.root.glob("opt/azul/release-*"))


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


@pytest.mark.parametrize("numpy", ["1.24.2", "2.2.4"], ids=["bookworm", "trixie"])
def test_a_fresh_install_on_lite(pi, numpy):
    result = pi.run("install.sh", NUMPY=numpy)
    assert result.returncode == 0, result.stderr
    log = pi.log.read_text()
    for command in ("python3-picamera2", "python3-lgpio", "--system-site-packages", f"numpy=={numpy} ", "useradd"):
        assert command in log
    assert "systemctl enable --quiet azul.service azul-power-off.path" in log
    assert "fullscreen = true" in (pi.home / "settings.toml").read_text()
    assert [(pi.root / "opt/azul/current").resolve()] == pi.releases()
    assert {path.name for path in pi.units.iterdir()} == {
        "azul.service",
        "azul.service.d",
        "azul-power-off.path",
        "azul-power-off.service",
    }


def test_the_engine_is_compiled_as_the_services_user_and_a_failure_does_not_stop_the_install(pi):
    result = pi.run("install.sh", COMPILE_STATUS="1")
    assert result.returncode == 0 and "tried again at the first game" in result.stdout
    assert f"runuser -u azul -- env XDG_CACHE_HOME={pi.root}/var/cache/azul " in pi.log.read_text()


def test_only_without_a_desktop_does_the_service_take_the_console(pi):
    console = "etc/systemd/system/azul.service.d/console.conf"
    pi.run("install.sh")
    assert {"Conflicts=getty@tty1.service", "TTYPath=/dev/tty1", "StandardInput=tty"} <= set(
        (pi.root / console).read_text().splitlines()
    )
    pi.add_desktop()
    pi.run("install.sh")
    assert console not in pi.files()


def test_an_upgrade_makes_the_settings_private(pi):
    pi.run("install.sh")
    (pi.home / "settings.toml").chmod(0o644)
    pi.run("install.sh")
    assert (pi.home / "settings.toml").stat().st_mode & 0o777 == 0o600


def test_a_pc_must_be_asked_for_and_gets_none_of_the_pis_packages(pi):
    assert pi.run("install.sh", ARCHITECTURE="amd64").returncode == 2
    assert pi.run("install.sh", "--pc", ARCHITECTURE="amd64").returncode == 0
    assert "libmtdev1" in pi.log.read_text()
    assert "picamera2" not in pi.log.read_text()


def test_an_upgrade_replaces_the_program_and_nothing_of_the_familys(pi):
    pi.run("install.sh")
    (old,) = pi.releases()
    kept = {"games.sqlite3": "games", "settings.toml": "muted = true"}
    for name, text in kept.items():
        (pi.home / name).write_text(text)
    assert pi.run("install.sh").returncode == 0
    assert [(pi.root / "opt/azul/current").resolve()] == pi.releases() != [old]
    assert {path.name: path.read_text() for path in pi.home.iterdir()} == kept
    assert "useradd" not in pi.log.read_text()


@pytest.mark.parametrize("failure", ["PIP_STATUS", "IMPORT_STATUS"])
def test_a_failed_upgrade_leaves_the_old_version_running(pi, failure):
    pi.run("install.sh")
    before = pi.files()
    result = pi.run("install.sh", **{failure: "1"})
    assert result.returncode == 1
    assert "Nothing was replaced" in result.stderr
    assert pi.files() == before
    assert "systemctl restart" not in pi.log.read_text()


def test_a_desktop_is_kept_unless_the_console_is_asked_for_and_comes_back_at_uninstall(pi):
    pi.add_desktop()
    pi.run("install.sh")
    on_desktop = {"etc/systemd/system/azul.service.d/desktop.conf", "etc/xdg/autostart/azul-display.desktop"}
    assert on_desktop <= pi.files()
    assert pi.boot.read_text() == "graphical.target\n"
    for options in (["--console"], []):
        pi.run("install.sh", *options)
        assert not on_desktop & pi.files()
        assert pi.boot.read_text() == "multi-user.target\n"
    pi.run("uninstall.sh")
    assert pi.boot.read_text() == "graphical.target\n"


def test_uninstall_leaves_only_the_games_until_they_are_purged(pi):
    pi.add_desktop()
    before = pi.files()
    pi.run("install.sh")
    assert pi.run(pi.root / "opt/azul/uninstall.sh").returncode == 0
    assert pi.files() == before | {"var/lib/azul/settings.toml"}
    assert pi.run("uninstall.sh", "--purge").returncode == 0
    assert pi.files() == before
    assert not (pi.folder / "user").exists()


@pytest.mark.parametrize(
    ("options", "machine", "advice"),
    [([], {"USER_ID": "1000"}, "sudo"), ([], {"ARCHITECTURE": "armhf"}, "64-bit"), (["--what"], {}, "Usage")],
)
def test_a_refusal_changes_nothing(pi, options, machine, advice):
    before = pi.files()
    result = pi.run("install.sh", *options, **machine)
    assert (result.returncode, pi.files()) == (2, before)
    assert advice in result.stderr


def test_system_packages_that_cannot_be_installed_give_the_exact_command(pi):
    (sudo := pi.folder / "bin/sudo").write_text("#!/bin/sh\nexit 1\n")
    sudo.chmod(0o755)
    result = pi.run("scripts/system-packages.sh", "libgl1", "libegl1", USER_ID="1000")
    assert result.returncode == 1
    assert "sudo apt-get update && sudo apt-get install -y libgl1 libegl1" in result.stderr
