"""Circle fits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import roost
import roost_native
from case import Case, Job, Site, installed, on_host


def noisy_points(site: Site, shape: tuple[int, ...], arc: float = 2 * np.pi) -> tuple[Any, Any]:
    angle, radius = arc * site.random.random(shape), 5 + 0.05 * site.random.standard_normal(shape)
    return 3 + radius * site.xp.cos(angle), radius * site.xp.sin(angle) - 2


def kasa(library: Any, x: Any, y: Any) -> Any:
    """The radii of the linear fit along the last axis, from centred sums, as an array library's user would write it."""
    u, v = x - x.mean(-1)[..., None], y - y.mean(-1)[..., None]
    uu, vv = u * u, v * v
    z = uu + vv
    uu, vv, uv, uz, vz = (product.mean(-1) for product in (uu, vv, u * v, u * z, v * z))
    twice = 2 * (uu * vv - uv * uv)
    a, b = (uz * vv - vz * uv) / twice, (vz * uu - uz * uv) / twice
    return library.sqrt(a * a + b * b + uu + vv)


def fit(site: Site, shape: tuple[int, ...], method: str, arc: float = 2 * np.pi) -> Iterator[Case]:
    """Each side has the layout that suits it. Kåsa's fit gives only the circle, as its peers do."""
    x, y = noisy_points(site, shape, arc)
    points, distances = site.xp.stack([x, y], -1), method != "kasa"
    peers: dict[str, Job] = site.array_peers(kasa, x, y) if method == "kasa" else {}
    circle_fit: Any = installed("circle_fit")
    # It takes minutes for the sizes of a GPU.
    if circle_fit and len(shape) == 1 and shape[0] < 5e6 and method in ("kasa", "geometric"):
        there, peer = on_host(points), circle_fit.hyperLSQ if method == "kasa" else circle_fit.standardLSQ
        peers["circle-fit"] = lambda: peer(there)[2]
    if len(shape) == 1:
        native, ours = roost_native.fit_circle(site.native, points, method, distances), roost.fit_circle
    else:
        out, no_starts = site.xp.empty(shape[0] * roost_native.fit_bytes, np.uint8), np.empty(0, np.int64)
        native = roost_native.fit_circles(site.native, points, no_starts, method, distances, out)
        ours = roost.fit_circles
    is_one = len(shape) == 1
    yield Case(
        f"circle, {method}: " + " sets of ".join(f"{length:,}" for length in shape),
        native,
        lambda: ours(points, method=method, distances=distances, device=site.unless_implied),
        peers,
        agrees=lambda fits, radius: np.allclose(on_host(fits.radius), on_host(radius), rtol=1e-3),
        command=["circle", "points.npy", "--method", method] * is_one,
        files={"points.npy": points},
    )


def uneven(site: Site, sets: int) -> Iterator[Case]:
    lengths = (5 * (1 - np.random.default_rng(1).random(sets)) ** -0.8).astype(np.int64)
    starts = site.xp.asarray(np.concatenate([[0], lengths.cumsum()]))
    points = site.xp.stack(noisy_points(site, (int(starts[-1]),)), -1)
    out = site.xp.empty(sets * roost_native.fit_bytes, np.uint8)
    yield Case(
        f"circle, geometric: {sets:,} sets of 5 to {lengths.max():,}",
        roost_native.fit_circles(site.native, points, starts, "geometric", True, out),
        lambda: roost.fit_circles(points, starts=starts, device=site.unless_implied),
        {},
    )


def cases(site: Site) -> Iterator[tuple[Any, ...]]:
    many = site.large(1_000_003, 30_000_001)
    yield fit, (37,), "geometric", 1
    yield fit, (many,), "geometric", 1
    yield fit, (many,), "kasa"
    yield fit, (many // 19, 19), "kasa"
    yield uneven, many // 25
    for method in ("robust", "minimum_zone"):
        yield fit, (many,), method


def stated(site: Site) -> Iterator[tuple[Any, ...]]:
    many = site.large(1e6, 1e7)
    for shape in [(many,), (10 * many,), (max(many // 10, 1), 32), (max(many // 1000, 1), 1000)]:
        yield fit, shape, "kasa"
        yield fit, shape, "geometric"
