"""What must hold. Each list runs in order on a machine of its own, and each check goes on from the one before."""

import json
from collections.abc import Callable

from scripts.boot.appliance import DROP_INS, SETTINGS, Appliance, expect
from scripts.boot.machine import eventually

PAUSE_PIN, LED_PIN = 27, 12
CONNECTOR = "/sys/class/drm/card0-Virtual-1/status"
BUTTONS = ("confirm_pin", "next_pin", "undo_pin", "pause_pin")
FIND_ENGINE = "pgrep -u azul -f companion.computer.engines"
COMPILED = "find /var/cache/azul -name '*.nbc' | sort"
VIVID = "modprobe vivid n_devs=1 node_types=0x1 num_inputs=1 input_types=0"  # a webcam that films colour bars


def it_installs_and_starts_at_boot_with_its_hardening_on(pi: Appliance) -> None:
    pi.install("new")
    pi.run("sync")
    pi.machine.pull_the_plug()
    pi.machine.switch_on()
    expect((pi.unit("ActiveState"), pi.unit("NRestarts")) == ("active", "0"), "It did not start at the first try.")
    process = pi.unit("MainPID")
    status = dict(line.split(":", 1) for line in pi.run(f"cat /proc/{process}/status").splitlines())
    limits = [status[name].split()[0] for name in ("Uid", "NoNewPrivs", "Seccomp", "CapBnd")]
    expect(limits == [pi.run("id -u azul"), "1", "2", "0" * 16], f"The process is not confined: {limits}")
    refusal = pi.run(f"nsenter --target {process} --mount touch /etc/written", check=False)
    expect("Read-only" in refusal, "The service can write outside its own folders.")
    expect(pi.run(f"stat -c '%U %a' {SETTINGS}") == "azul 600", "Others can read the settings.")


def the_screen_says_that_there_is_no_camera(pi: Appliance) -> None:
    pi.shows("Check its cable", "first-boot")
    expect("No camera was found" in pi.log(), "The log does not say that there is no camera.")


def a_touch_presses_a_button(pi: Appliance) -> None:
    pi.touch("Menu")
    pi.shows("Settings", "menu-by-touch")
    pi.touch("Back")
    pi.shows("Aim the camera")


def keys_reach_the_product_and_not_the_console(pi: Appliance) -> None:
    command = "mkdir aside\n"
    pi.machine.press("esc")
    pi.shows("clocks are stopped", "paused-by-key")
    pi.machine.type(command)
    pi.machine.press("ctrl", "c")
    expect("mkdir" not in pi.run("cat /dev/vcs1"), "The keys were echoed on the console.")
    expect(pi.unit("NRestarts") == "0", "Ctrl-C reached the service as a signal.")
    pi.run("systemctl stop azul")
    eventually("the login to come back", lambda: "pi@azul" in pi.run("pgrep -u pi bash && cat /dev/vcs1", check=False))
    expect(pi.run("ls /home/pi") == "", "The keys reached the shell.")
    pi.machine.type(command)  # now they should, or this check could never fail
    eventually("the shell to get keys again", lambda: pi.run("ls /home/pi") == "aside", 60)
    pi.keep(pi.machine.screen(), "console-after-stop")


def the_buttons_and_the_led_work_on_a_chip_with_a_new_number(pi: Appliance) -> None:
    pi.shows("Aim the camera")
    eventually("the LED to light", lambda: pi.level(LED_PIN) == "1", 120)
    eventually("the LED to blink", lambda: pi.level(LED_PIN) == "0", 120)
    pi.push(PAUSE_PIN)
    pi.shows("clocks are stopped", "paused-by-button")
    pi.push(PAUSE_PIN)
    pi.shows("Aim the camera")


def a_display_that_comes_late_and_is_busy_at_first_is_used(pi: Appliance) -> None:
    pi.set(**dict.fromkeys(BUTTONS, "none"))  # lgpio polls buttons so often that it slows an emulator
    pi.set(rotation=90, camera=0)
    pi.turned = 270
    pi.run("systemctl stop touchscreen; systemd-run --unit splash sh -c 'exec sleep infinity 3<>/dev/dri/card0'")
    pi.run(f"echo off >{CONNECTOR}; systemctl start azul")
    pi.diagnoses("display", "No display was found")
    process = pi.unit("MainPID")
    pi.run(f"echo detect >{CONNECTOR}")
    eventually("the window to be refused", lambda: "No window could be opened" in pi.unit("StatusText"), 300)
    pi.run("systemctl stop splash")
    pi.shows("Aim the camera", "late-display")
    expect(pi.unit("MainPID") == process, "It restarted to get there.")
    expect("libgl1" not in pi.log(), "The log blames libgl1.")


def a_touchscreen_that_comes_late_works_on_a_turned_screen(pi: Appliance) -> None:
    for button, then in (("Menu", "Settings"), ("Back", "Aim the camera")):  # the second time, it is plugged in again
        pi.run("rm -f /run/finger; systemctl restart touchscreen; until test -p /run/finger; do sleep 1; done")
        pi.run("udevadm settle; sleep 10")
        pi.touch(button)
        pi.shows(then)


def a_camera_that_is_plugged_in_gives_pictures(pi: Appliance) -> None:
    pi.run(VIVID)
    pi.shows("No board in", "camera-running")
    expect("The camera is running" in pi.log(), "The log does not tell of the camera.")
    pi.run("systemctl stop azul; systemctl reset-failed")


def the_doctor_passes_a_sound_machine_and_finds_each_fault(pi: Appliance) -> None:
    found = pi.doctor()
    expect(all(finding["health"] != "fault" for finding in found.values()), f"The doctor finds {found}")
    expect("1920x1080" in found["camera"]["message"], f"The doctor says {found['camera']}")
    devices = "/dev/input/event* /dev/gpiochip* /dev/dri/card0 /dev/video0"
    pi.run(f"chmod 600 {devices}; mv {DROP_INS}/console.conf /root; systemctl daemon-reload")
    found = pi.doctor()
    for part in ("touch", "gpio", "display", "camera", "keyboard"):
        words = "reach the login" if part == "keyboard" else "may not"
        expect(found[part]["health"] == "fault" and words in found[part]["message"], f"The doctor says {found[part]}")
    pi.run(f"chmod 660 {devices}; mv /root/console.conf {DROP_INS}; systemctl daemon-reload")


def the_watchdog_restarts_a_hung_process_and_the_game_resumes(pi: Appliance) -> None:
    pi.set(rotation=0, camera="none")
    pi.turned = 0
    pi.store_games("new")
    pi.run("echo AZUL_OPTIONS=--json >/etc/default/azul; systemctl start azul")
    hung = pi.unit("MainPID")
    pi.run(f"kill -STOP {hung}")
    eventually("a new process", lambda: pi.unit("MainPID") != hung and pi.unit("ActiveState") == "active")
    expect("Watchdog timeout" in pi.run("journalctl -u azul"), "Something else restarted it.")
    expect("The unfinished game goes on" in pi.log(), "The game was not resumed.")
    pi.shows("turn", "after-the-watchdog")
    found = pi.doctor()
    health = [found[part]["health"] for part in ("service", "display", "keyboard", "touch")]
    expect(health == ["note", "ok", "ok", "ok"], f"The doctor should tell of the restart alone, but says {found}")


def a_game_survives_a_pulled_plug(pi: Appliance) -> None:
    pi.set(pause_pin=PAUSE_PIN)
    pi.run("sync")
    before = pi.stored_moves()
    pi.enter_a_move()
    pi.machine.pull_the_plug()
    pi.machine.switch_on()
    expect(pi.stored_moves() > before, "The move that was announced is lost.")
    expect("The unfinished game goes on" in pi.log() and "damaged" not in pi.log(), f"The log says: {pi.log()}")
    pi.shows("turn", "after-the-pulled-plug")


def the_computer_makes_a_move_with_what_the_installer_compiled(pi: Appliance) -> None:
    expect(not pi.run(FIND_ENGINE, check=False), "The engine runs although nobody has asked for it.")
    compiled = pi.run(COMPILED)
    seats = [step for name in ("Ann", "Bo") for step in (("Seats", name), ("Who plays", "Casual"))]
    for page, button in (("turn", "Menu"), ("Settings", "Computer"), *seats, ("Seats", "Back"), ("Settings", "Back")):
        pi.shows(page)
        pi.touch(button)
    pi.shows("Please lay this", "the-computers-move")
    pi.enter_a_move()
    expect("Seccomp:\t2" in pi.run(f"cat /proc/$({FIND_ENGINE})/status"), "The engine is not confined.")
    expect(compiled and pi.run(COMPILED) == compiled, "The service had to compile the engine itself.")


def a_long_hold_of_pause_switches_off(pi: Appliance) -> None:
    pi.run(f"echo pull-down >/run/header/sim_gpio{PAUSE_PIN}/pull")
    eventually("the machine to switch off", lambda: pi.machine.is_off)


def an_upgrade_from_the_last_release_keeps_its_games_and_settings(pi: Appliance) -> None:
    pi.install("old")
    pi.run("systemctl stop azul")
    pi.store_games("old")
    pi.set(muted=True, **dict.fromkeys(BUTTONS, "none"))
    pi.run("systemctl start azul")

    def stored() -> list[dict[str, object]]:
        games = json.loads(pi.run("companion games --json"))
        records = [json.loads(pi.run(f"companion export {game['id']}")) for game in games]
        return [*games, *records, {"settings": pi.run(f"cat {SETTINGS}")}]

    before = stored()
    expect("final_scores" in before[0], "The last release stored no finished game.")
    pi.install("new", compiling=False)
    pi.run("systemctl start azul")
    kept = (old.items() <= new.items() for old, new in zip(before, stored(), strict=True))
    expect(all(kept), "The games or the settings have changed.")
    expect("The unfinished game goes on" in pi.log(), "The unfinished game was not resumed.")
    pi.shows("Menu", "after-the-upgrade")


def touch_works_with_the_last_releases_settings(pi: Appliance) -> None:
    pi.touch("Menu")
    pi.shows("Settings", "upgraded-menu-by-touch")


def uninstalling_leaves_the_games_and_a_login(pi: Appliance) -> None:
    pi.run("/opt/azul/uninstall.sh; test ! -e /opt/azul; test -s /var/lib/azul/games.sqlite3")
    eventually("the login to come back", lambda: pi.run("pgrep -u pi bash", check=False))


STORIES: dict[str, list[Callable[[Appliance], None]]] = {
    "first-boot": [
        it_installs_and_starts_at_boot_with_its_hardening_on,
        the_screen_says_that_there_is_no_camera,
        a_touch_presses_a_button,
        the_buttons_and_the_led_work_on_a_chip_with_a_new_number,
        keys_reach_the_product_and_not_the_console,
        a_display_that_comes_late_and_is_busy_at_first_is_used,
        a_touchscreen_that_comes_late_works_on_a_turned_screen,
        a_camera_that_is_plugged_in_gives_pictures,
        the_doctor_passes_a_sound_machine_and_finds_each_fault,
        the_watchdog_restarts_a_hung_process_and_the_game_resumes,
        a_game_survives_a_pulled_plug,
        the_computer_makes_a_move_with_what_the_installer_compiled,
        a_long_hold_of_pause_switches_off,
    ],
    "upgrade": [
        an_upgrade_from_the_last_release_keeps_its_games_and_settings,
        touch_works_with_the_last_releases_settings,
        uninstalling_leaves_the_games_and_a_login,
    ],
}
