# make        builds build/roost
# make demo   installs missing packages (on Debian and Ubuntu), builds, and runs the demo
# make test   the same, and runs the tests of C++, C, Python and the docs
# make test-fresh   builds and installs a fresh clone in each way that the docs describe
#
# CMAKE_FLAGS goes to CMake, as in: make CMAKE_FLAGS=-DROOST_CUDA=OFF

PRESET ?= default
BUILD = $(if $(filter default,$(PRESET)),build,build-$(PRESET))
PACKAGES = g++ cmake ninja-build zlib1g-dev libzip-dev libeigen3-dev libfmt-dev libcli11-dev nlohmann-json3-dev \
           libgtest-dev libgmock-dev librandom123-dev
TEST_PACKAGES = gfortran git pkg-config python3-dev python3-venv
VENV = $(abspath $(BUILD))/venv

.PHONY: all demo test test-fresh packages configure clean
.NOTPARALLEL:

all: configure
	cmake --build $(BUILD) --target roost_cli roost_c roost_adapters

demo: packages all
	$(BUILD)/roost demo

test: export ROOST_BUILD = $(BUILD)
test: export PYTHONPATH = $(abspath $(BUILD))/python
test: packages $(VENV)/ready
	cmake --preset $(PRESET) -DROOST_PYTHON=ON -DPython_EXECUTABLE=$(VENV)/bin/python $(CMAKE_FLAGS)
	cmake --build $(BUILD)
	$(BUILD)/roost_tests
	$(VENV)/bin/pytest

test-fresh: packages $(VENV)/ready
	$(VENV)/bin/pytest -m fresh tests/docs tests/install

$(VENV)/ready: tests/requirements.txt
	@cmake/install-packages $(TEST_PACKAGES)
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@

packages:
	@cmake/install-packages $(PACKAGES)

configure:
	@command -v cmake >/dev/null && command -v ninja >/dev/null || \
	  { echo "CMake and Ninja are needed; on Debian or Ubuntu, 'make packages' installs them." >&2; exit 1; }
	cmake --preset $(PRESET) $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)
