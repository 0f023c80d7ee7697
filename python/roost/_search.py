"""For each query, the interval of a sorted array that holds it."""

from collections.abc import Callable
from typing import Literal

from . import _core
from ._arrays import Argument, vector
from ._call import device_for
from ._device import Device
from ._device_list import DeviceList, Handover, given_output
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
    given, asked = vector("keys", keys), Argument("queries", queries)
    call = Handover(device_for(device, given, asked))
    arrays = call.reals(given), call.reals(asked)
    return _intervals(call, asked, out, lambda to: _core.search(call.device._core, *arrays, to, side, assume_sorted))


class SearchIndex:
    """A copy of sorted keys that stays on a device, with a table that leads a query to the few keys near it."""

    def __init__(self, keys: Array, device: Device | str | None = None) -> None:
        given = vector("keys", keys)
        self._device = DeviceList(device, given).first
        self._core = _core.SearchIndex(self._device._core, Handover(self._device).reals(given))

    @property
    def device(self) -> Device:
        """Where the keys live."""
        return self._device

    def search(self, queries: Array, side: Side = "left", *, out: Array | None = None) -> Array:
        """As `roost.search`."""
        asked, call = Argument("queries", queries), Handover(self._device)
        numbers = call.reals(asked)
        return _intervals(call, asked, out, lambda to: self._core.search(numbers, to, side))

    def __len__(self) -> int:
        return self._core.size()

    def __repr__(self) -> str:
        return f"<roost.SearchIndex of {len(self)} keys on {self.device.name}>"


def _intervals(call: Handover, queries: Argument, out: Array | None, write: Callable[[object], None]) -> Array:
    if out is None:
        intervals = call.fill(queries, queries.shape, "int64", write)
        return intervals if queries.shape else intervals[()]
    write(call.output(given_output(out), queries.shape))
    return out
