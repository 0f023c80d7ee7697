"""Compares arrays item by item, and the spectra of signals bin by bin."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from . import _core
from ._arrays import Argument, vector
from ._call import CPU, ON_HOST, Call, device_for, given_output, number_type
from ._device import Device
from ._errors import InputError
from ._libraries import Array

Relation = Literal[">", ">=", "<", "<=", "==", "!="]
Output = Literal["bool", "values", "bits", "count", "indices"]
_PIECE = 1 << 15
_MIRRORED: dict[Relation, Relation] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def compare(
    a: Array,
    relation: Relation,
    b: Array,
    *,
    output: Output = "bool",
    out: Array | None = None,
    device: Device | str | None = None,
) -> Any:
    """Says where `a relation b` holds. A NaN is only ever "!=", and complex numbers go by their magnitudes.

    Args:
        a: an array, whose library and place the result has.
        relation: ">", ">=", "<", "<=", "==" or "!=".
        b: an array of the same shape, or a number.
        output: "bool"; "values" for 1 and 0 in the type of `a`; "bits" for flat bytes, as
            `numpy.packbits(..., bitorder="little")` gives them; "count"; or "indices" into the flattened array.
        out: an array of any number type to write 1 and 0 to, which may be `a` or `b`; or the bytes for "bits".
        device: where to work; by default where the arrays are.
    """
    if device is None and (result := _core.plain_compare(CPU, a, relation, b, output, out)) is not None:
        return result
    left, right = Argument("a", a), Argument("b", b)
    if not left.shape and right.shape:
        left, right, b, relation = right, left, a, _MIRRORED.get(relation, relation)
    if len(left.shape) > 1 and out is None and output in ("bool", "values", "count") and (axes := _axes(left, right)):
        b = right.library.permute(right.array, axes) if right.shape else b
        result = compare(left.library.permute(left.array, axes), relation, b, output=output, device=device)
        return result if output == "count" else left.library.permute(result, [*map(axes.index, sorted(axes))])
    call = Call(device_for(device, left, right))
    if right.shape:
        dtype = _common_type(left, right)
        if left.size > 2 * _PIECE and output == "bool" and out is None and _would_copy(call, dtype, left, right):
            return _in_pieces(call, left.array, relation, right.array, dtype)
        items, other = call.read(left, dtype), call.read(right, dtype)
        write = functools.partial(_core.compare, call.device._core, items, relation, other)
    else:
        dtype, scalar = _with_scalar(left, right, b)
        write = functools.partial(_core.compare_scalar, call.device._core, call.read(left, dtype), relation, scalar)
    return _deliver(call, left, left.shape, write, output, out)


def compare_spectra(
    a: Array,
    b: Array,
    length: int | None = None,
    *,
    window: str | Array = "rectangular",
    margin_db: float = 0,
    floor_db: float = -math.inf,
    output: Output = "bool",
    out: Array | None = None,
    device: Device | str | None = None,
) -> Any:
    """Transforms two signals along their last axis, and says for each bin whether the first is the stronger.

    The bins are those of `numpy.fft.fft` or, for real signals, `rfft`. With them as A and B, the result is where
    20 log10 |A| exceeds both 20 log10 |B| + margin_db and floor_db. `output`, `out` and `device` are as for `compare`.

    Args:
        length: cuts the last axis into frames of this many samples, which get an axis of their own.
        window: "hann", "hamming", "blackman", "blackmanharris", "flattop", or a weight for each sample of a frame.
    """
    left, right = Argument("a", a), Argument("b", b)
    dtype = _common_type(left, right)
    if not left.shape:
        raise InputError("a is a number, but must be an array of samples")
    *batch, samples = left.shape
    frame = samples if length is None else operator.index(length)
    call = Call(device_for(device, left, right))
    if not isinstance(window, str):
        weights = vector("window", window)
        window = weights.library.on_host(weights.library.flat(weights.array, "float64")).astype(float).tobytes()
    comparison = _comparison(call.device, frame, window)
    if samples % frame:
        raise InputError(f"the last frame has {samples % frame} samples, but a frame takes {frame}; cut or pad it")
    if length is not None:
        batch.append(samples // frame)
    dtype = _promoted(dtype, "float32")
    write = functools.partial(comparison.compare, call.read(left, dtype), call.read(right, dtype), margin_db, floor_db)
    return _deliver(call, left, (*batch, frame // 2 + 1 if dtype.startswith("float") else frame), write, output, out)


def compare_bins(
    a: Array,
    b: Array,
    *,
    margin_db: float = 0,
    floor_db: float = -math.inf,
    output: Output = "bool",
    out: Array | None = None,
    device: Device | str | None = None,
) -> Any:
    """As `compare_spectra`, for complex spectra that exist already."""
    left, right = Argument("a", a), Argument("b", b)
    dtype = _common_type(left, right)
    call = Call(device_for(device, left, right))
    bins = call.read(left, dtype), call.read(right, dtype)
    write = functools.partial(_core.compare_bins, call.device._core, *bins, margin_db, floor_db)
    return _deliver(call, left, left.shape, write, output, out)


@functools.lru_cache(maxsize=8)
def _comparison(device: Device, length: int, window: str | bytes) -> _core.SpectrumComparison:
    if isinstance(window, str):
        return _core.SpectrumComparison(device._core, length, window, [])
    if not window:
        raise InputError(f"the window has no weights, but a frame has {length} samples")
    return _core.SpectrumComparison(device._core, length, "rectangular", np.frombuffer(window).tolist())


def _axes(a: Argument, b: Argument) -> list[int] | None:
    """The axes of `a` from its longest step to its shortest, unless that is C order. In that order it needs no copy."""
    strides = a.library.strides(a.array)
    if a.library.is_flat(a.array) or (b.shape and (b.shape != a.shape or b.library.is_flat(b.array))):
        return None
    axes = sorted(range(len(strides)), key=lambda axis: -abs(strides[axis]))
    return None if axes == sorted(axes) else axes


def _would_copy(call: Call, dtype: str, *arguments: Argument) -> bool:
    """Whether these are NumPy's arrays, for the CPU, and one of them is not flat or not of this type."""
    if call.device._gpu is not None or any(argument.library is not ON_HOST.library for argument in arguments):
        return False
    return any(argument.dtype != dtype or not argument.library.is_flat(argument.array) for argument in arguments)


def _in_pieces(call: Call, a: Array, relation: str, b: Array, dtype: str) -> Array:
    """Copies pieces that stay in the cache, in place of the whole arrays."""
    result = np.empty(a.shape, bool)
    flags: Any = [[use, "contig", "aligned"] for use in ("readonly", "readonly", "writeonly")]
    types = [dtype, dtype, "bool"]
    with np.nditer([a, b, result], ["external_loop", "buffered"], flags, types, buffersize=_PIECE) as pieces:
        for left, right, marks in pieces:
            _core.compare(call.device._core, left, relation, right, marks, False)
    return result


def _common_type(a: Argument, b: Argument) -> str:
    if a.shape != b.shape:
        raise InputError(f"a has shape {a.shape}, but b has shape {b.shape}")
    first, second = number_type(a), number_type(b)
    return first if first == second else _promoted(first, second)


@functools.cache
def _promoted(first: str, second: str) -> str:
    return np.promote_types(first.replace("bfloat16", "float32"), second.replace("bfloat16", "float32")).name


def _with_scalar(array: Argument, number: Argument, given: object) -> tuple[str, int | float | complex]:
    """The array's type and the number's value. As in NumPy, a Python number takes a floating array's precision."""
    dtype = number_type(array)
    if type(given) is not int:  # which may be of any size
        number_type(number)
    scalar = number.array.item()
    if isinstance(scalar, complex):
        dtype = _promoted(dtype, "complex64")
    if type(given) in (int, float, complex) and array.dtype in ("float16", "float32", "complex64"):
        real_type = "float16" if array.dtype == "float16" else "float32"
        with np.errstate(over="ignore"):
            scalar = np.array(scalar, "complex64" if isinstance(scalar, complex) else real_type).item()
    return dtype, int(scalar) if isinstance(scalar, bool) else scalar


def _deliver(
    call: Call,
    like: Argument,
    shape: tuple[int, ...],
    write: Callable[[object, bool], None],
    output: str,
    out: Array | None,
) -> Any:
    """Has write(handle, packed) give the results, and returns them in the form that was asked for."""
    if output not in ("bool", "values", "bits", "count", "indices"):
        raise InputError(f"output is {output!r}, but must be 'bool', 'values', 'bits', 'count' or 'indices'")
    packed = output not in ("bool", "values")
    if packed:
        shape = ((math.prod(shape) + 7) // 8,)
    if out is not None:
        target = given_output(out)
        if output in ("count", "indices") or (packed and target.dtype != "uint8"):
            raise InputError("out can take 1 and 0, or bits if it holds uint8, but no count or indices")
        write(call.write(target, shape), packed)
        return out
    memory, handle = call.fresh(like, shape, "uint8" if packed else "bool" if output == "bool" else number_type(like))
    write(handle, packed)
    result = call.result(like, memory, shape)
    if output == "values" and like.dtype != number_type(like):
        return like.library.flat(result, like.dtype).reshape(shape)
    if output not in ("count", "indices"):
        return result
    bits = Argument("bits", result)
    count = _core.count_bits(call.device._core, call.read(bits, "uint8"))
    if output == "count":
        return count
    write_indices = functools.partial(_core.list_bits, call.device._core, call.read(bits, "uint8"))
    return call.fill(like, (count,), "int64", write_indices)
