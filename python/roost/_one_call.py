"""A stand-in for `scipy.sparse.linalg.spsolve`."""

from typing import Any

import numpy as np
import scipy.sparse

from ._device import Device
from ._errors import InputError
from ._libraries import Array, NumPy, library_of
from ._matrix import Matrix
from ._solver import Solver


def solve(A: Any, b: Array, device: Device | str | None = None, **options: Any) -> Array:
    """Solves A x = b once. To solve again after changes, keep a Solver.

    With SciPy and NumPy arguments it follows `spsolve`: A may be dense, b may be sparse, either may be complex, x has
    the precision of the wider, and a single column gives a vector. Where `spsolve` returns NaN, it raises SolveError.

    Args:
        A, device, options: as for Solver.
        b: of shape (n,), or (n, k) for k right-hand sides.
    """
    if isinstance(A, np.ndarray):
        A = scipy.sparse.csr_array(A)
    if scipy.sparse.issparse(b):
        x = solve(A, b.toarray(), device, **options)
        return x if x.ndim == 1 else type(b)(x)
    if not scipy.sparse.issparse(A) or type(library_of(b)) is not NumPy:
        return Solver(A, device, **options).solve(b)

    b = np.asarray(b)
    if b.ndim not in (1, 2) or len(b) != A.shape[0]:
        raise InputError(f"b has shape {b.shape}, but A has shape {A.shape}")
    b = b.astype(np.result_type(A.dtype, b.dtype, np.float32), copy=False)
    if b.shape[1:] == (1,):
        b = b[:, 0]
    if A.dtype.kind == "c":
        # The real form has the two parts of each unknown side by side, as a complex array has.
        parts = np.ascontiguousarray(b.T, np.complex128).view(np.float64).T
        x = Solver(Matrix._real_form(A, device), **options).solve(parts)
        return x.T.view(np.complex128).T.astype(b.dtype, copy=False)
    solver = Solver(A, device, **options)
    if b.dtype.kind == "c":
        return solver.solve(b.real) + 1j * solver.solve(b.imag)
    return solver.solve(b)
