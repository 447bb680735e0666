#!/usr/bin/env bash
# Remove what install.sh put on a Raspberry Pi. Stored games, settings and apt's packages stay.
set -euo pipefail

usage="Usage: sudo ./uninstall.sh [--purge]
  --purge  also delete the stored games, the settings and the user azul"

root=${AZUL_ROOT:-} # a scratch folder that stands in for /, for tests
units=$root/etc/systemd/system
purge=false

for option in "$@"; do
    case $option in
    --purge) purge=true ;;
    -h | --help) echo "$usage" && exit ;;
    *) echo "$usage" >&2 && exit 2 ;;
    esac
done
if (($(id -u) != 0)); then
    echo "Run this as root: sudo ./uninstall.sh" >&2
    exit 2
fi

for unit in azul.service azul-power-off.path; do
    if [[ -e $units/$unit ]]; then systemctl disable --quiet --now "$unit"; fi
done
if [[ -e $root/opt/azul/had-desktop ]]; then systemctl set-default graphical.target; fi
rm -f "$units"/azul{.service,-power-off.path,-power-off.service} "$units"/azul.service.d/{console,desktop}.conf
rmdir "$units/azul.service.d" 2>/dev/null || true # it stays if the owner has put a file of their own there
rm -f "$root/etc/xdg/autostart/azul-display.desktop"
if grep -qs /opt/azul "$root/usr/local/bin/companion"; then rm "$root/usr/local/bin/companion"; fi
rm -rf "$root/opt/azul" "$root/var/cache/azul"
systemctl daemon-reload

if $purge; then
    rm -rf "$root/var/lib/azul" "$root/etc/default/azul"
    if id azul >/dev/null 2>&1; then userdel azul; fi
    echo "Azul Companion is removed, with its games and settings."
else
    echo "Azul Companion is removed. Its games and settings are still in /var/lib/azul."
fi
