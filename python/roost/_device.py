"""Where data lives and work runs."""

from typing import Any, NamedTuple

from . import _core
from ._errors import InputError


class DeviceInfo(NamedTuple):
    """A device and what it is or, if it is not usable, why not. `memory` is in bytes."""

    name: str
    usable: bool
    description: str
    memory: int


class MemoryUse(NamedTuple):
    """The bytes in use now, the most in use at once, and those taken from the system."""

    held: int
    peak: int
    reserved: int


class Device:
    """The CPU or one GPU, with a stream and a memory pool. Calls on objects that share a Device take turns.

    Args:
        name: "auto" (the first usable GPU, or else the CPU), "cpu", "cuda" or "cuda:N".
        stream: a CuPy or PyTorch stream, or a `cudaStream_t` as an integer, to work on. Roost makes its own otherwise.
        memory_limit: the most bytes that objects on this device may hold together.

    Raises:
        DeviceError: the GPU that was named cannot be used.
    """

    def __init__(self, name: str = "auto", *, stream: Any = None, memory_limit: int | None = None) -> None:
        if memory_limit is not None and memory_limit < 1:
            raise InputError(f"memory_limit is {memory_limit}, but must be a positive number of bytes")
        self._stream = _stream_handle(stream)
        self._core = _core.Device(str(name), self._stream, stream, int(memory_limit or 0))
        self._name = self._core.name()
        self._gpu = None if self._name == "cpu" else int(self._name.removeprefix("cuda:"))

    @property
    def name(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return self._name

    def memory(self) -> MemoryUse:
        """What the objects on this device hold."""
        return MemoryUse(*self._core.memory())

    def trim(self) -> None:
        """Returns the pool's spare memory to the system."""
        self._core.trim()

    def __repr__(self) -> str:
        return f"roost.Device({self.name!r})"


def devices() -> list[DeviceInfo]:
    """The CPU, then every GPU, or why none can be used."""
    return [DeviceInfo(*fields) for fields in _core.devices()]


def _stream_handle(stream: Any) -> int:
    if stream is None:
        return 0
    handle = getattr(stream, "ptr", getattr(stream, "cuda_stream", stream))  # CuPy's name, then PyTorch's
    if not isinstance(handle, int) or handle < 0:
        raise TypeError(f"stream is {stream!r}, but must be a CuPy or PyTorch stream, or a cudaStream_t as an integer")
    return handle
