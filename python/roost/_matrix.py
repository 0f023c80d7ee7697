"""A sparse matrix that stays on a device, and the ways to change its values."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _core
from ._arrays import Argument, vector
from ._device import Device
from ._errors import InputError
from ._libraries import Array
from ._sparse import SparseArrays, arrays_of, why_positions_mislead

T = TypeVar("T")


class Runs(NamedTuple):
    """`runs` runs of `length` positions each, which start at first, first + stride, first + 2 stride, ..."""

    first: int
    length: int
    stride: int
    runs: int


Positions = Array | slice | Sequence[slice] | Runs


class Matrix:
    """A copy of a sparse matrix that stays on a device while its values change.

    A *position* is an index into the value array that the matrix was made from: `A.data`, or PyTorch's `A.values()`.
    Indices count from 0 and are never negative. A call that raises changes nothing. Where a call names an entry twice,
    `set` keeps the last value and `add` sums them. Every call has finished with its arrays when it returns.

    Args:
        A: a SciPy, CuPy or PyTorch sparse matrix, or what `roost.csr`, `roost.csc` or `roost.coo` returns.
        device: a Device or its name. By default the GPU that holds A, or else the first usable GPU, or else the CPU.
        comm: an mpi4py communicator, whose ranks all make the matrix together. A then holds this rank's rows, as CSR.
    """

    _comm: Any = None

    def __init__(self, A: Any, device: Device | str | None = None, *, comm: Any = None) -> None:
        self._comm = comm
        arrays = self._together(lambda: arrays_of(A))
        gpu = Argument("value", arrays.value).gpu
        if comm is None:
            self._device = as_device(device, gpu)
            self._core = _core.Matrix(self._device._core, *self._export(arrays))
        else:
            ranks = _core.Ranks(sys.modules["mpi4py.MPI"]._addressof(comm))
            self._device = self._together(
                lambda: as_device(device or (ranks.device_name() if gpu is None else None), gpu)
            )
            self._core = _core.Matrix.across(self._device._core, ranks, *self._together(lambda: self._export(arrays)))
        self._why_no_positions = why_positions_mislead(A)  # after Roost's checks, as SciPy trusts the indices

    @classmethod
    def _real_form(cls, A: Any, device: Device | str | None) -> "Matrix":
        """A complex SciPy matrix with [[Re, -Im], [Im, Re]] for each entry."""
        A = A.tocoo()
        row, column = (np.ascontiguousarray(index, np.int32) for index in (A.row, A.col))
        real, imag = (np.ascontiguousarray(part, np.float64) for part in (A.data.real, A.data.imag))
        matrix = cls.__new__(cls)
        matrix._device = as_device(device, None)
        matrix._core = _core.Matrix.real_form(matrix._device._core, A.shape, row, column, real, imag)
        matrix._why_no_positions = "it is the real form of a complex matrix"
        return matrix

    def _together(self, check: Callable[[], T]) -> T:
        """What `check` returns. Across ranks, all raise what the first one to fail raised."""
        if self._comm is None:
            return check()
        error = None
        try:
            result = check()
        except Exception as raised:
            error = raised
        for first in filter(None, self._comm.allgather(error)):
            raise first
        return result

    @property
    def first_row(self) -> int:
        """Across ranks, the global number of this rank's first row. Otherwise 0."""
        return self._core.first_row()

    @property
    def device(self) -> Device:
        """Where the matrix lives."""
        return self._device

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return self._core.shape()

    @property
    def size(self) -> int:
        """The number of positions."""
        return self._core.size()

    @property
    def entries(self) -> int:
        """The number of distinct entries, both triangles counted."""
        return self._core.entries()

    def set(self, positions: Positions, values: Array) -> None:
        """Sets values by position: an array, a slice, a list of slices, or Runs. `values` is as long, or one number."""
        self._update(False, positions, values)

    def add(self, positions: Positions, values: Array) -> None:
        """Adds to values by position, in the forms that `set` takes."""
        self._update(True, positions, values)

    def set_from(self, whole: Array, positions: Array) -> None:
        """Sets these positions to `whole[positions]`. Only those values travel."""
        self._update_from(False, whole, positions)

    def add_from(self, whole: Array, positions: Array) -> None:
        """Adds `whole[positions]` at these positions."""
        self._update_from(True, whole, positions)

    def __setitem__(self, key: tuple[Array, Array], values: Array) -> None:
        """`A[rows, cols] = values`, broadcast as in NumPy. The entries must be in the pattern."""
        self._update_entries(False, *_rows_and_cols(key), values)

    def add_at(self, rows: Array, cols: Array, values: Array) -> None:
        """Adds by coordinate. Unlike `A[rows, cols] += values`, it sums the values of an entry that is named twice."""
        self._update_entries(True, rows, cols, values)

    def set_blocks(self, rows: Array, cols: Array, values: Array) -> None:
        """Sets k dense blocks: `rows` has shape (k, height), `cols` (k, width) and `values` (k, height, width)."""
        self._update_blocks(False, rows, cols, values)

    def add_blocks(self, rows: Array, cols: Array, values: Array) -> None:
        """Adds dense blocks, such as element matrices, shaped as for `set_blocks`."""
        self._update_blocks(True, rows, cols, values)

    def assign(self, new: Any) -> None:
        """Replaces every value. Only those that differ count as changed.

        Args:
            new: a whole value array, or a sparse matrix of the same shape. A matrix is matched by coordinate: absent
                entries become zero, and new ones take later positions and make solvers rebuild.
        """
        if isinstance(new, SparseArrays) or len(np.shape(new)) == 2:
            self._core.assign_matrix(*self._export(arrays_of(new)))
        else:
            self._require_positions()
            self._core.assign_values(vector("whole", new).values(self._device))

    def checkpoint(self) -> None:
        """Marks the present values as the ones that `restore` returns to."""
        self._core.checkpoint()

    def restore(self) -> None:
        """Undoes every change since the last checkpoint, bit for bit. The checkpoint stays."""
        self._core.restore()

    def locate(self, rows: Array, cols: Array) -> NDArray[np.int32]:
        """The position of each entry (of its first repeat), to reuse in `set` and `add`."""
        self._require_positions()
        shape, row, col = self._coordinates(rows, cols)
        return self._core.locate(row, col).reshape(shape)

    def values(self, positions: Array | None = None) -> NDArray[np.float64]:
        """A host copy of the values at these positions, or of them all."""
        self._require_positions()
        if positions is None:
            whole = np.empty(self.size)
            self._core.values(whole)
            return whole
        where = Argument("positions", positions)
        return self._core.get_positions(where.indices(self._device)).reshape(where.shape)

    def __getitem__(self, key: tuple[Array, Array]) -> Any:
        """`A[rows, cols]`, as a NumPy array or one number. An entry outside the pattern reads as zero."""
        shape, row, col = self._coordinates(*_rows_and_cols(key))
        return self._core.get_entries(row, col).reshape(shape)[()]

    def to_scipy(self) -> scipy.sparse.csr_array:
        """A host copy with sorted rows, repeats summed and both triangles."""
        return scipy.sparse.csr_array(self._core.to_csr(), shape=self.shape)

    def __matmul__(self, x: Array) -> Array:
        """The product with a vector, as the kind of array that `x` is."""
        given, values = self._vector("x", x)
        return given.result(self._device, self.shape[0], lambda y: self._core.multiply(values, y))[0]

    def __repr__(self) -> str:
        return f"<roost.Matrix of shape {self.shape} with {self.entries} entries on {self._device.name}>"

    def _vector(self, name: str, array: Array) -> tuple[Argument, object]:
        """A vector for a call that all ranks make, and its values."""
        given = self._together(lambda: vector(name, array))
        return given, self._together(lambda: given.values(self._device))

    def _export(self, A: SparseArrays) -> tuple[_core.Format, tuple[int, int], object, object, object, int, bool]:
        row = vector("row", A.row).indices(self._device)
        column = vector("column", A.column).indices(self._device)
        return A.format, A.shape, row, column, vector("value", A.value).values(self._device), A.base, A.triangle

    def _require_positions(self) -> None:
        if self._why_no_positions:
            raise InputError(
                f"this matrix cannot be used by position: {self._why_no_positions}, or use matrix[rows, cols]"
            )

    def _update(self, add: bool, positions: Positions, values: Array) -> None:
        self._require_positions()
        new = Argument("values", values)

        def exported(*shape: int) -> object:
            if len(new.shape) > 1 and len(shape) > 1 and new.shape != shape:
                raise InputError(f"values has shape {new.shape}, but the positions have shape {shape}")
            return (new if new.shape else new.broadcast(shape)).values(self._device)

        if isinstance(positions, slice):
            span = self._span(positions)
            if span.step == 1:
                self._core.update_ranges(add, [(span.start, len(span))], exported(len(span)))
            else:
                self._core.update_runs(add, span.start, 1, span.step, len(span), exported(len(span)))
        elif isinstance(positions, Runs):
            self._core.update_runs(add, *positions, exported(max(positions.runs, 0), max(positions.length, 0)))
        elif isinstance(positions, list | tuple) and positions and isinstance(positions[0], slice):
            spans = [self._span(each) for each in positions]
            if any(span.step != 1 for span in spans):
                raise InputError("slices in a list cannot have a step; use one slice, or roost.Runs")
            ranges = [(span.start, len(span)) for span in spans]
            self._core.update_ranges(add, ranges, exported(sum(map(len, spans))))
        else:
            where = Argument("positions", positions)
            self._core.update_positions(add, where.indices(self._device), exported(*where.shape))

    def _span(self, positions: slice) -> range:
        span = range(self.size)[positions]
        if span.step < 0:
            raise InputError(f"the slice has step {span.step}, but must run forwards")
        return span

    def _update_from(self, add: bool, whole: Array, positions: Array) -> None:
        self._require_positions()
        where = Argument("positions", positions).indices(self._device)
        self._core.update_from(add, vector("whole", whole).values(self._device), where)

    def _coordinates(self, rows: Array, cols: Array) -> tuple[tuple[int, ...], object, object]:
        row, col = Argument("rows", rows), Argument("cols", cols)
        try:
            shape = np.broadcast_shapes(row.shape, col.shape)
        except ValueError:
            raise InputError(f"rows has shape {row.shape} and cols has {col.shape}, which do not broadcast") from None
        return shape, row.broadcast(shape).indices(self._device), col.broadcast(shape).indices(self._device)

    def _update_entries(self, add: bool, rows: Array, cols: Array, values: Array) -> None:
        shape, row, col = self._coordinates(rows, cols)
        self._core.update_entries(add, row, col, Argument("values", values).broadcast(shape).values(self._device))

    def _update_blocks(self, add: bool, rows: Array, cols: Array, values: Array) -> None:
        row, col = Argument("rows", rows), Argument("cols", cols)
        if len(row.shape) != 2 or len(col.shape) != 2 or row.shape[0] != col.shape[0]:
            raise InputError(f"rows and cols have shapes {row.shape} and {col.shape}, not (k, height) and (k, width)")
        (count, height), width = row.shape, col.shape[1]
        new = Argument("values", values).broadcast((count, height, width)).values(self._device)
        self._core.update_blocks(add, row.indices(self._device), col.indices(self._device), height, width, new)


def as_device(device: Device | str | None, gpu: int | None) -> Device:
    """The device that the caller chose or, by default, the one for data that lies on this GPU or on the host."""
    if isinstance(device, Device):
        return device
    if device is None:
        device = "auto" if gpu is None else f"cuda:{gpu}"
    return Device(device)


def _rows_and_cols(key: Any) -> tuple[Array, Array]:
    if not isinstance(key, tuple) or len(key) != 2 or any(isinstance(part, slice) for part in key):
        raise TypeError("index a Matrix as A[rows, cols], with integers or arrays of them; for positions use A.set")
    return key[0], key[1]
