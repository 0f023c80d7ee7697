"""Comparing arrays and spectra."""

import importlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import roost
import roost_native
import scipy.fft
from case import Case, Site, on_host


def noise(site: Site, shape: tuple[int, ...], dtype: str) -> Any:
    parts = 2 if "complex" in dtype else 1
    values = site.random.standard_normal((*shape[:-1], parts * shape[-1]), np.float32)
    return values.view(np.complex64) if parts == 2 else values.astype(dtype, copy=False)


def nearly_equal(ours: Any, theirs: Any) -> bool:
    """Bins that rounding decides may differ."""
    return bool((on_host(ours) != on_host(theirs)).sum() <= 3 + 1e-5 * ours.size)


def items(site: Site, size: int, dtype: str) -> Iterator[Case]:
    a, b = (noise(site, (size,), dtype) for _ in "ab")
    by_hand = (lambda _, a, b: abs(a) > abs(b)) if "complex" in dtype else (lambda _, a, b: a > b)
    yield Case(
        f"compare: {size:,} {dtype}",
        roost_native.compare(site.native, a, b, site.xp.empty(size, np.uint8)),
        lambda: roost.compare(a, ">", b, device=site.unless_implied),
        site.array_peers(by_hand, a, b),
        agrees=nearly_equal,
        command=["compare", "a.npy", "b.npy", "-o", "out.npy"],
        files={"a.npy": a, "b.npy": b},
    )


def spectra(site: Site, frames: int, length: int, dtype: str) -> Iterator[Case]:
    a, b = (noise(site, (frames, length), dtype) for _ in "ab")
    transform = "fft" if "complex" in dtype else "rfft"

    def by_hand(library: Any, a: Any, b: Any) -> Any:
        if library is np:
            A, B = (getattr(scipy.fft, transform)(signal, workers=-1) for signal in (a, b))
        else:
            A, B = map(getattr(library.fft, transform), (a, b))
        return by_power(A, B) if library.__name__ == "cupy" else abs(A) > abs(B)

    if site.gpu:
        by_power = importlib.import_module("cupy").ElementwiseKernel("T a, T b", "bool out", "out = norm(a) > norm(b)")
    bins = length if transform == "fft" else length // 2 + 1
    yield Case(
        f"spectra: {frames:,} × {length:,} {dtype}",
        roost_native.spectra(site.native, a, b, site.xp.empty(frames * bins, np.uint8)),
        lambda: roost.compare_spectra(a, b, device=site.unless_implied),
        {name.replace("NumPy", "SciPy"): peer for name, peer in site.array_peers(by_hand, a, b).items()},
        agrees=nearly_equal,
        command=["compare", "a.npy", "b.npy", "--spectrum", str(length), "-o", "out.npy"],
        files={"a.npy": a, "b.npy": b},
    )


def cases(site: Site) -> Iterator[tuple[Any, ...]]:
    many = site.large(10_000_019, 60_000_011)
    yield items, 3001, "float32"
    yield items, many, "float64"
    yield spectra, 3, 512, "float32"
    yield spectra, many // 4096 + 1, 2048, "complex64"
    yield spectra, many // 3000 + 1, 1500, "complex64"
    yield spectra, many // 88200 + 1, 44100, "float64"


def stated(site: Site) -> Iterator[tuple[Any, ...]]:
    many = site.large(2**24, 2**28)
    yield items, 4096, "float32"
    yield items, many, "float32"
    yield spectra, 1, 4096, "complex64"
    yield spectra, max(many // 4096, 1), 4096, "complex64"
