#!/usr/bin/env bash
# Fits the virtual touchscreen and GPIO chip, for this boot and every later one: fit.sh WIDTH HEIGHT
set -euo pipefail

units=/etc/systemd/system
cat >$units/touchscreen.service <<UNIT
[Service]
ExecStartPre=/sbin/modprobe uinput
ExecStartPre=/bin/rm -f /run/finger
ExecStart=/usr/bin/python3 /mnt/guest/touchscreen.py $1 $2
[Install]
WantedBy=multi-user.target
UNIT
cat >$units/header.service <<UNIT
[Unit]
Before=azul.service
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/mnt/guest/gpio.sh
[Install]
WantedBy=multi-user.target
UNIT

# What Raspberry Pi OS brings: the group gpio, and a processor that names the board even to a hardened service.
groupadd --system gpio
echo 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"' >/etc/udev/rules.d/99-gpio.rules
mkdir -p $units/azul.service.d
printf '[Service]\nBindReadOnlyPaths=/run/cpuinfo:/proc/cpuinfo\n' >$units/azul.service.d/board.conf

udevadm control --reload
systemctl enable --quiet --now touchscreen header
