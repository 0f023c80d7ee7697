"""Times comparisons through Python, in milliseconds, beside NumPy and SciPy or, on a GPU, PyTorch and CuPy."""

import numpy as np
import roost
import scipy.fft
from side_by_side import arguments, report


def stronger(fft, a, b):
    transform = fft.fft if "complex" in str(a.dtype) else fft.rfft
    return abs(transform(a)) > abs(transform(b))


def check(ours, theirs):
    """Bins that rounding decides may differ."""
    assert ours.shape == theirs.shape and int((ours != theirs).sum()) <= 3 + 1e-5 * np.prod(ours.shape)


def on_cpu(divisor):
    rng = np.random.default_rng(1)
    n = 2**24 // divisor

    def noise(shape, dtype):
        values = 50 * rng.standard_normal((2, *shape), np.float32)
        return (values[0] + 1j * values[1] if "complex" in dtype else values[0]).astype(dtype)

    def elementwise(size, dtype):
        a, b = noise([size], dtype), noise([size], dtype)
        key = abs if "complex" in dtype else np.asarray
        check(roost.compare(a, ">", b), key(a) > key(b))
        report(f"{size} {dtype}", {"roost": lambda: roost.compare(a, ">", b)}, {"numpy": lambda: key(a) > key(b)})
        if size == n and dtype == "float32":
            peers = {"count": lambda: np.count_nonzero(a > b), "indices": lambda: np.flatnonzero(a > b)}
            for form, peer in peers.items():
                report(f"  to {form}", {"roost": lambda f=form: roost.compare(a, ">", b, output=f)}, {"numpy": peer})

    def spectra(length, samples, dtype):
        a, b = (noise([max(samples // length, 1), length], dtype) for _ in "ab")
        check(roost.compare_spectra(a, b), stronger(scipy.fft, a, b))
        with scipy.fft.set_workers(-1):
            peers = {"scipy": lambda: stronger(scipy.fft, a, b)}
            report(f"spectra {a.shape} {dtype}", {"roost": lambda: roost.compare_spectra(a, b)}, peers)

    for size in (4096, n // 256, n // 16):
        elementwise(size, "float32")
    for dtype in ("float32", "float64", "int16", "complex64"):
        elementwise(n, dtype)
    for length in (4096, 64, 1000, 1001, 1009, 65536):
        spectra(length, n // 4, "complex64")
    for dtype in ("float32", "float64", "complex128"):
        spectra(4096, n // 4, dtype)
    for length, dtype in ((4096, "complex64"), (n // 16, "complex64"), (44100, "float64"), (100003, "float64")):
        spectra(length, length, dtype)


def on_gpu(divisor):
    import cupy
    import torch

    by_power = cupy.ElementwiseKernel("T a, T b", "bool out", "out = norm(a) > norm(b)")

    def both(job, shape, dtype, ours, theirs):
        tensors = [torch.randn(shape, dtype=dtype, device="cuda") for _ in "ab"]
        arrays = [cupy.from_dlpack(tensor) for tensor in tensors]
        check(ours(*tensors), theirs(torch.fft, *tensors))
        own = {"roost": lambda: ours(*tensors), "on-cupy": lambda: ours(*arrays)}
        peers = {"torch": lambda: theirs(torch.fft, *tensors), "cupy": lambda: theirs(cupy.fft, *arrays)}
        if theirs is stronger:
            transform = cupy.fft.fft if dtype.is_complex else cupy.fft.rfft
            peers["cupy-kernel"] = lambda: by_power(*map(transform, arrays))
        report(job, own, peers, torch.cuda.synchronize)

    n = 2**28 // divisor
    for size in (4096, n):
        both(f"{size} float32", size, torch.float32, lambda a, b: roost.compare(a, ">", b), lambda _, a, b: a > b)
    for frames, length in ((1, 4096), (n // 4096, 4096), (n // 1000, 1000)):
        both(f"spectra {frames} x {length}", (frames, length), torch.complex64, roost.compare_spectra, stronger)
    both(f"spectra {n // 4096} x 4096, real", (n // 4096, 4096), torch.float32, roost.compare_spectra, stronger)


if __name__ == "__main__":
    args = arguments(__doc__)
    (on_gpu if args.gpu else on_cpu)(args.divisor)
