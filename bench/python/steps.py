"""Times a step through Python, beside the time that it spends in C++ and beside other Python solvers.

A step takes changed values from host memory and gives the new solution, to a relative residual of 1e-8, starting from
the last answer. Times are the mean of steps 1 to 3, in milliseconds. Build with ROOST_PYTHON, and put build/python on
the PYTHONPATH.
"""

import argparse
import statistics
import time

import numpy as np
import roost
import roost_workloads
import scipy.sparse

STEPS = (1, 2, 3)
TOLERANCE = 1e-8


class System:
    def __init__(self, name, rows):
        kind = roost_workloads.Kind[name]
        side = round(rows ** (1 / roost_workloads.dimensions(kind))) if rows else roost_workloads.full_side(kind)
        workload = roost_workloads.Workload(kind, side)
        self.A = scipy.sparse.csr_matrix((workload.values(0), workload.column(), workload.row_start()))
        self.b = workload.rhs()
        self.changes = [workload.changes(step) for step in STEPS]
        self.last = scipy.sparse.csr_matrix((workload.values(STEPS[-1]), self.A.indices, self.A.indptr))
        self.symmetric = name != "flow3d"

    def residual(self, x):
        return np.linalg.norm(self.b - self.last @ x) / np.linalg.norm(self.b)


def time_steps(system, step):
    """The mean time of step(positions, values), which must have finished when it returns, and its last result."""
    start = time.perf_counter()
    for positions, values in system.changes:
        x = step(positions, values)
    return (time.perf_counter() - start) * 1e3 / len(STEPS), x


def print_row(label, ms, residual, remark):
    print(f"  {label:<34}{ms:10.2f} ms   residual {residual:.1e}   {remark}", flush=True)


def time_roost(system, device, library, repeats):
    if library == "cupy":
        import cupy

        b, to_host = cupy.asarray(system.b), cupy.asnumpy
    elif library == "torch":
        import torch

        b, to_host = torch.tensor(system.b, device=device.name), lambda x: x.cpu().numpy()
    else:
        b, to_host = system.b, np.asarray

    def series():
        solver, reports = roost.Solver(system.A, device, tolerance=TOLERANCE), []
        solver.solve(b)

        def step(positions, values):
            solver.matrix.set(positions, values)
            x = solver.solve(b)
            reports.append(solver.report)
            return x

        ms, x = time_steps(system, step)
        return ms, statistics.mean(report.update_ms + report.refresh_ms + report.solve_ms for report in reports), x

    residual = system.residual(to_host(series()[2]))  # also warms up
    ms, in_cpp = sorted(series()[:2] for _ in range(repeats))[repeats // 2]
    print_row(f"Roost, {library} arrays", ms, residual, f"{in_cpp:.2f} ms in C++; Python adds {ms / in_cpp - 1:.1%}")
    return ms


def time_cupy_cg(system):
    import cupy
    import cupyx.scipy.sparse
    from cupyx.scipy.sparse.linalg import LinearOperator, cg

    A, b = cupyx.scipy.sparse.csr_matrix(system.A), cupy.asarray(system.b)
    x = None

    def step(positions, values):
        nonlocal x
        A.data[cupy.asarray(positions)] = cupy.asarray(values)
        inverse = 1 / A.diagonal()
        x, _ = cg(A, b, x, rtol=TOLERANCE, M=LinearOperator(A.shape, lambda r: inverse * r, dtype=A.dtype))
        cupy.cuda.get_current_stream().synchronize()
        return x

    first = system.changes[0][0]
    step(first, system.A.data[first])  # the first answer, which also compiles the kernels
    ms, x = time_steps(system, step)
    yield "cupyx cg, Jacobi", ms, x.get()


def time_pyamg(system):
    import pyamg

    symmetry = "hermitian" if system.symmetric else "nonsymmetric"
    builders = {
        "Ruge-Stuben": pyamg.ruge_stuben_solver,
        "aggregation": lambda A: pyamg.smoothed_aggregation_solver(A, symmetry=symmetry),
    }
    for name, build in builders.items():
        for keep in (False, True):
            yield f"PyAMG {name}, {'kept' if keep else 'rebuilt'}", *time_one_pyamg(system, build, keep)


def time_one_pyamg(system, build, keep):
    """With `keep`, the coarse levels stay as they were built, and only the finest follows the changes."""
    A = system.A.copy()
    levels = build(A)
    options = {"tol": TOLERANCE, "maxiter": 300, "accel": "cg" if system.symmetric else "bicgstab"}
    x = levels.solve(system.b, **options)

    def step(positions, values):
        nonlocal x
        A.data[positions] = values
        levels.levels[0].A = A
        x = (levels if keep else build(A)).solve(system.b, x0=x, **options)
        return x

    return time_steps(system, step)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [kind.name for kind in roost_workloads.Kind]
    parser.add_argument("--workload", nargs="+", choices=names, default=["heat3d"])
    parser.add_argument("--device", default="auto")
    parser.add_argument("--rows", type=float, help="about this many; by default full size on a GPU and 1e6 on the CPU")
    parser.add_argument(
        "--repeats", type=int, default=5, help="Roost's time is the median of this many; peers run once"
    )
    parser.add_argument("--no-peers", action="store_true", help="leave out cupyx on a GPU, and PyAMG on the CPU")
    args = parser.parse_args()

    device = roost.Device(args.device)
    on_gpu = device.name != "cpu"
    print(*(f"{info.name}: {info.description}" for info in roost.devices() if info.name == device.name))
    for name in args.workload:
        system = System(name, args.rows or (None if on_gpu else 1e6))
        print(f"{name}, {system.b.size} rows")
        libraries = ["cupy", "torch"] if on_gpu else ["numpy"]
        ours = max(time_roost(system, device, library, args.repeats) for library in libraries)
        if args.no_peers or (on_gpu and not system.symmetric):
            continue
        for label, ms, x in (time_cupy_cg if on_gpu else time_pyamg)(system):
            print_row(label, ms, system.residual(x), f"{ms / ours:.1f} times Roost's")


if __name__ == "__main__":
    main()
