"""Each interface under mpirun."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from scipy.sparse.linalg import spsolve

HERE = Path(__file__).parent


@pytest.fixture
def mpirun(build):
    if not shutil.which("mpirun") or not (build / "libroost_mpi.so").exists():
        pytest.skip("MPI is not installed")
    return "timeout 120 mpirun -n"


def rows_of(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_the_demo(shell, mpirun, ranks):
    command = "roost demo flow3d --side 30 --json"
    alone, spread = rows_of(shell(command)), rows_of(shell(f"{mpirun} {ranks} {command}"))
    assert [(row["status"], row["changed"]) for row in spread] == [("converged", row["changed"]) for row in alone]
    assert sum(row["iterations"] for row in spread) <= 1.25 * sum(row["iterations"] for row in alone)


def test_solving_files(shell, mpirun):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(30, 30))
    A, b = scipy.sparse.kronsum(line, line).tolil(), np.random.default_rng(1).random((900, 2))
    scipy.io.mmwrite(shell.folder / "A.mtx", A)
    np.save(shell.folder / "b.npy", b)
    scipy.io.mmwrite(shell.folder / "changes.mtx", scipy.sparse.coo_array(([9.0], ([450], [450])), shape=A.shape))
    shell(f"{mpirun} 4 roost solve A.mtx b.npy --update changes.mtx -o x.npy")
    first = spsolve(A.tocsc(), b)
    A[450, 450] = 9
    np.testing.assert_allclose(np.load(shell.folder / "x.npy"), np.c_[first, spsolve(A.tocsc(), b)], rtol=1e-6)
    assert "absent.mtx" in shell(f"! {mpirun} 2 roost solve absent.mtx 2>&1")


@pytest.mark.parametrize(("form", "rows"), [("csr", 3), ("csc", 900), ("coo", 900), ("dia", 900)])
def test_complex_right_hand_sides_and_idle_ranks(shell, mpirun, form, rows):
    A = scipy.sparse.diags_array([-1.0, 3.0, -1.5], offsets=[-1, 0, 1], shape=(rows, rows), format=form)
    b = np.random.default_rng(1).random((rows, 4)).view(complex)
    scipy.sparse.save_npz(shell.folder / "A.npz", A)
    np.save(shell.folder / "b.npy", b)
    shell(f"{mpirun} 4 roost solve A.npz b.npy -o x.mtx")
    np.testing.assert_allclose(
        scipy.io.mmread(shell.folder / "x.mtx"), spsolve(A.tocsc().astype(complex), b), rtol=1e-6
    )


def test_c_and_amgx(shell, mpirun):
    shell(f"mpicc {HERE / 'rod.c'} $(pkg-config --cflags --libs roost-c roost-amgx) -lm -o rod")
    assert shell(f"{mpirun} 3 ./rod").split() == 3 * ["right"]


def test_python(shell, mpirun):
    if subprocess.run(["python", "-c", "import mpi4py"], env=shell.environment, capture_output=True).returncode:
        pytest.skip("mpi4py is not installed")
    assert shell(f"{mpirun} 3 python {HERE / 'plate.py'}").split() == ["right"]
