#!/usr/bin/env bash
# Make a virtual environment in the given folder, unless a working one is there. PYTHON picks the interpreter.
set -euo pipefail

venv=$1
"$venv/bin/python" -m pip --version >/dev/null 2>&1 && exit 0

# The versions of Raspberry Pi OS come first: Kivy's wheels for a new Python arrive late.
for python in ${PYTHON:-python3.11 python3.13 python3.12 python3} ""; do
    if [[ -z $python ]]; then
        echo "Python 3.11 or newer is needed. Install it, or name it: make demo PYTHON=/path/to/python3.11" >&2
        exit 1
    fi
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
done

if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    "$(dirname "$0")/system-packages.sh" "$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
fi
echo "Setting up $venv. This takes a minute or two, once."
"$python" -m venv "$venv"
