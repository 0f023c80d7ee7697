"""First answers and steps, and reading a matrix."""

import importlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import roost
import roost_native
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from case import Case, Job, Site, installed, on_host

STEPS = 12
TOLERANCE = 1e-8
Changes = list[tuple[Any, Any]]
System = tuple[Any, Any, Changes]


def with_changes(A: Any) -> System:
    """Each step raises another 1% of the diagonal by up to a half."""
    A, random = scipy.sparse.csr_matrix(A), np.random.default_rng(1)
    A.sum_duplicates()
    A.indices, A.indptr = A.indices.astype(np.int32), A.indptr.astype(np.int32)
    diagonal = np.flatnonzero(A.indices == np.repeat(np.arange(A.shape[0]), np.diff(A.indptr))).astype(np.int32)
    count = len(diagonal) // 100 + 1
    places = [diagonal[first : first + count] for first in random.integers(len(diagonal) - count + 1, size=STEPS)]
    changes = [(place, A.data[place] * random.uniform(1, 1.5, count)) for place in places]
    return A, A @ random.random(A.shape[0]), changes


def workload(name: str, rows: int) -> System:
    arrays, b, changes = roost_native.workload(name, rows, STEPS)
    return scipy.sparse.csr_matrix(arrays), b, changes


def hard(name: str, rows: int) -> System:
    return with_changes(roost_native.hard_system(name, rows))


def rod(rows: int) -> System:
    links = np.random.default_rng(1).lognormal(size=rows + 1)
    return with_changes(scipy.sparse.diags([-links[1:-1], links[:-1] + links[1:], -links[1:-1]], [-1, 0, 1]))


def cloud(rows: int) -> System:
    """Random points in a square, each linked to its nearest, in no order."""
    points = np.random.default_rng(1).random((rows, 2))
    distance, other = importlib.import_module("scipy.spatial").KDTree(points).query(points, range(2, 8), workers=-1)
    W = scipy.sparse.csr_matrix((1 / distance.ravel(), other.ravel(), 6 * np.arange(rows + 1)), (rows, rows))
    W = W + W.T
    return with_changes(scipy.sparse.diags(np.ravel(W.sum(1)) * np.where(points[:, 0] < 0.02, 2, 1 + 1e-6)) - W)


def saddle(rows: int) -> System:
    """Diffusion, with a constraint on every fifth pair of unknowns."""
    K = workload("heat2d", rows)[0]
    identity = scipy.sparse.identity(K.shape[0], format="csr")
    B = identity[:-1:10] - identity[1::10]
    return with_changes(scipy.sparse.bmat([[K, B.T], [B, None]]))


class Peer:
    """solve(A, b, last x) for each step, on a matrix of its own."""

    def __init__(self, system: System, solve: Callable[[Any, Any, Any], Any], xp: Any = np, sparse: Any = scipy.sparse):
        self.A, self.b, self.changes = sparse.csr_matrix(system[0]), xp.asarray(system[1]), system[2]
        self.solve, self.xp = solve, xp

    def first(self) -> Any:
        self.now, self.left = self.A.copy(), iter(self.changes)
        self.x = self.solve(self.now, self.b, None)
        return self.x

    def step(self) -> Any:
        positions, values = map(self.xp.asarray, next(self.left))
        self.now.data[positions] = values
        self.x = self.solve(self.now, self.b, self.x)
        return self.x


def by_jacobi(linalg: Any, symmetric: bool) -> Callable[[Any, Any, Any], Any]:
    def solve(A: Any, b: Any, x: Any) -> Any:
        inverse = 1 / A.diagonal()
        M = linalg.LinearOperator(A.shape, lambda r: inverse * r, dtype=A.dtype)
        return (linalg.cg if symmetric else linalg.bicgstab)(A, b, x, rtol=TOLERANCE, M=M, maxiter=20000)[0]

    return solve


def by_pyamg(build: Callable[[Any], Any], symmetric: bool) -> Callable[[Any, Any, Any], Any]:
    """The coarse levels stay as they were built."""
    levels: Any = None

    def solve(A: Any, b: Any, x: Any) -> Any:
        nonlocal levels
        levels = build(A) if x is None else levels
        levels.levels[0].A = A
        return levels.solve(b, x0=x, tol=TOLERANCE, maxiter=500, accel="cg" if symmetric else "bicgstab")

    return solve


def peers_of(site: Site, system: System, kinds: str) -> dict[str, tuple[Job, Job]]:
    """The first answer and the step of each. `kinds` names those that could be the fastest and end soon."""
    A, b, changes = system
    symmetric = abs(A - A.T).max() <= 1e-12 * abs(A).max()
    peers = {}
    if "direct" in kinds:
        peers["SuperLU"] = Peer(system, lambda A, b, _: scipy.sparse.linalg.spsolve(A, b))
    if "jacobi" in kinds and site.gpu:
        sparse, linalg = (importlib.import_module(f"cupyx.scipy.sparse{part}") for part in ("", ".linalg"))
        peers["CuPy's CG"] = Peer(system, by_jacobi(linalg, symmetric), importlib.import_module("cupy"), sparse)
    elif "jacobi" in kinds:
        peers["SciPy's Jacobi"] = Peer(system, by_jacobi(scipy.sparse.linalg, symmetric))
    if "amg" in kinds and (pyamg := installed("pyamg")):
        peers["PyAMG, classical"] = Peer(system, by_pyamg(pyamg.ruge_stuben_solver, symmetric))
        peers["PyAMG, aggregation"] = Peer(system, by_pyamg(pyamg.smoothed_aggregation_solver, symmetric))
    calls: dict[str, tuple[Job, Job]] = {name: (peer.first, peer.step) for name, peer in peers.items()}
    if "direct" in kinds and symmetric and A.diagonal().all():
        x = np.empty_like(b)
        first, step = roost_native.System(A.data, A.indices, A.indptr, b, x, changes).through_ldlt()
        calls["Eigen's LDLT"] = lambda: first() or x, lambda: step() or x
    return calls


def solve(site: Site, name: str, make: Callable[[int], System], rows: int, kinds: str) -> Iterator[Case]:
    A, b, changes = system = make(rows)
    value, column, start, rhs = map(site.xp.asarray, (A.data, A.indices, A.indptr, b))
    native = roost_native.System(value, column, start, rhs, site.xp.empty_like(rhs), changes)
    cpp, c, peers = native.through_cpp(site.native), native.through_c(site.native), peers_of(site, system, kinds)
    solver: Any = None
    left = iter(changes)

    def first() -> Any:
        nonlocal solver, left
        solver = None  # frees the last one's memory for this one
        solver, left = roost.Solver(roost.csr(A.shape, start, column, value), site.device), iter(changes)
        return solver.solve(rhs)

    def step() -> Any:
        solver.matrix.set(*next(left))
        return solver.solve(rhs)

    def both_solve(matrix: Any) -> Callable[[Any, Any], bool]:
        return lambda *answers: all(
            np.linalg.norm(b - matrix @ on_host(x)) < 10 * TOLERANCE * np.linalg.norm(b) for x in answers
        )

    title = f"{name}, {A.shape[0]:,} rows"
    yield Case(
        f"first answer: {title}",
        cpp[0],
        first,
        {peer: calls[0] for peer, calls in peers.items()},
        c[0],
        both_solve(A),
        ["solve", "A.npz", "b.npy", "-o", "x.npy"],
        {"A.npz": A, "b.npy": b},
    )
    changed = A.copy()
    changed.data[changes[0][0]] = changes[0][1]
    steps = {peer: calls[1] for peer, calls in peers.items()}
    yield Case(f"step: {title}", cpp[1], step, steps, c[1], both_solve(changed), most_calls=STEPS)


def read(site: Site, rows: int) -> Iterator[Case]:
    A, path = workload("heat3d", rows)[0], site.folder / "read.mtx"
    scipy.io.mmwrite(path, A, symmetry="general")
    title = f"read Matrix Market, {path.stat().st_size / 1e6:,.0f} MB"
    yield Case(title, roost_native.read_matrix(str(path)), None, {"SciPy": lambda: scipy.io.mmread(path)})


def cases(site: Site) -> Iterator[tuple[Any, ...]]:
    def of(name: str) -> Callable[[int], System]:
        return lambda rows: (workload if name[-1] == "d" else hard)(name, rows)

    yield solve, "heat2d", of("heat2d"), 170, "direct jacobi"
    yield solve, "heat2d", of("heat2d"), 5100, "direct jacobi"
    yield solve, "flow3d", of("flow3d"), 2200, "direct"
    yield solve, "saddle point", saddle, 10_300, "direct"
    yield solve, "rod", rod, site.large(300_007, 3_000_017), "direct"
    yield solve, "point cloud", cloud, site.large(200_003, 1_000_003), "amg jacobi" if site.gpu else "amg direct"
    yield solve, "power-law graph", of("power_law"), site.large(100_003, 1_000_003), "jacobi"
    yield solve, "elasticity", of("elasticity"), site.large(70_000, 700_000), "jacobi"
    yield solve, "mesh3d", of("mesh3d"), site.large(300_000, 3_000_000), "amg jacobi"
    if not site.gpu:
        yield read, site.large(1_000_000, 0)


def stated(site: Site) -> Iterator[tuple[Any, ...]]:
    yield solve, "heat3d", lambda rows: workload("heat3d", rows), site.large(1e6, 216**3), "amg jacobi"
    if not site.gpu:
        yield read, site.large(162**3, 0)
