"""Solves a sparse system, lets you change some of its values, and solves it again, on a GPU or the CPU.

    solver = roost.Solver(A)            # SciPy, CuPy or PyTorch sparse
    x = solver.solve(b)                 # the kind of array that b is
    solver.matrix[rows, cols] = values
    x = solver.solve(b)                 # refreshes only what changed

`roost.torch` has solves that PyTorch can differentiate.
"""

from . import _core
from ._circle import *  # noqa: F403
from ._compare import *  # noqa: F403
from ._device import Device, DeviceInfo, MemoryUse, devices
from ._errors import DeviceError, Error, InputError, OutOfMemoryError, SolveError
from ._logic import *  # noqa: F403
from ._matrix import Matrix, Runs
from ._one_call import solve
from ._report import Plan, Report
from ._sample import *  # noqa: F403
from ._solver import Solver
from ._sparse import SparseArrays, coo, csc, csr

__version__ = _core.version
__all__ = [
    "Device",
    "DeviceError",
    "DeviceInfo",
    "Error",
    "InputError",
    "Matrix",
    "MemoryUse",
    "OutOfMemoryError",
    "Plan",
    "Report",
    "Runs",
    "SolveError",
    "Solver",
    "SparseArrays",
    "coo",
    "csc",
    "csr",
    "devices",
    "solve",
]
