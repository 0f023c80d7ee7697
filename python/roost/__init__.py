"""Solves a sparse system, lets you change some of its values, and solves it again, on a GPU or the CPU.

    solver = roost.Solver(A)            # SciPy, CuPy or PyTorch sparse
    x = solver.solve(b)                 # the kind of array that b is
    solver.matrix[rows, cols] = values
    x = solver.solve(b)                 # refreshes only what changed

It also draws weighted samples, grows graphs, fits circles, compares spectra and minimises logic.
`roost.torch` has solves that PyTorch can differentiate.
"""

from . import _core
from ._circle import Circle, CircleAccumulator, CircleFit, CircleFits, fit_circle, fit_circles
from ._compare import compare, compare_bins, compare_spectra
from ._device import Device, DeviceInfo, MemoryUse, devices
from ._errors import DeviceError, Error, InputError, OutOfMemoryError, SolveError
from ._graph import Graph, chung_lu, preferential_attachment
from ._logic import Cubes, LogicFunction, Minimized, minimize, primes
from ._matrix import Matrix, Runs
from ._one_call import solve
from ._report import Plan, Report
from ._sampler import Sampler
from ._search import SearchIndex, search
from ._solver import Solver
from ._sparse import SparseArrays, coo, csc, csr

__version__ = _core.version
__all__ = [
    "Circle",
    "CircleAccumulator",
    "CircleFit",
    "CircleFits",
    "Cubes",
    "Device",
    "DeviceError",
    "DeviceInfo",
    "Error",
    "Graph",
    "InputError",
    "LogicFunction",
    "Matrix",
    "MemoryUse",
    "Minimized",
    "OutOfMemoryError",
    "Plan",
    "Report",
    "Runs",
    "Sampler",
    "SearchIndex",
    "SolveError",
    "Solver",
    "SparseArrays",
    "chung_lu",
    "compare",
    "compare_bins",
    "compare_spectra",
    "coo",
    "csc",
    "csr",
    "devices",
    "fit_circle",
    "fit_circles",
    "minimize",
    "preferential_attachment",
    "primes",
    "search",
    "solve",
]
