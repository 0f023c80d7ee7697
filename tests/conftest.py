"""Fixtures for the tests that use Roost from outside: its installed form, the examples and the docs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]


class Shell:
    """Runs commands in a folder, and fails the test with their output if they fail."""

    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = environment

    def __call__(self, script):
        command = ["bash", "-euo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{script}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        return done.stdout


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("ROOST_BUILD", CHECKOUT / "build")).resolve()


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """Where the build under test is installed. It is moved after installing, as a package manager would move it."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", build, "--prefix", folder / "staged"], check=True, capture_output=True)
    return (folder / "staged").rename(folder / "prefix")


@pytest.fixture
def shell(build, prefix, tmp_path):
    """A user's shell with Roost installed, in an empty folder with links to the build, the examples and bench/."""
    (tmp_path / "build").symlink_to(build)
    for name in ("bench", "examples"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(prefix / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(build / "python"),
        "CMAKE_PREFIX_PATH": str(prefix),
        "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig"))),
        # Open MPI otherwise refuses a container's root, and more ranks than cores.
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }
    return Shell(tmp_path, environment)


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A clone of the last commit."""
    folder = tmp_path_factory.mktemp("fresh") / "roost"
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder], check=True)
    return folder


@pytest.fixture
def fresh_shell(clone, tmp_path):
    """A shell in the clone, with a new virtual environment active, and nothing of Roost's installed."""
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "MAKEFLAGS")}
    environment.pop("PRESET", None)
    environment |= {
        "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "TMPDIR": str(tmp_path),
        # Without CUDA, and with one compiler name and the same relative paths, so that ccache compiles Roost once.
        "CXX": os.environ.get("CXX", "g++"),
        "CMAKE_FLAGS": "-DROOST_CUDA=OFF",
        "CMAKE_ARGS": "-DROOST_CUDA=OFF",
        "SKBUILD_BUILD_DIR": f"build-{tmp_path.name}",
        "CCACHE_BASEDIR": str(tmp_path.parent),
    }
    return Shell(clone, environment)
