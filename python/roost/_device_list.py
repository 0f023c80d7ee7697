"""Hands arrays of any type to the devices of a search, a sampler or a graph, and makes arrays for their results."""

import operator
import secrets
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._arrays import Argument
from ._call import Call, device_for
from ._device import Device
from ._errors import InputError
from ._libraries import Array

Devices = Device | str | Sequence[Device | str] | None

_WIDENED = {
    **{name: name for name in ("int32", "int64", "uint32", "uint64", "float32", "float64")},
    **dict.fromkeys(("bool", "int8", "int16", "uint8", "uint16"), "int32"),
    **dict.fromkeys(("float16", "bfloat16"), "float32"),
}
ON_HOST = Argument("like", np.empty(0))


class DeviceList:
    """The devices that the caller chose; by default the GPU that holds the arrays, or else the best device."""

    def __init__(self, devices: Devices, *arguments: Argument) -> None:
        if devices is None and all(argument.gpu is None for argument in arguments):
            devices = "auto"
        chosen: Sequence[Any] = devices if isinstance(devices, list | tuple) else [devices]
        if not chosen:
            raise InputError("the list of devices is empty; name at least one")
        self.devices = [device_for(device, *arguments) for device in chosen]
        self.first = self.devices[0]
        self.cores = [device._core for device in self.devices]

    def call(self, *arguments: Argument) -> "Handover":
        """For these arrays, which must be on the host or on one GPU of the list."""
        if len(self.devices) > 1:
            holders = {f"cuda:{argument.gpu}" for argument in arguments}
            return Handover(next((device for device in self.devices if device.name in holders), self.first))
        return Handover(self.first)


class Handover(Call):
    """A Call with the types that search, draws and graphs take."""

    def reals(self, argument: Argument) -> object:
        if argument.dtype not in _WIDENED:
            raise TypeError(f"{argument.name} must hold integers or floats of up to 64 bits, not {argument.dtype}")
        return self.read(argument, _WIDENED[argument.dtype])

    def indices(self, argument: Argument) -> object:
        if not argument.dtype.startswith(("int", "uint")) and argument.size > 0:
            raise TypeError(f"{argument.name} must hold integers, not {argument.dtype}")
        return self.read(argument, "int32" if argument.dtype == "int32" else "int64")

    def fill(self, like: Argument, shape: tuple[int, ...], dtype: str, write: Callable[[object], None]) -> Array:
        """A new array of the library and place of `like`, which `write` fills."""
        memory, handle = self.fresh(like if like.library.writes_in_place else ON_HOST, shape, dtype)
        write(handle)
        return self.result(like, memory, shape)

    def output(self, out: Argument, shape: tuple[int, ...] | None) -> object:
        """The caller's array, for indices of this shape."""
        if shape is not None and out.shape != shape:
            raise InputError(f"out has shape {out.shape}, but the result has shape {shape}")
        return self.write(out)


def given_output(out: Array) -> Argument:
    if not hasattr(out, "dtype"):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    return Argument("out", out)


def whole(name: str, number: Any, bits: int = 63) -> int:
    """A count or a seed. 1e6 will do for a million."""
    value = int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
    if not 0 <= value < 2**bits:
        raise InputError(f"{name} is {value}, but must be a whole number from 0 to 2**{bits} - 1")
    return value


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole("seed", seed, 64)
