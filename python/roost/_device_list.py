"""Hands arrays of any type to the devices of a search, a sampler or a graph, and makes arrays for their results."""

import functools
import math
import operator
import secrets
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._arrays import Argument
from ._device import Device
from ._errors import InputError
from ._libraries import Array, Jax

Devices = Device | str | Sequence[Device | str] | None

_WIDENED = {
    **{name: name for name in ("int32", "int64", "uint32", "uint64", "float32", "float64")},
    **dict.fromkeys(("bool", "int8", "int16", "uint8", "uint16"), "int32"),
    **dict.fromkeys(("float16", "bfloat16"), "float32"),
}
ON_HOST = Argument("like", np.empty(0))


@functools.cache
def _shared(name: str) -> Device:
    """Opening a GPU takes longer than most calls do, and a new pool is slow to fill."""
    return Device(name)


class DeviceList:
    """The devices that the caller chose or, by default, the one for data that lies on this GPU or on the host."""

    def __init__(self, devices: Devices, gpu: int | None) -> None:
        if devices is None:
            devices = "auto" if gpu is None else f"cuda:{gpu}"
        chosen = devices if isinstance(devices, list | tuple) else [devices]
        if not chosen:
            raise InputError("the list of devices is empty; name at least one")
        self.devices = [device if isinstance(device, Device) else _shared(str(device)) for device in chosen]
        self.first = self.devices[0]
        self.cores = [device._core for device in self.devices]

    def numbers(self, argument: Argument) -> object:
        """The items in C order, as `roost::Reals`."""
        if argument.dtype not in _WIDENED:
            raise TypeError(f"{argument.name} must hold integers or floats of up to 64 bits, not {argument.dtype}")
        return self.export(argument, argument.library.flat(argument.array, _WIDENED[argument.dtype]))

    def indices(self, argument: Argument) -> object:
        return argument.indices(self._holder(argument))

    def export(self, like: Argument, flat: Array) -> object:
        return like._export(flat, self._holder(like))

    def fill(
        self, like: Argument, shape: tuple[int, ...], dtype: str, write: Callable[..., None], parts: int = 1
    ) -> Array:
        """A new array of the library and place of `like`. `write` gets its memory, cut into equal parts."""
        if isinstance(like.library, Jax):  # whose arrays may not be written to
            return like.library.result(self.fill(ON_HOST, shape, dtype, write, parts), like.array)
        size = math.prod(shape) // parts
        memory = like.library.empty(like.array, size * parts, dtype)
        write(*(self.export(like, memory[k * size : (k + 1) * size] if parts > 1 else memory) for k in range(parts)))
        return memory if len(shape) == 1 else memory.reshape(shape)

    def example_of(self, argument: Argument) -> Argument:
        """An array to pass as `like` later, which does not keep the caller's own alive."""
        return Argument(argument.name, self.fill(argument, (0,), "int32", lambda _: None))

    def output(self, out: Array, shape: tuple[int, ...] | None) -> object:
        """The caller's array, as `roost::IndexOutput`."""
        argument = Argument("out", out)
        flags = getattr(out, "flags", None)
        in_order = flags.c_contiguous if flags is not None else hasattr(out, "is_contiguous") and out.is_contiguous()
        if argument.dtype not in ("int32", "int64") or not in_order or not getattr(flags, "writeable", True):
            raise TypeError("out must be a writable, contiguous NumPy, CuPy or PyTorch array of int32 or int64")
        if shape is not None and argument.shape != shape:
            raise InputError(f"out has shape {argument.shape}, but the result has shape {shape}")
        return self.export(argument, argument.array)

    def _holder(self, argument: Argument) -> Device:
        if argument.gpu is None:
            return self.first
        for device in self.devices:
            if device.name == f"cuda:{argument.gpu}":
                return device
        raise InputError(
            f"{argument.name} is on cuda:{argument.gpu}, but the work is on {self.first.name}; "
            "move it there, or to the host"
        )


def whole(name: str, number: Any, bits: int = 63) -> int:
    """A count or a seed. 1e6 will do for a million."""
    value = int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
    if not 0 <= value < 2**bits:
        raise InputError(f"{name} is {value}, but must be a whole number from 0 to 2**{bits} - 1")
    return value


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole("seed", seed, 64)
