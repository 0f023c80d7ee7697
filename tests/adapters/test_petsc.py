"""PETSc's own tutorial programs, unchanged, with Roost loaded at run time. They come from the system's PETSc."""

import re
import subprocess
from pathlib import Path

import pytest

EXAMPLES = sorted(Path("/usr/share/petsc").glob("*/share/petsc/examples/src"))


@pytest.fixture(scope="session")
def tutorial(build, tmp_path_factory):
    """Runs a tutorial with these options, and returns what it prints."""
    library = build / "libroost_petsc.so"
    if not EXAMPLES or not library.exists():
        pytest.skip("PETSc or its examples are not installed")
    folder = tmp_path_factory.mktemp("petsc")

    def run(source, options, ranks=1, succeeds=True):
        program = folder / source.replace("/", "-")
        if not program.exists():
            compile_it = f"mpicc {EXAMPLES[-1] / source}.c $(pkg-config --cflags --libs PETSc) -lm -o {program}"
            subprocess.run(compile_it, shell=True, check=True)
        launch = f"mpirun --allow-run-as-root --oversubscribe -n {ranks}" if ranks > 1 else ""
        command = f"{launch} {program} -dll_append {library} {options}"
        done = subprocess.run(command, shell=True, capture_output=True, text=True, cwd=folder, timeout=120)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def numbers(pattern, output):
    return [float(number) for number in re.findall(pattern, output)]


def iterations(output):
    found = numbers(r"Linear solve converged due to \w+ iterations (\d+)", output)
    assert found and "DIVERGED" not in output, output
    return found


@pytest.mark.parametrize(
    ("options", "ranks", "most"),
    [
        ("-pc_type roost", 1, 14),
        ("-pc_type roost -ksp_type cg -mat_type sbaij -mat_ignore_lower_triangular", 1, 14),
        ("-pc_type roost -ksp_type bicg", 1, 14),
        ("-pc_type roost -ksp_type bcgs", 1, 8),
        ("-pc_type roost -ksp_type preonly -pc_roost_solve -pc_roost_tolerance 1e-11", 1, 1),
        ("-pc_type roost", 3, 14),
        ("-pc_type roost -ksp_type preonly -pc_roost_solve -pc_roost_tolerance 1e-11", 2, 1),
        ("-pc_type bjacobi -sub_pc_type roost -ksp_type cg", 2, 60),
    ],
)
def test_the_laplacian(tutorial, options, ranks, most):
    output = tutorial("ksp/ksp/tutorials/ex2", f"-m 80 -n 80 -ksp_rtol 1e-10 -ksp_converged_reason {options}", ranks)
    assert iterations(output)[0] <= most
    assert numbers(r"Norm of error (\S+)", output)[0] < 1e-6


@pytest.mark.parametrize("ranks", [1, 4])
def test_the_nonlinear_problem_agrees_with_gamg(tutorial, ranks):
    common = "-da_grid_x 65 -da_grid_y 65 -ksp_rtol 1e-10 -snes_monitor -ksp_converged_reason -pc_type"
    ours, theirs = (tutorial("snes/tutorials/ex5", f"{common} {kind}", ranks) for kind in ("roost", "gamg"))
    norms = r"SNES Function norm (\S+)"
    assert numbers(norms, ours) == pytest.approx(numbers(norms, theirs), rel=1e-4, abs=1e-9)
    assert len(iterations(ours)) > 1 and max(iterations(ours)) <= 16


def test_as_a_part_of_a_field_split(tutorial):
    parts = " ".join(
        f"-fieldsplit_{name}_pc_type roost" for name in ("x_velocity", "y_velocity", "Omega", "temperature")
    )
    output = tutorial(
        "snes/tutorials/ex19", f"-da_refine 3 -pc_type fieldsplit {parts} -snes_converged_reason -snes_view"
    )
    assert "CONVERGED_FNORM" in output and output.count("one cycle") == 4


@pytest.mark.parametrize("hint", ["-use_mat_nearnullspace", ""])
def test_elasticity_takes_its_near_null_space_or_coordinates(tutorial, hint):
    options = f"-ne 11 -alpha 1 -ksp_type cg -pc_type roost -ksp_converged_reason -ksp_view {hint}"
    output = tutorial("ksp/ksp/tutorials/ex56", options)
    assert "6 near-null vectors" in output and max(iterations(output)) <= 15


def test_errors_name_their_cause(tutorial):
    assert "'tpu'" in tutorial("ksp/ksp/tutorials/ex2", "-pc_type roost -pc_roost_device tpu", succeeds=False)


def test_a_null_space(tutorial):
    assert iterations(tutorial("ksp/ksp/tutorials/ex50", "-da_refine 3 -pc_type roost -ksp_converged_reason"))[0] <= 10
