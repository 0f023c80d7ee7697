"""Times circle fits through Python, in milliseconds, beside circle-fit and NumPy or, on a GPU, PyTorch and CuPy."""

import sys
from pathlib import Path

import numpy as np
import roost

sys.path.append(str(Path(__file__).resolve().parents[1] / "compare"))
from side_by_side import arguments, installed, report  # noqa: E402


def kasa(xp, x, y):
    """The radii of the linear fit along the last axis, from centred sums, as an array library's user would write it."""
    u, v = x - x.mean(-1)[..., None], y - y.mean(-1)[..., None]
    uu, vv = u * u, v * v
    z = uu + vv
    uu, vv, uv, uz, vz = (product.mean(-1) for product in (uu, vv, u * v, u * z, v * z))
    twice = 2 * (uu * vv - uv * uv)
    a, b = (uz * vv - vz * uv) / twice, (vz * uu - uz * uv) / twice
    return xp.sqrt(a * a + b * b + uu + vv)


def noisy_points(xp, shape):
    rng = xp.random.default_rng(1)
    angle, radius = 2 * np.pi * rng.random(shape), 5 + 0.05 * rng.standard_normal(shape)
    return 3 + radius * xp.cos(angle), radius * xp.sin(angle) - 2


def beside_arrays(xp, x, y, peers, wait=lambda: None):
    """The peers give only a circle, as the first of ours does. Each side has the layout that suits it."""
    points = xp.stack([x, y], -1)
    fit = roost.fit_circle if x.ndim == 1 else roost.fit_circles
    radius = fit(points, method="kasa").radius
    for peer in peers.values():
        assert abs(float(peer().reshape(-1)[-1]) - float(radius if x.ndim == 1 else radius[-1])) < 1e-9
    ours = {"one-pass": lambda: fit(points, method="kasa", distances=False)}
    ours |= {method: lambda m=method: fit(points, method=m) for method in ("kasa", "taubin", "geometric")}
    report(" x ".join(map(str, x.shape)), ours, peers, wait)


def on_cpu(divisor):
    for shape in ((100,), (10**6 // divisor,), (10**5 // divisor, 32), (10**3, 1000 // divisor + 3)):
        x, y = noisy_points(np, shape)
        beside_arrays(np, x, y, {"numpy": lambda x=x, y=y: kasa(np, x, y)})
    if not installed("circle_fit"):
        return
    import circle_fit

    points = np.stack(noisy_points(np, 10**6 // divisor), -1)
    algebraic = (circle_fit.taubinSVD, circle_fit.hyperLSQ, circle_fit.riemannSWFLa)
    for method, peers in (("taubin", algebraic), ("geometric", (circle_fit.standardLSQ,))):
        assert abs(peers[0](points)[2] - roost.fit_circle(points, method=method).radius) < 1e-6
        ours = {method: lambda m=method: roost.fit_circle(points, method=m)}
        report(f"{len(points)}, beside circle-fit", ours, {peer.__name__: lambda p=peer: p(points) for peer in peers})


def on_gpu(divisor):
    import cupy
    import torch

    def one(*shape):
        x, y = noisy_points(cupy, shape)
        tensors = torch.from_dlpack(x), torch.from_dlpack(y)
        peers = {"torch": lambda: kasa(torch, *tensors), "cupy": lambda: kasa(cupy, x, y)}
        beside_arrays(cupy, x, y, peers, torch.cuda.synchronize)

    one(10**7 // divisor)
    one(10**8 // divisor)
    one(10**6 // divisor, 32)
    one(10**4 // divisor, 1000)


if __name__ == "__main__":
    args = arguments(__doc__)
    (on_gpu if args.gpu else on_cpu)(args.divisor)
