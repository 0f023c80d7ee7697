"""One call of a function that keeps nothing on a device: where it runs, and how its arrays get there."""

import functools
import math
from collections.abc import Callable

import numpy as np

from . import _core
from ._arrays import _DEFAULT_STREAM, Argument
from ._device import Device
from ._errors import InputError
from ._libraries import Array

_TYPE_NUMBERS = {name: number for number, name in enumerate(_core.number_types())}
_TYPE_NUMBERS["bool"] = _TYPE_NUMBERS["uint8"]
NO_ARRAY: object = (0, 0, _TYPE_NUMBERS["int64"], None)
ON_HOST = Argument("like", np.empty(0))


@functools.cache
def _shared_device(name: str) -> Device:
    return Device(name)


CPU: _core.Device = _shared_device("cpu")._core
"""Where calls on NumPy's arrays run, unless a device is named."""


def device_for(device: Device | str | None, *arguments: Argument) -> Device:
    """The device that was named, or else the one that holds the arrays. Opening a GPU is slow, so each is kept."""
    if device is None:
        device = "cpu"
        for argument in arguments:
            if argument.gpu is not None:
                return _shared_device(f"cuda:{argument.gpu}")
    return device if isinstance(device, Device) else _shared_device(str(device))


def number_type(argument: Argument) -> str:
    """The type that Roost takes the array's items as."""
    if argument.dtype == "bfloat16" and argument.library is ON_HOST.library:  # which NumPy cannot export
        return "float32"
    if argument.dtype in _TYPE_NUMBERS:
        return argument.dtype
    raise TypeError(f"{argument.name} must hold numbers of up to double precision, not {argument.dtype}")


def real_type(argument: Argument) -> str:
    """The same, for an array that may not be complex."""
    if argument.dtype.startswith("complex"):
        raise TypeError(f"{argument.name} must hold real numbers, not {argument.dtype}")
    return number_type(argument)


class Call:
    """Hands arrays to `_core` as `roost::Numbers` and `roost::Marks`."""

    __slots__ = ("_in_order", "device")

    def __init__(self, device: Device) -> None:
        self.device = device
        self._in_order: object = None  # the library whose GPU arrays need no ordering, once that is known

    def read(self, argument: Argument, dtype: str) -> object:
        """The items in C order."""
        array = argument.array
        if dtype != argument.dtype or not argument.library.is_flat(array):
            array = argument.library.flat(array, dtype)
            dtype = argument.library.dtype(array)
        return self._handle(argument, array, argument.size, dtype)

    def reals(self, argument: Argument) -> object:
        return self.read(argument, real_type(argument))

    def indices(self, argument: Argument) -> object:
        return self.read(argument, argument.index_type())

    def write(self, out: Argument, shape: tuple[int, ...] | None) -> object:
        """The caller's array, for a result of this shape or of any."""
        if shape is not None and out.shape != shape:
            raise InputError(f"out has shape {out.shape}, but the result has shape {shape}")
        if not out.library.is_writable(out.array) or out.dtype not in _TYPE_NUMBERS:
            raise InputError(f"{out.name} must be a writable, contiguous array of numbers")
        return self._handle(out, out.array, out.size, out.dtype)

    def fresh(self, like: Argument, shape: tuple[int, ...], dtype: str) -> tuple[Array, object]:
        """Memory for a result in the library and place of `like`, and its handle."""
        size = math.prod(shape)
        memory = like.library.empty(like.array, shape if like.library.writes_in_place else size, dtype)
        return memory, self._handle(like, memory, size, dtype)

    def result(self, like: Argument, memory: Array, shape: tuple[int, ...]) -> Array:
        """What `fresh` gave, once it is written."""
        return memory if like.library.writes_in_place else like.library.result(memory, like.array).reshape(shape)

    def fill(self, like: Argument, shape: tuple[int, ...], dtype: str, write: Callable[[object], None]) -> Array:
        """A new array that `write` fills. JAX may have no 64-bit types, so its arrays start on the host."""
        memory, handle = self.fresh(like if like.library.writes_in_place else ON_HOST, shape, dtype)
        write(handle)
        return self.result(like, memory, shape)

    def _handle(self, like: Argument, array: Array, size: int, dtype: str) -> object:
        library, gpu = like.library, like.gpu
        if gpu is None:
            return library.export(array, None)
        if gpu != self.device._gpu:
            raise InputError(f"{like.name} is on cuda:{gpu}, but the work is on {self.device.name}; move it there")
        # Roost waits for the default stream anyway. DLPack, which orders other streams, takes longer than a kernel.
        if library is self._in_order or (not self.device._stream and library.on_default_stream(gpu)):
            self._in_order = library
            return library.address(array), size, _TYPE_NUMBERS[dtype], array
        return library.export(array, self.device._stream or _DEFAULT_STREAM)


def given_output(out: Array) -> Argument:
    if not hasattr(out, "dtype"):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    return Argument("out", out)
