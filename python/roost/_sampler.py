"""Draws items in proportion to weights that change."""

import math

import numpy as np

from . import _core
from ._arrays import Argument, vector
from ._call import ON_HOST, given_output
from ._device_list import DeviceList, Devices, Seeded, seed_or_random, whole
from ._errors import InputError
from ._libraries import Array


class Sampler(Seeded):
    """A copy of some weights that stays on a device. Item i is drawn with probability weights[i] / total.

    The draws depend on the seed and the weights, not on the devices. A call that raises changes nothing.

    Args:
        weights: integers or floats, finite and not negative. Results are arrays of this kind, in this place.
        seed: from 0 to 2**64 - 1; by default a random one.
        device: a Device or its name, or a list of them to share out the draws. By default the GPU that holds the
            weights, or else the first usable GPU, or else the CPU.
    """

    def __init__(self, weights: Array, seed: int | None = None, device: Devices = None) -> None:
        given = vector("weights", weights)
        super().__init__(DeviceList(device, given), seed_or_random(seed))
        call = self._devices.call(given)
        self._core = _core.Sampler(self._devices.cores, call.reals(given), self._seed)
        # Stands for the kind of the caller's array, without keeping that alive.
        self._like = ON_HOST
        if given.library is not ON_HOST.library:
            self._like = Argument("weights", call.fill(given, (0,), "int32", lambda _: None))

    @property
    def total(self) -> float:
        """The sum of the weights."""
        return self._core.total()

    def draw(
        self, size: int | tuple[int, ...] | None = None, *, distinct: bool = False, out: Array | None = None
    ) -> Array:
        """An int64 array of items with this length or shape, or with neither `size` nor `out` one int.

        Args:
            distinct: draw without replacement, in the order of successive draws. The weights stay as they are.
            out: an int32 or int64 array to write to instead.
        """
        if type(size) is int and size >= 0 and out is None and self._like is ON_HOST and not distinct:
            items = np.empty(size, np.int64)
            self._core.draw(items, False)
            return items
        lengths = () if size is None else size if isinstance(size, tuple) else (size,)
        shape = tuple([whole("size", length) for length in lengths])
        if distinct and math.prod(shape) > len(self):  # before memory is taken for them
            raise InputError(f"{math.prod(shape)} distinct draws were asked for, but there are {len(self)} weights")
        if out is not None:
            given = given_output(out)
            self._core.draw(self._devices.call(given).write(given, None if size is None else shape), distinct)
            return out
        call = self._devices.call(self._like)
        items = call.fill(self._like, shape, "int64", lambda to: self._core.draw(to, distinct))
        return int(items) if size is None else items

    def set(self, items: Array, weights: Array) -> None:
        """`weights` is as long as `items`, or one number. Of an item that is named twice, the last weight counts."""
        self._change(False, items, weights)

    def add(self, items: Array, amounts: Array) -> None:
        """As `set`, but adds, in order. Amounts may be negative, but the resulting weights may not."""
        self._change(True, items, amounts)

    def append(self, weights: Array) -> None:
        """Adds items, numbered from `len(self)` on."""
        given = Argument("weights", weights)
        if len(given.shape) > 1:
            raise InputError(f"weights has shape {given.shape}, but must have one dimension")
        self._core.append(self._devices.call(given).reals(given))

    def weights(self) -> Array:
        """A copy of the weights, as float64."""
        return self._devices.call(self._like).fill(self._like, (len(self),), "float64", self._core.weights)

    def __len__(self) -> int:
        return self._core.size()

    def __repr__(self) -> str:
        return f"<roost.Sampler of {len(self)} weights on {self.device.name}>"

    def _change(self, adds: bool, items: Array, numbers: Array) -> None:
        if self._core.plain_change(adds, items, numbers):
            return
        where, given = Argument("items", items), Argument("amounts" if adds else "weights", numbers)
        call = self._devices.call(where, given)
        self._core.change(adds, call.indices(where), call.reals(given.broadcast(where.shape)))
