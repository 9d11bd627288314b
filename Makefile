# BLENDER=path picks the Blender for any target. ARGS goes to pytest or to the benchmarks.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GLTF_VALIDATOR := gltf-validator@2.0.0-dev.3.10
IN_BLENDER := $(PYTHON) -m tools.run

.PHONY: build release demo test test-unit test-blender test-gui lint bench bench-playback docs

build:
	$(PYTHON) -m tools.build

release:
	$(PYTHON) -m tools.release

demo:
	$(IN_BLENDER) examples/demo.py build/demo

test: test-unit test-blender

test-unit: $(VENV)/ready
	$(BIN)/pytest -q tests/unit $(ARGS)

test-blender:
	$(IN_BLENDER) --dev -m pytest -q tests/blender $(ARGS)

test-gui: $(VENV)/ready
	$(BIN)/pytest -q tests/gui $(ARGS)

lint: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p addon

bench:
	$(IN_BLENDER) --dev -m benchmarks $(ARGS)

bench-playback:
	$(PYTHON) -m benchmarks.playback

docs:
	$(IN_BLENDER) -m tools.reference

$(VENV)/ready: requirements/dev.txt requirements/libraries.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r $<
	! command -v npm >/dev/null || npm install --silent --prefix $(VENV) $(GLTF_VALIDATOR)
	touch $@
