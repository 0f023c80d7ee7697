"""Solves that PyTorch can differentiate, with respect to b and to the values of A.

For x = A⁻¹ b and a loss L, one transposed solve Aᵀ λ = ∂L/∂x gives both gradients:
∂L/∂b = λ and ∂L/∂A[i, j] = -λ[i] x[j].
"""

from typing import Any

import torch
from torch import Tensor

from ._core import Format
from ._device import Device
from ._solver import Solver
from ._sparse import arrays_of

__all__ = ["DifferentiableSolver", "solve"]


class DifferentiableSolver:
    """x = solver(values, b), for a fixed pattern. From call to call only the values that differ are refreshed.

    Args:
        A: gives the pattern and the order of the values; anything that makes a `roost.Matrix`.
        device, options: as for `roost.Solver`.
    """

    solver: Solver
    """The solver underneath, with the report of the last solve, forward or backward."""

    def __init__(self, A: Any, device: Device | str | None = None, **options: Any) -> None:
        self.solver = Solver(A, device, **options)
        arrays = arrays_of(A)
        self._triangle = arrays.triangle
        self._row = _index_of_each_position(arrays.row, arrays.format == Format.csr, arrays.base)
        self._column = _index_of_each_position(arrays.column, arrays.format == Format.csc, arrays.base)

    def __call__(self, values: Tensor, b: Tensor) -> Tensor:
        """Solves with these values, one for each position. `b` has shape (n,) or (n, k)."""
        x: Tensor = _Solve.apply(self, values, b, False)
        return x

    def _value_gradient(self, left: Tensor, right: Tensor) -> Tensor:
        """-left[i] right[j] for the entry (i, j) at each position, summed over right-hand sides."""
        row = self._row = self._row.to(left.device)
        column = self._column = self._column.to(left.device)
        if left.dim() == 1:
            left, right = left[:, None], right[:, None]
        gradient = (left[row] * right[column]).sum(1)
        if self._triangle:
            gradient = gradient + (left[column] * right[row]).sum(1) * (row != column)
        return -gradient


def solve(A: Tensor, b: Tensor, device: Device | str | None = None, **options: Any) -> Tensor:
    """Solves A x = b once, for a sparse CSR or COO tensor. Gradients reach b and A's stored values."""
    if A.layout == torch.sparse_coo:
        A = A.coalesce()
    return DifferentiableSolver(A, device, **options)(A.values(), b)


class _Solve(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, owner: DifferentiableSolver, values: Tensor, b: Tensor, transpose: bool) -> Tensor:
        owner.solver.matrix.assign(values)
        x: Tensor = owner.solver.solve(b, transpose=transpose)
        if x.dim() == 2:
            x = x.clone()  # PyTorch forbids changing in place a view that a Function returned
        context.owner, context.transpose = owner, transpose
        context.save_for_backward(values, x)
        return x

    @staticmethod
    def backward(context: Any, x_gradient: Tensor) -> tuple[None, Tensor | None, Tensor, None]:
        values, x = context.saved_tensors
        # Going through apply puts back these values if later calls changed them, and gives higher derivatives.
        adjoint = _Solve.apply(context.owner, values, x_gradient, not context.transpose)
        value_gradient = None
        if context.needs_input_grad[1]:
            left, right = (x, adjoint) if context.transpose else (adjoint, x)
            value_gradient = context.owner._value_gradient(left, right).to(values)
        return None, value_gradient, adjoint, None


def _index_of_each_position(indices: Any, compressed: bool, base: int) -> Tensor:
    given = torch.as_tensor(indices).long()
    return torch.repeat_interleave(given.diff()) if compressed else given - base
