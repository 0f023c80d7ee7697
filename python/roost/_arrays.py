"""Checks the caller's arrays, hands them to `_core`, and makes results of the same kind."""

import math
from collections.abc import Callable
from typing import TypeVar

from ._device import Device
from ._errors import InputError
from ._libraries import Array, library_of

T = TypeVar("T")

# DLPack's number for CUDA's legacy default stream. A Device without a stream of the caller's waits for that one.
_DEFAULT_STREAM = 1
_INTEGERS = ("int", "uint")
_REALS = ("float", "bfloat", "bool", *_INTEGERS)


class Argument:
    """One of the caller's arrays, with the name that messages give it."""

    __slots__ = ("array", "dtype", "gpu", "library", "name", "shape", "size")

    def __init__(self, name: str, array: Array) -> None:
        self.name = name
        self.library = library = library_of(array)
        self.array, self.dtype, self.gpu, self.shape = library.describe(array)
        self.size = math.prod(self.shape)

    def broadcast(self, shape: tuple[int, ...]) -> "Argument":
        """The array repeated to fill `shape`, by NumPy's rules."""
        if self.shape == shape:
            return self
        axes = zip(reversed(self.shape), reversed(shape), strict=False)
        if len(self.shape) > len(shape) or any(own not in (1, wanted) for own, wanted in axes):
            raise InputError(f"{self.name} has shape {self.shape}, which does not broadcast to {shape}")
        return Argument(self.name, self.library.broadcast(self.array, shape))

    def index_type(self) -> str:
        """The type that Roost takes the items as, if they are indices."""
        if self.size > 0 and not self.dtype.startswith(_INTEGERS):
            remedy = "; turn a mask into indices with flatnonzero" if self.dtype == "bool" else ""
            raise TypeError(f"{self.name} must hold integers, not {self.dtype}{remedy}")
        return "int32" if self.dtype == "int32" else "int64"

    def indices(self, device: Device) -> object:
        """The items in C order, as `roost::Indices`."""
        return self._export(self.library.flat(self.array, self.index_type()), device)

    def values(self, device: Device) -> object:
        """The items in C order, as `roost::Values`."""
        if not self.dtype.startswith(_REALS):
            remedy = "; roost.solve takes complex systems from SciPy" if self.dtype.startswith("complex") else ""
            raise TypeError(f"{self.name} must hold real numbers, not {self.dtype}{remedy}")
        return self._export(self.library.flat(self.array, self._real_dtype()), device)

    def result(self, device: Device, size: int, write: Callable[[object], T]) -> tuple[Array, T]:
        """A flat array of this one's library, place and precision, filled by `write`, and what that returned."""
        memory = self.library.empty(self.array, size, self._real_dtype())
        returned = write(self._export(memory, device))
        return self.library.result(memory, self.array), returned

    def _real_dtype(self) -> str:
        return "float32" if self.dtype in ("float32", "float16", "bfloat16") else "float64"

    def _export(self, flat: Array, device: Device) -> object:
        if self.gpu is None:
            return self.library.export(flat, None)
        if device._gpu != self.gpu:
            raise InputError(
                f"{self.name} is on cuda:{self.gpu}, but the matrix is on {device.name}; move it there, or to the host"
            )
        return self.library.export(flat, device._stream or _DEFAULT_STREAM)


def vector(name: str, array: Array) -> Argument:
    """An argument that must have one dimension."""
    argument = Argument(name, array)
    if len(argument.shape) != 1:
        raise InputError(f"{name} has shape {argument.shape}, but must have one dimension")
    return argument
