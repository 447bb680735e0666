#!/usr/bin/env bash
# Install those of the named Debian packages that are missing, or print the command and fail.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
    # macOS and Windows wheels bring their own libraries.
    [[ $(uname -s) == Linux ]] || exit 0
    libraries=$(PATH=$PATH:/sbin ldconfig -p 2>/dev/null || true)
    [[ $* == lib* && $libraries == *libGL.so.1* && $libraries == *libEGL.so.1* ]] && exit 0
    echo "Install what Debian calls: $*" >&2
    if [[ $* == lib* ]]; then
        echo "    Fedora: sudo dnf install mesa-libGL mesa-libEGL mesa-dri-drivers mtdev" >&2
        echo "    Arch:   sudo pacman -S mesa mtdev" >&2
    fi
    exit 1
fi

installed() {
    # Trixie and Ubuntu 24.04 added "t64" to some libraries' names.
    [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$1" "${1}t64" 2>/dev/null) =~ (^| )installed ]]
}

missing=()
for package in "$@"; do
    installed "$package" || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if (($(id -u) != 0)); then
    if [[ -t 0 ]]; then as_root=(sudo "${as_root[@]}"); else as_root=(sudo -n "${as_root[@]}"); fi
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq || true # one unreachable source need not stop the install
"${as_root[@]}" apt-get -o DPkg::Lock::Timeout=600 install -qq -y --no-install-recommends "${missing[@]}" && exit 0

echo "Some system packages are missing. Install them with:" >&2
echo "    sudo apt-get update && sudo apt-get install -y ${missing[*]}" >&2
exit 1
