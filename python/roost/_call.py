"""One call of a function that keeps nothing on a device: where it runs, and how its arrays get there."""

import functools
import math

from ._arrays import _DEFAULT_STREAM, Argument
from ._device import Device
from ._errors import InputError
from ._libraries import Array

# In the order of roost::NumberType.
_TYPES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128".split()  # noqa: SIM905
_TYPE_NUMBERS = {name: number for number, name in enumerate(_TYPES)} | {"bool": _TYPES.index("uint8")}
NO_ARRAY = (0, 0, _TYPE_NUMBERS["float64"], None)


@functools.cache
def _shared_device(name: str) -> Device:
    return Device(name)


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
    if argument.dtype in _TYPE_NUMBERS:
        return argument.dtype
    if argument.dtype in ("float16", "bfloat16"):
        return "float32"
    raise TypeError(f"{argument.name} must hold numbers of up to double precision, not {argument.dtype}")


class Call:
    """Hands arrays to `_core` as `roost::Numbers` and `roost::Marks`."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._in_order: dict[tuple[object, int], bool] = {}

    def read(self, argument: Argument, dtype: str) -> object:
        """The items in C order."""
        array = argument.array
        if dtype != argument.dtype or not argument.library.is_flat(array):
            array = argument.library.flat(array, dtype)
            dtype = argument.library.dtype(array)
        return self._handle(argument, array, argument.size, dtype)

    def write(self, out: Argument) -> object:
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

    def _handle(self, like: Argument, array: Array, size: int, dtype: str) -> object:
        library = like.library
        if like.gpu is None:
            return library.export(array, None)
        in_order = self._in_order.get((library, like.gpu))
        if in_order is None:
            if self.device.name != f"cuda:{like.gpu}":
                raise InputError(
                    f"{like.name} is on cuda:{like.gpu}, but the work is on {self.device.name}; move it there"
                )
            in_order = not self.device._stream and library.on_default_stream(like.array)
            self._in_order[library, like.gpu] = in_order
        # Roost waits for the default stream anyway. DLPack, which orders other streams, takes longer than a kernel.
        if in_order:
            return library.address(array), size, _TYPE_NUMBERS[dtype], array
        return library.export(array, self.device._stream or _DEFAULT_STREAM)
