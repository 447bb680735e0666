#!/usr/bin/env bash
# Build a small x86 Debian that stands in for Raspberry Pi OS Lite: image.sh FOLDER PYTHON REQUIREMENT...
# It leaves disk.img, vmlinuz and initrd.img in the folder. The guest has no network, so it gets every package now.
set -euo pipefail

folder=$1 python=$2
shift 2
root=$folder/root
read -ra product <<<"$("$(dirname "$0")/../../install.sh" --pc --console --list-packages)"
system=(linux-image-amd64 systemd-sysv udev dbus kmod login sudo procps xz-utils)
instruments=(qemu-guest-agent python3-evdev v4l-utils kbd)
workshop=(linux-headers-amd64 linux-source make)

rm -rf "$root"
mkdir -p "$folder"
# shellcheck disable=SC2016 # mmdebstrap gives each hook the new root as $1
mmdebstrap --quiet --variant=apt --include="${system[*]} ${instruments[*]} ${workshop[*]} ${product[*]}" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --dpkgopt='path-exclude=*/kernel/drivers/net/*' --dpkgopt='path-exclude=*/kernel/sound/*' \
    --essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
    --essential-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/few"' \
    --essential-hook='mkdir -p "$1/usr/share/initramfs-tools/modules.d"' \
    --essential-hook='printf "%s\n" virtio_pci virtio_blk crc32c_generic ext4 >"$1/usr/share/initramfs-tools/modules.d/disk"' \
    bookworm "$root"

# Like a Pi that is set to log in by itself: there is a shell on the console for stray keys to reach.
chroot "$root" useradd --create-home --shell /bin/bash pi
install -D -m 644 /dev/stdin "$root/etc/systemd/system/getty@tty1.service.d/autologin.conf" <<'UNIT'
[Service]
ExecStart=
ExecStart=-/sbin/agetty --autologin pi --noclear %I $TERM
UNIT
echo azul >"$root/etc/hostname"
echo "127.0.0.1 localhost azul" >"$root/etc/hosts"
echo "checks /mnt 9p trans=virtio,ro,msize=512000 0 0" >"$root/etc/fstab"
rm -f "$root/etc/resolv.conf" "$root"/etc/systemd/system/timers.target.wants/*

# Debian's kernel lacks its GPIO simulator, so that is built from the kernel's source. Then the compiler goes.
chroot "$root" /bin/bash -euo pipefail -s "${workshop[@]}" >"$folder/gpio-sim.log" <<'BUILD'
mkdir /sim && cd /sim
tar -xf /usr/src/linux-source-*.tar.xz --transform 's|.*/||' --wildcards '*/gpio/gpio-sim.c' '*/gpio/gpiolib*.h' '*/irq/irq_sim.c'
sed -i 's/irq_to_desc(\([a-z]*\))/irq_data_to_desc(irq_get_irq_data(\1))/' irq_sim.c # which a module may call
printf 'obj-m := gpio_sim_irq.o\ngpio_sim_irq-y := gpio-sim.o irq_sim.o\n' >Kbuild
make -C /lib/modules/*/build M=/sim modules </dev/null
mv gpio_sim_irq.ko /srv && cd / && rm -r /sim
DEBIAN_FRONTEND=noninteractive apt-get purge --autoremove -y "$@" </dev/null
BUILD

# The wheels that install.sh will ask pip for, chosen for the guest's Python and numpy.
version=$(chroot "$root" python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
numpy=$(chroot "$root" python3 -c 'import numpy; print(numpy.__version__)')
platforms=(--platform manylinux2014_x86_64)
for minor in {17..36}; do platforms+=(--platform "manylinux_2_${minor}_x86_64"); done
"$python" -m pip download --quiet --dest "$root/srv/wheels" --only-binary=:all: --python-version "$version" \
    "${platforms[@]}" "numpy==$numpy" setuptools wheel lgpio "$@"
printf '[global]\nno-index = true\nfind-links = /srv/wheels\n' >"$root/etc/pip.conf"
# They are installed for the whole system now, as an emulated processor would spend minutes on that at each install.
chroot "$root" env -i PATH=/usr/bin bash -euo pipefail <<'INSTALL'
rm /srv/wheels/numpy-*
python3 -m venv /tmp/pip
/tmp/pip/bin/pip install --quiet --no-deps --target "$(python3 -c 'import site; print(site.getsitepackages()[0])')" /srv/wheels/*.whl
rm -r /tmp/pip
INSTALL

cp -L "$root/vmlinuz" "$root/initrd.img" "$folder"
rm -f "$folder/disk.img"
mke2fs -q -t ext4 -d "$root" "$folder/disk.img" 6G
rm -rf "$root"
