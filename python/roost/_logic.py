"""Exact two-level minimisation of Boolean functions."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._device import Device
from ._errors import InputError

Path = str | os.PathLike[str]


class LogicFunction:
    """A Boolean function with one or more outputs, given by product terms.

    A term is spelt as in a PLA, such as "1-0 01": 0, 1 or - for each input, a space, and 1 for each output that it
    belongs to. With one output the second part may be left out.

    Args:
        on, off, dont_care: the terms where an output is 1, 0, or free. A free point is free whatever else lists it.
        rest: the value at points in no term: 0, 1, or None for free. By default it is the one of 0, 1 and None whose
            terms were not given.
        inverted: for each output, whether its complement is to be covered.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int = 1,
        *,
        on: Iterable[str] | None = None,
        off: Iterable[str] | None = None,
        dont_care: Iterable[str] = (),
        rest: Any = ...,
        inverted: Iterable[bool] = (),
        input_names: Iterable[str] = (),
        output_names: Iterable[str] = (),
    ) -> None:
        if rest is ...:
            rest = 0 if off is None else 1 if on is None else None
        if rest not in (0, 1, None):
            raise InputError(f"rest is {rest!r}, but must be 0, 1 or None")
        lists = [_parts(terms if terms is not None else (), inputs) for terms in (on, off, dont_care)]
        self._core = _core.LogicFunction(
            inputs, outputs, lists[0], lists[1], lists[2], None if rest is None else bool(rest)
        )
        self._core.inverted = [bool(flag) for flag in inverted]
        self._core.input_names = list(input_names)
        self._core.output_names = list(output_names)

    @classmethod
    def _of(cls, core: _core.LogicFunction) -> "LogicFunction":
        function = cls.__new__(cls)
        function._core = core
        return function

    @classmethod
    def from_minterms(
        cls,
        inputs: int,
        minterms: ArrayLike | Iterable[int],
        dont_care: ArrayLike | Iterable[int] = (),
        *,
        input_names: Iterable[str] = (),
    ) -> "LogicFunction":
        """A function with one output. The first input is a minterm's highest bit."""
        core = _core.from_minterms(inputs, _numbers("minterms", minterms), _numbers("dont_care", dont_care))
        core.input_names = list(input_names)
        return cls._of(core)

    @classmethod
    def read_pla(cls, path: Path) -> "LogicFunction":
        """Reads an Espresso PLA, with or without gzip."""
        return cls._of(_core.read_pla(os.fspath(path)))

    @property
    def inputs(self) -> int:
        return self._core.inputs()

    @property
    def outputs(self) -> int:
        return self._core.outputs()

    @property
    def on(self) -> "Cubes":
        return Cubes(self._core.on, self)

    @property
    def off(self) -> "Cubes":
        return Cubes(self._core.off, self)

    @property
    def dont_care(self) -> "Cubes":
        return Cubes(self._core.dont_care, self)

    @property
    def rest(self) -> bool | None:
        return self._core.rest()

    @property
    def inverted(self) -> list[bool]:
        return list(self._core.inverted) or [False] * self.outputs

    def __repr__(self) -> str:
        return f"<roost.LogicFunction of {self.inputs} inputs and {self.outputs} outputs>"


class Cubes(Sequence[str]):
    """A function's terms, each spelt as in a PLA. With one output that part is left out."""

    def __init__(self, core: _core.Cubes, function: LogicFunction) -> None:
        self._core = core
        self._function = function

    def __len__(self) -> int:
        return self._core.size()

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[k] for k in range(len(self))[index]]
        inputs, outputs = self._core.term(range(len(self))[index])
        return inputs if outputs == "1" else f"{inputs} {outputs}"

    def __repr__(self) -> str:
        return f"<roost.Cubes {self[:8]}{f' and {len(self) - 8} more' if len(self) > 8 else ''}>"

    @property
    def literals(self) -> int:
        """The inputs that are not -, in all terms together."""
        return self._core.literals()

    def to_numpy(self) -> NDArray[np.uint8]:
        """A row for each term: 0, 1 or 2 (for -) for each input, and then 0 or 1 for each output."""
        return self._core.digits().reshape(len(self), self._function.inputs + self._function.outputs)

    def formula(self) -> str:
        """A line for each output, such as "y0 = x0 & ~x1 | x2"."""
        return _core.formula(self._function._core, self._core).rstrip("\n")

    def pla(self) -> str:
        return _core.pla_text(self._function._core, self._core)

    def write_pla(self, path: Path) -> None:
        _core.write_pla(os.fspath(path), self._function._core, self._core)


@dataclass(frozen=True)
class Minimized:
    """A cover that was checked against the function, and the fewest terms that any cover could have.

    `primes` or `essential` is None if there were too many primes to work through, or if the cover was proved long
    before they could have been listed.
    """

    cover: Cubes
    lower_bound: int
    primes: Cubes | None
    essential: Cubes | None

    @property
    def proved(self) -> bool:
        """Whether the cover is known to have the fewest terms."""
        return len(self.cover) == self.lower_bound


def minimize(
    function: LogicFunction | Path,
    *,
    time_limit: float = 10,
    method: str = "automatic",
    device: Device | str | None = None,
) -> Minimized:
    """A sum of products with the fewest terms, where a term that serves several outputs counts once.

    Args:
        function: a LogicFunction, or the path of a PLA.
        time_limit: the seconds after which the best cover so far is returned; may be `math.inf`.
        method: how to find the primes: "table", "cubes" or "automatic".
        device: where a truth table is worked on. By default a large one goes to a GPU, if there is one.
    """
    function = _as_function(function)
    cover, bound, *lists = _core.minimize(function._core, time_limit, method, _core_device(device))
    all_primes, essential = (None if cubes is None else Cubes(cubes, function) for cubes in lists)
    return Minimized(Cubes(cover, function), bound, all_primes, essential)


def primes(function: LogicFunction | Path, *, method: str = "automatic", device: Device | str | None = None) -> Cubes:
    """All primes, those made of don't-cares alone included. The arguments are as for `minimize`."""
    function = _as_function(function)
    return Cubes(_core.primes(function._core, method, _core_device(device)), function)


def _as_function(function: LogicFunction | Path) -> LogicFunction:
    return function if isinstance(function, LogicFunction) else LogicFunction.read_pla(function)


def _core_device(device: Device | str | None) -> _core.Device | None:
    if device is None:
        return None
    return (device if isinstance(device, Device) else Device(device))._core


def _parts(terms: Iterable[str], inputs: int) -> list[tuple[str, str]]:
    if isinstance(terms, str):
        raise TypeError(f"the terms are the one string {terms!r}, but must be a list of strings")
    parts = []
    for term in terms:
        first, _, second = term.strip().partition(" ") if inputs > 0 else ("", "", term)
        parts.append((first, second.strip() or "1"))
    return parts


def _numbers(name: str, items: Any) -> NDArray[np.int64]:
    array = np.asarray(items if hasattr(items, "__array__") else list(items))
    if array.size > 0 and array.dtype.kind not in "iu":
        remedy = "; turn a truth table into minterms with flatnonzero" if array.dtype == bool else ""
        raise TypeError(f"{name} must hold integers of up to 63 bits, not {array.dtype}{remedy}")
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}, but must have one dimension")
    return np.ascontiguousarray(array, np.int64)
