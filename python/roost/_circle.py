"""Fits circles to points in a plane, or near a plane in space."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Argument, vector
from ._call import CPU, NO_ARRAY, Call, device_for, real_type
from ._device import Device
from ._errors import InputError
from ._libraries import Array, library_of

Method = Literal["geometric", "taubin", "kasa", "robust", "minimum_zone", "inscribed", "circumscribed"]

# Where each field lies among the 8-byte words of a roost::CircleFit.
_WORDS, _WORD_OF = _core.circle_layout()
_STATUSES = _core.circle_statuses()


@dataclass(frozen=True, eq=False)
class Circle:
    """A circle, if `status` is "ok". Otherwise the status names the cause, and all numbers are zero.

    `center` has the points' dimensions, and `normal` is that of their plane. `points` is the number that count.
    """

    status: str
    center: NDArray[np.float64]
    radius: float
    normal: NDArray[np.float64]
    points: int


@dataclass(frozen=True, eq=False)
class CircleFit(Circle):
    """A circle with the distances of its points, which are positive outside, and its standard errors.

    `flatness` is the spread along the normal. `outliers` is a mask of the points, for the robust method.
    """

    rms: float
    min_distance: float
    max_distance: float
    center_error: NDArray[np.float64]
    radius_error: float
    flatness: float
    outliers: Array | None


def _fields(words: NDArray[np.float64], dimensions: int) -> dict[str, Any]:
    """The fields of one circle."""
    values = words.tolist()
    fields = {name: values[word] for name, word in _WORD_OF.items() if word < len(values)}
    for name, size in (("center", dimensions), ("normal", 3), ("center_error", dimensions)):
        if name in fields:
            fields[name] = words[_WORD_OF[name] : _WORD_OF[name] + size]
    status = _STATUSES[words.view(np.uint8)[8 * _WORD_OF["status"]]]
    return fields | {"status": status, "points": int(words.view(np.int64)[_WORD_OF["points"]])}


class CircleFits:
    """The fields of `CircleFit` for many sets, each as an array with a row for each set. `fits[k]` is one set's fit.

    The numbers lie where the points do, in arrays of their library (for JAX, NumPy's). `status` is a NumPy array.
    """

    center: Array
    radius: Array
    normal: Array
    rms: Array
    min_distance: Array
    max_distance: Array
    center_error: Array
    radius_error: Array
    flatness: Array

    def __init__(self, words: Array, dimensions: int, outliers: Array | None) -> None:
        self._words = words
        self._dimensions = dimensions
        self.outliers = outliers

    def __getattr__(self, name: str) -> Array:
        if name not in _WORD_OF:
            raise AttributeError(f"CircleFits has no attribute {name!r}")
        word = _WORD_OF[name]
        size = {"center": self._dimensions, "center_error": self._dimensions, "normal": 3}.get(name)
        return self._words[:, word : word + size] if size else self._words[:, word]

    @property
    def ok(self) -> Array:
        """Which sets have a circle."""
        return self.radius > 0

    @property
    def points(self) -> Array:
        return self._as("int64")[:, _WORD_OF["points"]]

    @property
    def status(self) -> NDArray[np.str_]:
        codes = library_of(self._words).on_host(self._as("uint8")[:, 8 * _WORD_OF["status"]])
        return np.take(np.array(_STATUSES, np.str_), codes)

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: int) -> CircleFit:
        return CircleFit(
            **_fields(np.array(library_of(self._words).on_host(self._words[index])), self._dimensions), outliers=None
        )

    def __repr__(self) -> str:
        return f"<roost.CircleFits of {len(self)} sets>"

    def _as(self, dtype: str) -> Array:
        return self._words.view(library_of(self._words).empty(self._words, 0, dtype).dtype)


class _Points:
    """The caller's points: one array with coordinates along its last axis, or an array for each coordinate."""

    def __init__(self, x: Array, y: Array | None, z: Array | None, weights: Array | None, axes: int) -> None:
        if y is None and z is not None:
            raise InputError("z is given, but y is not")
        named = [("points", x)] if y is None else [("x", x), ("y", y), ("z", z)]
        self.coordinates = [Argument(name, array) for name, array in named if array is not None]
        self.first = first = self.coordinates[0]
        self.shape = first.shape[:-1] if y is None else first.shape
        self.dimensions = (first.shape or (0,))[-1] if y is None else len(self.coordinates)
        if len(self.shape) != axes or self.dimensions not in (2, 3):
            rows = "n" if axes == 1 else "sets, n"
            wanted = f"({rows}, 2) or ({rows}, 3)" if y is None else f"({rows})"
            remedy = "" if axes == 1 else "; for sets of differing lengths, give starts"
            raise InputError(f"{first.name} has shape {first.shape}, but must have shape {wanted}{remedy}")
        self.weights = None if weights is None else Argument("weights", weights)
        self.arguments = self.coordinates + ([self.weights] if self.weights else [])
        for argument in self.arguments:
            if argument is not first and argument.shape != self.shape:
                raise InputError(f"{argument.name} has shape {argument.shape}, but must have shape {self.shape}")

    def read(self, call: Call) -> tuple[int, bool, object, object, object, object]:
        dtype = _precision(*self.coordinates)
        first, coordinates = self.first, self.coordinates
        if len(coordinates) == 1 and first.size > 4096 and not first.library.is_flat(first.array):
            columns = [Argument(first.name, first.array[..., axis]) for axis in range(self.dimensions)]
            if first.library.is_flat(columns[0].array):  # as in Fortran's order, which then needs no copy
                coordinates = columns
        x, y, z, *_ = *(call.read(argument, dtype) for argument in coordinates), NO_ARRAY, NO_ARRAY
        weights = call.read(self.weights, _precision(self.weights)) if self.weights else NO_ARRAY
        return self.dimensions, len(coordinates) == 1, x, y, z, weights


def _precision(*arguments: Argument) -> str:
    return (
        "float32"
        if {real_type(argument) for argument in arguments} <= {"float32", "float16", "bfloat16"}
        else "float64"
    )


def _fit(
    points: _Points,
    starts: Argument | None,
    single: bool,
    method: str,
    outlier_distance: float | None,
    distances: bool,
    device: Device | str | None,
) -> tuple[Array, Array | None]:
    """The words of each set's fit, and the mask of outliers."""
    call = Call(device_for(device, *points.arguments))
    like = points.first
    if outlier_distance is not None and not outlier_distance > 0:
        raise InputError(f"outlier_distance is {outlier_distance}, but must be positive")
    mask, mask_handle = call.fresh(like, points.shape, "bool") if method == "robust" else (None, NO_ARRAY)
    sets = starts.size - 1 if starts else math.prod(points.shape[:-1])
    if sets < 0:
        raise InputError("starts is empty, but must begin with 0 and end with the number of points")
    handle: object
    if single or not like.library.writes_in_place:
        words = handle = np.empty((sets, _WORDS))
    else:
        memory, handle = call.fresh(like, (sets, _WORDS), "float64")
        words = call.result(like, memory, (sets, _WORDS))
    # Sets with no points have no length to divide by, so they get starts.
    start = starts.indices(call.device) if starts else np.zeros(0 if points.shape[-1] else sets + 1, np.int64)
    _core.fit_circles(
        call.device._core,
        *points.read(call),
        start,
        points.shape[-1],
        method,
        outlier_distance or 0,
        bool(distances),
        mask_handle,
        handle,
    )
    return words, None if mask is None else call.result(like, mask, points.shape)


def fit_circle(
    x: Array,
    y: Array | None = None,
    z: Array | None = None,
    *,
    method: Method = "geometric",
    weights: Array | None = None,
    outlier_distance: float | None = None,
    distances: bool = True,
    device: Device | str | None = None,
) -> CircleFit:
    """The circle of some points. If they have none, the result's `status` says why.

    Args:
        x: the points, of shape (n, 2) or (n, 3); or their first coordinates, with `y` and perhaps `z`.
        method: "geometric" is least squares of the distances, and "robust" the same without the outliers. "taubin" and
            "kasa" are algebraic. "minimum_zone", "inscribed" and "circumscribed" go by the extreme points.
        weights: one for each point. A point of weight zero is left out.
        outlier_distance: for "robust", how far from the circle an outlier is. By default it follows from the noise.
        distances: for "taubin" and "kasa", False saves the second pass, and leaves the distances and errors zero.
        device: where to work; by default where the points are.
    """
    points = _Points(x, y, z, weights, 1)
    words, outliers = _fit(points, None, True, method, outlier_distance, distances, device)
    return CircleFit(**_fields(words[0], points.dimensions), outliers=outliers)


def fit_circles(
    x: Array,
    y: Array | None = None,
    z: Array | None = None,
    *,
    starts: Array | None = None,
    method: Method = "geometric",
    weights: Array | None = None,
    outlier_distance: float | None = None,
    distances: bool = True,
    device: Device | str | None = None,
) -> CircleFits:
    """A circle for each of many sets, in one call. A set that fails does not affect the others.

    The points have shape (sets, n, 2) or (sets, n, 3). Or they are as for `fit_circle`, and set k runs from `starts[k]`
    up to `starts[k + 1]`.
    """
    points = _Points(x, y, z, weights, 2 if starts is None else 1)
    start = None if starts is None else vector("starts", starts)
    words, outliers = _fit(points, start, False, method, outlier_distance, distances, device)
    return CircleFits(words, points.dimensions, outliers)


class CircleAccumulator:
    """An algebraic fit that takes its points in pieces, and keeps only a few sums.

    Args:
        device: where to work; by default where the first piece is.
    """

    def __init__(self, device: Device | str | None = None) -> None:
        self._device = device
        self._core: _core.CircleAccumulator | None = None
        self._dimensions = 2

    def add(self, x: Array, y: Array | None = None, z: Array | None = None, *, weights: Array | None = None) -> None:
        """Adds points, given as for `fit_circle`. A bad coordinate or weight raises InputError, and adds nothing."""
        points = _Points(x, y, z, weights, 1)
        self._device = device = device_for(self._device, *points.arguments)
        self._core = self._core or _core.CircleAccumulator(device._core)
        self._core.add(*points.read(Call(device)))
        if points.shape[0]:
            self._dimensions = points.dimensions

    def circle(self, method: Literal["taubin", "kasa"] = "taubin") -> Circle:
        """The circle of the points so far."""
        sums = self._core or _core.CircleAccumulator(CPU)
        return Circle(**_fields(sums.circle(method), self._dimensions))
