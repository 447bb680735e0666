#!/usr/bin/env bash
# Read photos with a Pi's wheels under emulation, and compare with this machine's answer. It says nothing of speed.
#     benchmarks/aarch64.sh PHOTO...      on Debian 12, after `make setup`
# NUMPY picks the Pi: 1.24.2 is Bookworm's, with OpenCV 4.11; 2.2.4 is Trixie's, with the newest OpenCV.
set -euo pipefail

(($#)) || { echo "Usage: benchmarks/aarch64.sh PHOTO..." >&2 && exit 2; }
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=${VENV:-$checkout/.venv}/bin/python
numpy=${NUMPY:-1.24.2}
work=${WORK:-$checkout/build/aarch64}
system=$work/system
wheels=$work/wheels-$numpy

# Debian's arm64 Python, unpacked into a folder. apt gets lists of its own, so this machine's are not touched.
fetch_python() {
    mkdir -p "$work"/apt/{lists,archives}/partial "$system"
    touch "$work/apt/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$work/apt" -o Dir::State::status="$work/apt/status" -o Dir::Cache="$work/apt")
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends python3.11 libstdc++6
    for package in "$work"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$system"; done
    touch "$system/done"
}

fetch_wheels() {
    "$python" -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
        <"$checkout/pyproject.toml" >"$work/requirements.txt"
    "$checkout/scripts/aarch64-wheels.sh" "$python" 3.11 --target "$wheels" -r "$work/requirements.txt" "numpy==$numpy"
    touch "$wheels/done"
}

emulated() {
    env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE PYTHONPATH="$checkout:$wheels" \
        qemu-aarch64-static -cpu cortex-a72 -L "$system" "$system/usr/bin/python3.11" -P -s "$@"
}

"$checkout/scripts/system-packages.sh" qemu-user-static
[[ -e $system/done ]] || fetch_python
[[ -e $wheels/done ]] || fetch_wheels
emulated -c 'import platform, cv2, numpy; print(platform.machine(), "OpenCV", cv2.__version__, "numpy", numpy.__version__)'

status=0
for photo in "$@"; do
    echo "==> $photo"
    "$python" -m companion read "$photo" --json >"$work/native.json"
    emulated -m companion read "$photo" --expect "$work/native.json" || status=1
done
exit $status
