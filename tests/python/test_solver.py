import multiprocessing
import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import roost
import scipy.sparse
import scipy.sparse.csgraph
import scipy.sparse.linalg
from numpy.testing import assert_allclose
from scipy.sparse.linalg import spsolve


def assert_solves(x, A, b, tolerance=1e-6):
    expected = spsolve(A.tocsc(), b)
    assert_allclose(x, expected, rtol=0, atol=tolerance * abs(expected).max())


def test_solves_again_after_a_change(plate, device, rng):
    A, b = plate(70), rng.random(4900)
    solver = roost.Solver(A, device)
    first = solver.solve(b)
    assert (solver.report.status, solver.report.preparation) == ("converged", "built")
    assert solver.plan().levels[0] == (4900, A.nnz)

    changed, nodes = A.copy(), np.arange(100, 110)
    solver.matrix[nodes, nodes] = changed[nodes, nodes] = 5
    second = solver.solve(b)
    assert (solver.report.changed, solver.report.preparation) == (10, "refreshed")
    assert solver.report.residual == pytest.approx(np.linalg.norm(b - changed @ second) / np.linalg.norm(b), rel=1e-3)
    assert_solves(first, A, b)
    assert_solves(second, changed, b)


@pytest.mark.parametrize("order", ["C", "F"])
def test_solves_several_transposed_systems(plate, device, rng, order):
    A, b = plate(40, wind=1), np.array(rng.random((1600, 3)), order=order)
    solver = roost.Solver(A, device)
    x = solver.solve(b, transpose=True, tolerance=1e-11)
    assert_solves(x, A.T, b, 1e-9)
    solver = roost.Solver(A, device)
    solver.solve(b, transpose=True, guess=x)
    assert solver.report.iterations == 0


def test_takes_any_host_array(plate, device):
    A, b = plate(4), np.arange(16.0)
    solver = roost.Solver(A, device)
    unaligned = np.frombuffer(b"\0" + b.tobytes(), offset=1)
    for given in (list(b), range(16), b.astype(np.int8), b.astype(">f8"), np.repeat(b, 2)[::2], unaligned):
        x = solver.solve(given)
        assert x.dtype == np.float64
        assert_solves(x, A, b)
    x = solver.solve(b.astype(np.float32))
    assert x.dtype == np.float32
    assert_solves(x, A, b)


def test_solves_an_empty_system(device):
    assert roost.Solver(scipy.sparse.csr_array((0, 0)), device).solve([]).shape == (0,)


def test_a_failure_keeps_the_report_and_the_best_x(plate, device):
    A, b = plate(70), np.ones(4900)
    with pytest.raises(roost.SolveError, match="not_converged.*2 iterations") as caught:
        roost.Solver(A, device, method="cg", max_iterations=2).solve(b)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.report.residual == pytest.approx(np.linalg.norm(b - A @ error.x) / np.linalg.norm(b))

    solver = roost.Solver(scipy.sparse.csr_array([[1, -1], [-1, 1]]), device, raise_on_failure=False)
    solver.solve([1, 1])
    assert (solver.report.ok, solver.report.status) == (False, "no_solution")


def test_bad_arguments_are_named(plate, device):
    A = plate(3)
    solver = roost.Solver(A, device)
    for use, cause in [
        (lambda: solver.solve(np.ones(18)), r"shape \(18,\)"),
        (lambda: solver.solve(np.ones((2, 9))), r"shape \(2, 9\)"),
        (lambda: solver.solve(np.full(9, np.inf)), "finite"),
        (lambda: solver.solve(np.ones(9), guess=[1]), "guess"),
        (lambda: solver.solve(np.ones(9), tolerance=2), "tolerance is 2"),
        (lambda: roost.Solver(A, device, method="lu"), "automatic, cg"),
        (lambda: roost.Solver(A[:4], device), "square"),
        (lambda: roost.Solver(solver.matrix, "cpu"), "already"),
    ]:
        with pytest.raises(roost.InputError, match=cause):
            use()
    assert_solves(solver.solve(np.ones(9)), A, np.ones(9))


def test_progress_sees_each_iteration_and_can_stop(plate, device):
    A, b, seen = plate(70), np.ones(4900), []
    solver = roost.Solver(A, device, progress=lambda _, residual: seen.append(residual))
    solver.solve(b)
    assert len(seen) == solver.report.iterations > 3
    with pytest.raises(roost.SolveError, match="callback") as caught:
        roost.Solver(A, device, progress=lambda iteration, _: iteration < 3).solve(b)
    assert caught.value.report.iterations == 3
    with pytest.raises(ZeroDivisionError):
        roost.Solver(A, device, progress=lambda *_: 1 / 0).solve(b)
    with pytest.raises(roost.Error, match="progress callback"):
        roost.Solver(solver.matrix, progress=lambda *_: solver.matrix.set([0], [1])).solve(b)


def test_another_thread_runs_during_a_solve_and_its_ctrl_c_stops_it(plate, device, rng):
    A, b = plate(100), rng.random((10000, 400))
    # A callback that is written in C never gives up the GIL nor runs signal handlers, so only Roost can do either.
    reached = {}
    solver = roost.Solver(A, device, progress=reached.__setitem__)

    def interrupt():
        while not reached:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    def stop(*_):
        with pytest.raises(roost.Error, match="signal handler"):  # which shows that the solve is still under way
            solver.plan()
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, stop)
    try:
        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            solver.solve(b)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert_solves(solver.solve(b[:, 0]), A, b[:, 0])
    assert solver.report.preparation == "none"


def test_threads_share_a_device_while_objects_come_and_go(plate, device, rng):
    A, b, shared = plate(50), rng.random((8, 2500)), roost.Device(device)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda one: roost.Solver(A, shared, progress=lambda *_: True).solve(one), b))
    assert_solves(np.transpose(answers), A, b.T)
    assert shared.memory().held == 0 < shared.memory().peak


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_goes_on_with_its_parents_solver(plate):
    A, b = plate(150), np.ones(22500)
    solver = roost.Solver(A, "cpu")
    solver.solve(b)

    def change_and_solve():
        solver.matrix.assign(2 * A.data)
        assert_solves(solver.solve(b), 2 * A, b)

    child = multiprocessing.get_context("fork").Process(target=change_and_solve, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert_solves(solver.solve(3 * b), A, 3 * b)


@pytest.mark.parametrize(("method", "wind"), [("cg", 0), ("bicg", 0), ("bicgstab", 1)])
def test_the_preconditioner_speeds_up_scipy(plate, device, method, wind):
    A, b = plate(100, wind), np.ones(10000)
    counts = []
    for M in (None, roost.Solver(A, device).preconditioner()):
        steps = []
        x, _ = getattr(scipy.sparse.linalg, method)(A, b, M=M, rtol=1e-9, callback=steps.append)
        counts.append(len(steps))
    assert_solves(x, A, b)
    assert counts[1] < counts[0] / 3


@pytest.mark.parametrize("A_type", [np.float32, np.float64, np.complex128])
@pytest.mark.parametrize("b_type", [np.float32, np.complex128])
@pytest.mark.parametrize("shape", [(36,), (36, 1), (36, 2)])
def test_one_call_agrees_with_spsolve(plate, device, rng, A_type, b_type, shape):
    A, b = plate(6, wind=1).astype(A_type), rng.random(shape).astype(b_type)
    if A_type is np.complex128:
        A.data += 0.3j * rng.random(A.nnz)
    if b_type is np.complex128:
        b += 1j * rng.random(shape)
    x, expected = roost.solve(A, b, device), spsolve(A, b)
    assert (x.shape, x.dtype) == (expected.shape, expected.dtype)
    assert_allclose(x, expected, rtol=1e-4)


def test_one_call_takes_a_dense_matrix_and_a_sparse_b(plate, device):
    dense = plate(3).toarray()
    inverse = roost.solve(dense, scipy.sparse.eye_array(9, format="csc"), device)
    assert inverse.format == "csc"
    assert_allclose(inverse.toarray(), np.linalg.inv(dense), atol=1e-7)


def test_fixed_unknowns(plate, device):
    A, b, held = plate(20), np.ones(400), np.arange(0, 400, 21)
    solver = roost.Solver(A, device)
    solver.fix(held, 2.5)
    replaced = A.tolil()
    replaced[held] = 0
    replaced[held, held] = 1
    assert_solves(solver.solve(b), replaced, np.where(np.isin(np.arange(400), held), 2.5, b))
    solver.fix([])
    assert_solves(solver.solve(b), A, b)


def test_a_graph_laplacian_has_the_least_squares_solution_on_request(device, rng):
    links = scipy.sparse.random_array((60, 60), density=0.015, rng=rng)
    L, b = scipy.sparse.csr_array(scipy.sparse.csgraph.laplacian(links + links.T)), rng.random(60)
    with pytest.raises(roost.SolveError, match="no_solution"):
        roost.solve(L, b, device)
    solver = roost.Solver(L, device, project_rhs=True, tolerance=1e-12)
    assert_allclose(solver.solve(b), np.linalg.pinv(L.toarray(), 1e-10) @ b, atol=1e-8)
    assert solver.plan().floating_pieces == scipy.sparse.csgraph.connected_components(links)[0]


def test_elasticity_on_tetrahedra(device):
    skfem = pytest.importorskip("skfem")
    elasticity = pytest.importorskip("skfem.models.elasticity")
    mesh = skfem.MeshTet.init_tensor(np.linspace(0, 10, 41), *2 * [np.linspace(0, 1, 5)])
    K = skfem.asm(elasticity.linear_elasticity(), skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTetP1())))
    held = np.repeat(mesh.p[0] == 0, 3)
    solver = roost.Solver(K, device, coordinates=mesh.p.T)
    solver.fix(np.flatnonzero(held))
    x = solver.solve(np.ones(K.shape[0]))
    assert_solves(x[~held], K[~held][:, ~held], np.ones(np.count_nonzero(~held)))
    assert solver.report.iterations <= 25 and solver.plan().near_null_vectors == 6
    with pytest.raises(roost.InputError, match="a row for each node"):
        roost.Solver(K, device, coordinates=mesh.p)


def test_ctrl_c_stops_a_factorisation(device):
    line = scipy.sparse.diags_array([-1.5, 2.5, -1.0], offsets=[-1, 0, 1], shape=(27, 27))
    solver = roost.Solver(scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line), device, method="direct")
    held = solver.matrix.device.memory().held
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        solver.solve(np.ones(27**3))
    signal.signal(signal.SIGINT, usual)
    assert solver.matrix.device.memory().held == held  # a finished solve would keep its answer
