#!/usr/bin/env bash
# Install or upgrade Azul Companion on 64-bit Raspberry Pi OS. Safe to run again; stored games and settings stay.
set -euo pipefail
umask 022

usage="Usage: sudo ./install.sh [--console] [--pc] [--list-packages]
  --console        on a Pi with a desktop, boot straight into Azul Companion instead
  --pc             make an appliance of a 64-bit Debian PC, which has no Pi camera and no GPIO
  --list-packages  only print the system packages that it needs"

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${AZUL_ROOT:-} # a scratch folder that stands in for /, for tests
product=$root/opt/azul
home=$root/var/lib/azul
cache=$root/var/cache/azul
units=$root/etc/systemd/system
python=$root/usr/bin/python3 # the one that apt's picamera2 is built for
boot_to_console=false
on_a_pi=true
only_list=false
release=""

fail() {
    echo "$1" >&2
    exit "${2:-1}"
}

step() { echo "==> $1"; }

check_machine() {
    (($(id -u) == 0)) || fail "Run this as root: sudo ./install.sh" 2
    local architecture
    architecture=$(dpkg --print-architecture 2>/dev/null) || true
    [[ $architecture == arm64 || ($architecture == amd64 && $on_a_pi == false) ]] ||
        fail "This installer is for 64-bit Raspberry Pi OS. On another computer, run: make demo" 2
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "This system is too old. Raspberry Pi OS Bookworm or Trixie is needed." 2
    mkdir -p "$product"
    exec 9<"$product"
    flock --nonblock 9 || fail "Another install is running."
}

has_desktop() {
    [[ -L $units/display-manager.service && $(systemctl get-default) == graphical.target ]]
}

list_packages() {
    local packages=(python3-venv python3-numpy libdrm2 libgbm1 libegl1 libgl1 libgles2 libgl1-mesa-dri libmtdev1)
    packages+=(fontconfig fonts-noto-core fonts-wqy-microhei) # for names in any script
    packages+=(espeak-ng alsa-utils)                          # speech and tunes
    if $on_a_pi; then packages+=(python3-picamera2 python3-gpiozero python3-lgpio); fi
    if has_desktop && ! $boot_to_console; then packages+=(xwayland x11-xserver-utils x11-utils); fi
    echo "${packages[*]}"
}

install_system_packages() {
    step "System packages"
    local packages
    read -ra packages <<<"$(list_packages)"
    "$here/scripts/system-packages.sh" "${packages[@]}"
}

# Each install gets a new folder and is tried there, so a failed upgrade leaves the old one running.
build_release() {
    step "Python packages (a few minutes)"
    release=$(mktemp -d "$product/release-XXXXXX")
    trap 'rm -rf "$release"' EXIT
    chmod 755 "$release"
    "$python" -m venv --system-site-packages "$release"
    mkdir "$release/source" # building in the checkout would leave root's files in it
    cp -R "$here"/{pyproject.toml,README.md,companion,hardware,ui,vision} "$release/source"

    # apt's picamera2 breaks under any numpy but apt's own, and OpenCV would bring a newer one.
    local numpy
    numpy=$("$python" -I -c 'import numpy; print(numpy.__version__)')
    "$release/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check --only-binary=:all: \
        "numpy==$numpy" "$release/source" ||
        fail "The Python packages could not be installed. Check the network and the free space. Nothing was replaced."
    rm -rf "$release/source"
    local modules="av, cv2, gpiozero, companion.cli"
    if $on_a_pi; then modules+=", picamera2"; fi
    "$release/bin/python" -I -c "import $modules" ||
        fail "The new version does not start. Run 'sudo apt full-upgrade' and try again. Nothing was replaced."
}

add_user() {
    step "User and settings"
    local group
    for group in azul video render input gpio audio; do groupadd --force --system "$group"; done
    id azul >/dev/null 2>&1 ||
        useradd --system --gid azul --home-dir /var/lib/azul --no-create-home --shell /usr/sbin/nologin azul
    usermod --append --groups video,render,input,gpio,audio azul
    if [[ ! -d $home ]]; then
        install -d -m 750 "$home"
        chown azul:azul "$home"
    fi
    [[ -e $home/settings.toml ]] || runuser -u azul -- env AZUL_HOME="$home" "$release/bin/python" -I -c \
        'from companion.settings import SettingsFile; SettingsFile().change(fullscreen=True)'
    chown azul:azul "$home/settings.toml"
    chmod 600 "$home/settings.toml" # it may hold a camera's password
}

# The service would do this itself at the first game against the computer, with the players waiting.
compile_engine() {
    step "The computer player (a few minutes)"
    rm -rf "$cache"
    install -d -m 750 "$cache"
    chown azul:azul "$cache"
    runuser -u azul -- env XDG_CACHE_HOME="$cache" "$release/bin/python" -I -m companion.computer.precompile ||
        echo "That failed. It is tried again at the first game against the computer."
}

install_units() {
    step "Service"
    install -D -m 644 -t "$units" "$here"/systemd/azul{.service,-power-off.path,-power-off.service}
    install -D -m 755 -t "$root/usr/local/bin" "$here/scripts/companion"
    install -m 755 -t "$product" "$here/uninstall.sh"
    if has_desktop && $boot_to_console; then
        touch "$product/had-desktop" # so that uninstall.sh brings it back
        systemctl set-default multi-user.target
    fi
    if has_desktop; then
        rm -f "$units/azul.service.d/console.conf"
        install -D -m 644 -t "$units/azul.service.d" "$here/systemd/desktop.conf"
        install -D -m 644 -t "$root/etc/xdg/autostart" "$here/systemd/azul-display.desktop"
    else
        rm -f "$units/azul.service.d/desktop.conf" "$root/etc/xdg/autostart/azul-display.desktop"
        install -D -m 644 -t "$units/azul.service.d" "$here/systemd/console.conf"
    fi
}

switch_over() {
    trap '' HUP # the service takes over the console, on which this may be running
    sync
    ln -sfn "$(basename "$release")" "$product/next"
    trap - EXIT
    mv -T "$product/next" "$product/current"
    systemctl daemon-reload
    systemctl enable --quiet azul.service azul-power-off.path
    systemctl restart --no-block azul.service azul-power-off.path
    find "$product" -maxdepth 1 -name 'release-*' ! -samefile "$release" -exec rm -rf {} +
}

for option in "$@"; do
    case $option in
    --console) boot_to_console=true ;;
    --pc) on_a_pi=false ;;
    --list-packages) only_list=true ;;
    -h | --help) echo "$usage" && exit ;;
    *) fail "$usage" 2 ;;
    esac
done
if $only_list; then list_packages && exit; fi

check_machine
install_system_packages
build_release
add_user
compile_engine
install_units
switch_over

echo "Azul Companion is installed, and starts at every boot."
if [[ -L $units/display-manager.service ]]; then echo "Restart the Pi to see it: sudo reboot"; fi
echo "Settings: /var/lib/azul/settings.toml    If something is wrong: companion doctor"
