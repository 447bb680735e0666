#!/usr/bin/env bash
# Gives the machine a Pi 5's header, on the kernel's GPIO simulator. As on a new kernel, it is neither chip 0 nor 4.
set -euo pipefail

modprobe configfs
insmod /srv/gpio_sim_irq.ko
mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
for label in gpio-brcmstb pinctrl-rp1; do
    chip=/sys/kernel/config/gpio-sim/$label
    mkdir -p "$chip/bank"
    echo "$label" >"$chip/bank/label"
    echo 54 >"$chip/bank/num_lines"
    echo 1 >"$chip/live"
done
ln -s "/sys/devices/platform/$(cat "$chip/dev_name")/$(cat "$chip/bank/chip_name")" /run/header
udevadm settle

# gpiozero asks the processor which board this is.
printf 'Revision\t: d04170\nModel\t\t: Raspberry Pi 5 Model B Rev 1.0\n' | cat /proc/cpuinfo - >/run/cpuinfo
mount --bind /run/cpuinfo /proc/cpuinfo
