# make        builds build/roost
# make demo   installs missing packages (on Debian and Ubuntu), builds, and runs the demo
# make test   the same, and runs the tests
#
# CMAKE_FLAGS goes to CMake, as in: make CMAKE_FLAGS=-DROOST_CUDA=OFF

PRESET ?= default
BUILD = $(if $(filter default,$(PRESET)),build,build-$(PRESET))
PACKAGES = g++ cmake ninja-build zlib1g-dev libzip-dev libeigen3-dev libfmt-dev libcli11-dev nlohmann-json3-dev \
           libgtest-dev libgmock-dev

.PHONY: all demo test packages configure clean
.NOTPARALLEL:

all: configure
	cmake --build $(BUILD) --target roost_cli

demo: packages all
	$(BUILD)/roost demo

test: packages configure
	cmake --build $(BUILD)
	$(BUILD)/roost_tests

packages:
	@cmake/install-packages $(PACKAGES)

configure:
	@command -v cmake >/dev/null && command -v ninja >/dev/null || \
	  { echo "CMake and Ninja are needed; on Debian or Ubuntu, 'make packages' installs them." >&2; exit 1; }
	cmake --preset $(PRESET) $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)
