"""Solves A x = b again and again while A's values change."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import Argument
from ._device import Device
from ._errors import InputError, SolveError
from ._libraries import Array
from ._matrix import Matrix
from ._report import Plan, Report

Method = Literal["automatic", "iterative", "cg", "bicgstab", "gmres", "direct"]


class Solver:
    """Solves A x = b for a square matrix, again and again while its values change.

    The first solve builds a multigrid preconditioner; later ones refresh the part of it that the changes reach.

    Args:
        A: a Matrix, which the solver shares, or anything that makes one, which it copies.
        device: where that copy goes; see Matrix.
        tolerance: the relative residual to reach; 1e-8 by default.
        max_iterations: the limit for each solve; 1000 by default.
        method: by default it is chosen from the values, and changed when it stalls.
        raise_on_failure: if false, a failed solve returns its best x, and only `report` tells.
        progress: called with the iteration and the residual after each iteration. Returning False ends the solve as
            "not_converged". It may not call Roost.
        project_rhs: where rows sum to zero on a connected piece, take b's mean there out of b, in place of ending
            "no_solution".
        unknowns_per_node: how many neighbouring unknowns belong to one node; by default it is found from the pattern.
        coordinates: for elasticity, the nodes' positions, of shape (nodes, 2) or (nodes, 3).
        near_null: in place of coordinates, up to 6 vectors that A nearly annihilates, of shape (n,) or (n, k).
    """

    report: Report | None
    """The details of the last solve."""

    def __init__(
        self,
        A: Any,
        device: Device | str | None = None,
        *,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        method: Method = "automatic",
        raise_on_failure: bool = True,
        progress: Callable[[int, float], bool | None] | None = None,
        project_rhs: bool = False,
        unknowns_per_node: int | None = None,
        coordinates: Array | None = None,
        near_null: Array | None = None,
    ) -> None:
        if isinstance(A, Matrix) and device is not None:
            raise InputError(f"the Matrix is already on {A.device.name}; leave out the device")
        self._matrix = A if isinstance(A, Matrix) else Matrix(A, device)
        place, n = self._matrix.device, self._matrix.shape[0]
        points = Argument("coordinates", np.empty(0) if coordinates is None else coordinates)
        if coordinates is not None:
            if (
                points.shape[1:] not in ((2,), (3,))
                or points.size != n
                or unknowns_per_node not in (None, points.shape[1])
            ):
                raise InputError(
                    f"coordinates has shape {points.shape}, but needs a row for each node and a column for each of its "
                    f"2 or 3 unknowns, {n} values in all"
                )
            unknowns_per_node = points.shape[1]
        vectors = Argument("near_null", np.empty(0)) if near_null is None else _columns("near_null", near_null, n)
        self._core = _core.Solver(
            self._matrix._core,
            tolerance,
            max_iterations,
            method,
            bool(project_rhs),
            unknowns_per_node or 0,
            points.values(place),
            _by_columns(vectors).values(place),
        )
        self._raise_on_failure = raise_on_failure
        self._progress = progress
        self.report = None

    @property
    def matrix(self) -> Matrix:
        """The matrix, whose values may be changed between solves."""
        return self._matrix

    def solve(
        self,
        b: Array,
        *,
        guess: Array | None = None,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        transpose: bool = False,
    ) -> Array:
        """Returns x as a new array of b's library, device and shape: float32 if b is, and otherwise float64.

        Args:
            b: of shape (n,), or (n, k) for k right-hand sides.
            guess: where to start, shaped as b. The default is the best combination of this solver's earlier answers.
            tolerance, max_iterations: for this call only.
            transpose: solve Aᵀ x = b.

        Raises:
            SolveError: there is no answer, or none was found.
        """
        device, n = self._matrix.device, self._matrix.shape[0]

        def arguments() -> tuple[Argument, object, object]:
            given = _columns("b", b, n)
            start = Argument("guess", np.empty(0) if guess is None else guess)
            if guess is not None and start.shape != given.shape:
                raise InputError(f"guess has shape {start.shape}, but b has shape {given.shape}")
            return given, _by_columns(given).values(device), _by_columns(start).values(device)

        given, rhs, first = self._matrix._together(arguments)
        x, fields = given.result(
            device,
            given.size,
            lambda out: self._core.solve(rhs, out, first, tolerance, max_iterations, bool(transpose), self._progress),
        )
        if len(given.shape) == 2:
            x = x.reshape(given.shape[::-1]).T
        self.report = report = Report(**fields)
        if self._raise_on_failure and not report.ok:
            raise SolveError(report, x)
        return x

    def fix(self, indices: Array, values: Array = 0.0) -> None:
        """Holds x[indices] at these values in later solves, which ignore those rows of A and b.

        Each call replaces the one before, so `fix([])` frees every unknown. `values` broadcasts to `indices`.
        """
        device = self._matrix.device

        def arguments() -> tuple[object, object]:
            unknowns = Argument("indices", indices)
            return unknowns.indices(device), Argument("values", values).broadcast(unknowns.shape).values(device)

        self._core.fix(*self._matrix._together(arguments))

    def plan(self) -> Plan:
        """Brings the preconditioner up to date, as a solve would, and describes it."""
        return Plan(*self._core.plan())

    def precondition(self, r: Array) -> Array:
        """Approximates A⁻¹ r by one multigrid cycle: a fixed linear operator until A changes, symmetric if A is."""
        given, values = self._matrix._vector("r", r)
        return given.result(self._matrix.device, given.size, lambda z: self._core.precondition(values, z))[0]

    def preconditioner(self) -> LinearOperator:
        """`precondition` as the `M` of SciPy's iterative methods. It follows later changes to the matrix."""

        def apply(r: Array) -> Array:
            return self.precondition(np.ravel(r).astype(np.float64, casting="same_kind", copy=False))

        def apply_transpose(r: Array) -> Array:
            # The cycle for Aᵀ is not the transpose of the one for A, and BiCG does not converge with it.
            if not self.plan().symmetric:
                raise NotImplementedError("the preconditioner of an unsymmetric matrix has no transpose; use bicgstab")
            return apply(r)

        return LinearOperator(self._matrix.shape, matvec=apply, rmatvec=apply_transpose, dtype=np.float64)

    def __repr__(self) -> str:
        return f"<roost.Solver for {self._matrix!r}>"


def _columns(name: str, array: Array, n: int) -> Argument:
    given = Argument(name, array)
    if len(given.shape) not in (1, 2) or given.shape[0] != n or (n > 0 and given.size == 0):
        raise InputError(f"{name} has shape {given.shape}, but must have shape ({n},) or ({n}, k) with k > 0")
    return given


def _by_columns(argument: Argument) -> Argument:
    """Roost takes columns one after another."""
    return Argument(argument.name, argument.array.T) if len(argument.shape) == 2 else argument
