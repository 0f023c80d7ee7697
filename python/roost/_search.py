"""For each query, the interval of a sorted array that holds it."""

from collections.abc import Callable
from typing import Literal

from . import _core
from ._arrays import Argument, vector
from ._call import CPU, Call, device_for, given_output
from ._device import Device
from ._device_list import DeviceList
from ._libraries import Array

Side = Literal["left", "right"]


def search(
    keys: Array,
    queries: Array,
    side: Side = "left",
    *,
    out: Array | None = None,
    assume_sorted: bool = False,
    device: Device | str | None = None,
) -> Array:
    """What `numpy.searchsorted` gives, as an int64 array of the kind and shape of `queries`.

    Args:
        keys: numbers that do not fall. They may repeat, but may not be NaN.
        side: whether a query goes before the keys that equal it, or after them.
        out: an int32 or int64 array to write to instead.
        assume_sorted: lets a call with few queries skip the pass over all keys that checks their order.
        device: by default the GPU that holds the arrays, or else the CPU.
    """
    if out is None and device is None:
        intervals = _core.plain_search(CPU, keys, queries, side, assume_sorted)
        if intervals is not None:
            return intervals
    given, asked = vector("keys", keys), Argument("queries", queries)
    call = Call(device_for(device, given, asked))
    arrays = call.reals(given), call.reals(asked)
    return _intervals(call, asked, out, lambda to: _core.search(call.device._core, *arrays, to, side, assume_sorted))


class SearchIndex:
    """A copy of sorted keys that stays on a device, with a table that leads a query to the few keys near it."""

    def __init__(self, keys: Array, device: Device | str | None = None) -> None:
        given = vector("keys", keys)
        self._device = DeviceList(device, given).first
        self._core = _core.SearchIndex(self._device._core, Call(self._device).reals(given))

    @property
    def device(self) -> Device:
        """Where the keys live."""
        return self._device

    def search(self, queries: Array, side: Side = "left", *, out: Array | None = None) -> Array:
        """As `roost.search`."""
        if out is None and (intervals := self._core.plain_search(queries, side)) is not None:
            return intervals
        asked, call = Argument("queries", queries), Call(self._device)
        numbers = call.reals(asked)
        return _intervals(call, asked, out, lambda to: self._core.search(numbers, to, side))

    def __len__(self) -> int:
        return self._core.size()

    def __repr__(self) -> str:
        return f"<roost.SearchIndex of {len(self)} keys on {self.device.name}>"


def _intervals(call: Call, queries: Argument, out: Array | None, write: Callable[[object], None]) -> Array:
    if out is None:
        intervals = call.fill(queries, queries.shape, "int64", write)
        return intervals if queries.shape else intervals[()]
    write(call.write(given_output(out), queries.shape))
    return out
