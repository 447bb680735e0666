# Each target first sets up what it needs, in $(VENV). ARGS is passed on: make demo ARGS="--game sintra"
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-warn-conflicts --prefer-binary

.PHONY: help demo test lint bench accuracy boot setup clean

help:
	@echo "make demo      watch the referee follow a simulated table"
	@echo "make test      run the tests; the longest with ARGS=\"-m long\""
	@echo "make lint      run ruff, deno lint, mypy and import-linter"
	@echo "make bench     measure this machine's speed"
	@echo "make accuracy  referee simulated messy games and count the errors"
	@echo "make boot      as root: install and check the appliance in a virtual machine"
	@echo "make setup     only install $(BIN)/companion"
	@echo "make clean     remove $(VENV) and the caches; stored games stay"

demo: setup
	$(BIN)/companion demo $(ARGS)

test: setup $(VENV)/.test
	@command -v chromium >/dev/null || scripts/system-packages.sh chromium \
		|| echo "Going on without it: the tests of the page for phones will skip."
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_homes.py

bench: $(VENV)/.product
	$(BIN)/companion bench $(ARGS)

accuracy: $(VENV)/.product
	$(BIN)/python benchmarks/accuracy.py $(ARGS)

boot: $(VENV)/.product
	@scripts/system-packages.sh git mmdebstrap debian-archive-keyring e2fsprogs qemu-system-x86 qemu-utils tesseract-ocr
	$(INSTALL) --editable ".[boot]"
	$(BIN)/python -m scripts.boot $(ARGS)

setup: $(VENV)/.product
	@scripts/system-packages.sh libgl1 libegl1 libgles2 libgl1-mesa-dri libmtdev1 \
		|| echo "Going on without them: everything works but the screen and its tests."
	@command -v espeak-ng >/dev/null || echo "For speech, install espeak-ng."

$(VENV)/.product: pyproject.toml
	@scripts/make-venv.sh $(VENV)
	$(INSTALL) --editable .
	@touch $@

# The camera's tests need picamera2's signatures, but none of the Pi libraries that it depends on.
$(VENV)/.test: $(VENV)/.product
	$(INSTALL) --editable ".[test]"
	$(INSTALL) --no-deps picamera2
	@touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) --editable ".[lint]"
	@touch $@

clean:
	rm -rf $(VENV) build dist *.egg-info .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache
