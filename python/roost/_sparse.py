"""Finds the three arrays in other libraries' sparse matrices."""

import sys
from dataclasses import dataclass
from typing import Any

import scipy.sparse

from ._core import Format
from ._errors import InputError
from ._libraries import Array

Shape = int | tuple[int, int]


@dataclass(frozen=True)
class SparseArrays:
    """A sparse matrix in the caller's arrays, as `roost.csr`, `roost.csc` and `roost.coo` describe it."""

    format: Format
    shape: tuple[int, int]
    row: Array
    """The row starts for CSR, otherwise each entry's row."""
    column: Array
    """The column starts for CSC, otherwise each entry's column."""
    value: Array
    base: int = 0
    """1 if these index arrays count from 1. Later calls always count from 0."""
    triangle: bool = False
    """Whether the arrays hold one triangle of a symmetric matrix. An update then changes both halves."""


def csr(
    shape: Shape, row_start: Array, column: Array, value: Array, *, base: int = 0, triangle: bool = False
) -> SparseArrays:
    """Compressed rows. `shape` is one number for a square matrix. See SparseArrays for the options."""
    return SparseArrays(Format.csr, _pair(shape), row_start, column, value, base, triangle)


def csc(
    shape: Shape, column_start: Array, row: Array, value: Array, *, base: int = 0, triangle: bool = False
) -> SparseArrays:
    """Compressed columns. `shape` is one number for a square matrix. See SparseArrays for the options."""
    return SparseArrays(Format.csc, _pair(shape), row, column_start, value, base, triangle)


def coo(
    shape: Shape, row: Array, column: Array, value: Array, *, base: int = 0, triangle: bool = False
) -> SparseArrays:
    """Entries in any order. Repeats are summed, and each keeps its own position. See SparseArrays for the options."""
    return SparseArrays(Format.coo, _pair(shape), row, column, value, base, triangle)


def arrays_of(A: Any) -> SparseArrays:
    """The arrays of a sparse matrix, without a copy if it is in CSR, CSC or COO form."""
    if isinstance(A, SparseArrays):
        return A
    if _is_like_scipy(A):
        if A.format == "coo":
            return coo(A.shape, A.row, A.col, A.data)
        if A.format == "csc":
            return csc(A.shape, A.indptr, A.indices, A.data)
        A = A.tocsr()
        return csr(A.shape, A.indptr, A.indices, A.data)
    torch = sys.modules.get("torch")
    if torch and isinstance(A, torch.Tensor):
        if A.layout not in (torch.sparse_csr, torch.sparse_csc, torch.sparse_coo) or A.dense_dim() > 0:
            raise TypeError("A is a tensor, but not a plain CSR, CSC or COO one; convert it with A.to_sparse_csr()")
        if A.layout == torch.sparse_csr:
            return csr(A.shape, A.crow_indices(), A.col_indices(), A.values())
        if A.layout == torch.sparse_csc:
            return csc(A.shape, A.ccol_indices(), A.row_indices(), A.values())
        shape = _pair(A.shape)
        row, column = A._indices()  # indices() and values() refuse a tensor that is not coalesced
        return coo(shape, row, column, A._values())
    raise TypeError(
        f"A is a {type(A).__name__}, but must be a SciPy, CuPy or PyTorch sparse matrix, or come from roost.csr, "
        "roost.csc or roost.coo; scipy.sparse.csr_array(A) converts a dense one"
    )


def why_positions_mislead(A: Any) -> str | None:
    """Why an index into A's value array may not name the same entry for the caller as for Roost."""
    if not _is_like_scipy(A) or A.format == "coo":
        return None
    if A.format not in ("csr", "csc"):
        return f"it was made from the {A.format} format, which has no positions; make it from A.tocsr()"
    if not A.has_canonical_format:
        return (
            "it was made from a matrix with unsorted or repeated indices, whose data SciPy and CuPy reorder in place; "
            "call A.sum_duplicates() before making it"
        )
    return None


def _is_like_scipy(A: Any) -> bool:
    cupy_sparse = sys.modules.get("cupyx.scipy.sparse")
    return bool(scipy.sparse.issparse(A) or (cupy_sparse and cupy_sparse.issparse(A)))


def _pair(shape: Shape) -> tuple[int, int]:
    sides = tuple(shape) if isinstance(shape, tuple | list) else (shape, shape)
    if len(sides) != 2 or min(sides) < 0:
        raise InputError(f"the shape is {sides}, but a matrix needs two sides that are not negative")
    return sides[0], sides[1]
