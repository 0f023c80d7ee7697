"""Uses Roost as its users get it: installed by CMake or pip, or as a subproject."""

from pathlib import Path

import pytest

MAIN_JOB = """
import numpy as np, scipy.sparse, roost
from importlib.resources import files

A = scipy.sparse.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(5000, 5000), format="csr")
solver, b = roost.Solver(A), np.ones(5000)
solver.solve(b)
solver.matrix[7, 7] = A[7, 7] = 9
assert np.allclose(A @ solver.solve(b), b) and solver.report.changed == 1
assert "site-packages" in roost.__file__
assert all((files(roost) / name).is_file() for name in ("py.typed", "_core.pyi"))
"""


def write_project(folder, language, finding, source, target):
    folder.mkdir(exist_ok=True)
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(user LANGUAGES {language})
        {finding}
        add_executable(user {Path(__file__).parents[2] / "examples" / source})
        target_link_libraries(user PRIVATE {target})""")


def test_a_fortran_project_finds_the_package_and_gets_the_exact_answers(shell):
    write_project(shell.folder, "Fortran", "find_package(roost REQUIRED)", "rod.f90", "roost::c")
    shell("cmake -B user -G Ninja && cmake --build user")
    # -u'' = 1 gives 1/8 at the middle, where a leak of 4 u then halves it.
    assert shell("user/user").splitlines() == [
        "0 changed; at the middle: 0.125000",
        "1 changed; at the middle: 0.062500",
    ]


def test_the_c_library_exports_each_function_of_its_header(shell, prefix):
    header = prefix / "include/roost/roost.h"
    declared = shell(rf"gcc -E -P -std=c99 -pedantic-errors {header} | grep -oP 'roost_\w+(?=\()'")
    exported = shell("nm -DC --defined-only --format=just-symbols build/libroost_c.so").splitlines()
    assert {name for name in exported if name.startswith(("roost", "cuda"))} == set(declared.split())


@pytest.mark.fresh
@pytest.mark.parametrize(
    "install",
    ['pip wheel --no-deps --wheel-dir "$TMPDIR" . && pip install "$TMPDIR"/*.whl', 'pip install "git+file://$PWD"'],
    ids=["wheel", "git"],
)
def test_pip_installs_the_package_and_the_command(fresh_shell, tmp_path, install):
    fresh_shell(install)
    fresh_shell.folder = tmp_path
    (tmp_path / "job.py").write_text(MAIN_JOB)
    fresh_shell("python job.py")
    assert fresh_shell("venv/bin/roost demo --side 20").count("converged") == 4


@pytest.mark.fresh
def test_works_as_a_subproject(fresh_shell):
    write_project(fresh_shell.folder / "user", "CXX", "add_subdirectory(.. roost)", "time_stepping.cpp", "roost::roost")
    fresh_shell(
        "cmake -S user -B build-user -G Ninja $CMAKE_FLAGS -DCMAKE_BUILD_TYPE=Release"
        " -DCMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache) && cmake --build build-user --target user"
    )
    assert "step 8" in fresh_shell("build-user/user")
