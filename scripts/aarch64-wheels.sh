#!/usr/bin/env bash
# `pip install` of wheels for a Raspberry Pi, on any machine: aarch64-wheels.sh PYTHON 3.13 --target DIR PACKAGES
set -euo pipefail

python=$1 version=$2
shift 2
# pip takes each tag literally, so every glibc up to Bookworm's is named.
platforms=(--platform manylinux2014_aarch64)
for minor in {17..36}; do platforms+=(--platform "manylinux_2_${minor}_aarch64"); done
exec "$python" -m pip install --quiet --no-compile --no-warn-conflicts --only-binary=:all: --python-version "$version" "${platforms[@]}" "$@"
