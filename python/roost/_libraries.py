"""The few operations that Roost needs from each array library. A library is never imported until its arrays arrive."""

import sys
from typing import Any

import numpy as np

from . import _core

Array = Any
"""A NumPy, CuPy, PyTorch or JAX array, or anything that `numpy.asarray` takes."""


class NumPy:
    def adopt(self, array: Array) -> Array:
        """The array in the form that the other methods take."""
        return np.asarray(array)

    def dtype(self, array: Array) -> str:
        """NumPy's name for the type of the items."""
        return str(array.dtype.name)

    def gpu(self, array: Array) -> int | None:
        """The index of the GPU that holds the array."""
        return None

    def broadcast(self, array: Array, shape: tuple[int, ...]) -> Array:
        return np.broadcast_to(array, shape)

    def flat(self, array: Array, dtype: str) -> Array:
        """The items side by side in C order, in the array's own memory if they lie so already."""
        return np.require(array, dtype, ["C", "A"]).reshape(-1)

    def export(self, array: Array, stream: int | None) -> object:
        """What `_core` takes. `stream` is made to wait for the work that is queued on a GPU array."""
        return array

    def empty(self, like: Array, size: int, dtype: str) -> Array:
        """Memory to export and write to, in the same place as `like`."""
        return np.empty(size, dtype)

    def result(self, written: Array, like: Array) -> Array:
        """What `empty` gave, as this library's array."""
        return written


class _DLPack(NumPy):
    def __init__(self, module: Any) -> None:
        self.module = module

    def adopt(self, array: Array) -> Array:
        return array

    def broadcast(self, array: Array, shape: tuple[int, ...]) -> Array:
        return self.module.broadcast_to(array, shape)

    def export(self, array: Array, stream: int | None) -> object:
        return array.__dlpack__(stream=stream)


class CuPy(_DLPack):
    def gpu(self, array: Array) -> int | None:
        return int(array.device.id)

    def flat(self, array: Array, dtype: str) -> Array:
        with array.device:
            return array.astype(dtype, order="C", copy=False).reshape(-1)

    def export(self, array: Array, stream: int | None) -> object:
        with array.device:  # whose current stream is the one to wait for
            return super().export(array, stream)

    def empty(self, like: Array, size: int, dtype: str) -> Array:
        with like.device:
            return self.module.empty(size, dtype)


class PyTorch(_DLPack):
    def adopt(self, array: Array) -> Array:
        if array.layout != self.module.strided or array.device.type not in ("cpu", "cuda"):
            raise TypeError(f"a dense tensor on the CPU or a CUDA GPU is needed, not {array.layout} on {array.device}")
        return array.detach().resolve_neg()  # DLPack carries neither gradients nor a pending change of sign

    def dtype(self, array: Array) -> str:
        return str(array.dtype).removeprefix("torch.")

    def gpu(self, array: Array) -> int | None:
        return int(array.device.index) if array.is_cuda else None

    def flat(self, array: Array, dtype: str) -> Array:
        return array.to(getattr(self.module, dtype)).contiguous().view(-1)

    def export(self, array: Array, stream: int | None) -> object:
        if not array.is_cuda:
            return super().export(array, stream)
        with self.module.cuda.device(array.device):  # PyTorch exports from the current GPU only
            return super().export(array, stream)

    def empty(self, like: Array, size: int, dtype: str) -> Array:
        return self.module.empty(size, dtype=getattr(self.module, dtype), device=like.device)


class Jax(_DLPack):
    def adopt(self, array: Array) -> Array:
        if isinstance(array, self.module.core.Tracer):
            raise TypeError("Roost cannot be traced by jax.jit, grad or vmap; call it outside, or in jax.pure_callback")
        return array

    def gpu(self, array: Array) -> int | None:
        (device,) = array.devices()
        return None if device.platform == "cpu" else int(device.local_hardware_id)

    def broadcast(self, array: Array, shape: tuple[int, ...]) -> Array:
        return self.module.numpy.broadcast_to(array, shape)

    def flat(self, array: Array, dtype: str) -> Array:
        return array.astype(self._allowed(dtype)).reshape(-1)

    def empty(self, like: Array, size: int, dtype: str) -> Array:
        # JAX's own arrays may not be written to.
        gpu, dtype = self.gpu(like), self._allowed(dtype)
        return np.empty(size, dtype) if gpu is None or size == 0 else _core.gpu_array(gpu, size, dtype == "float32")

    def export(self, array: Array, stream: int | None) -> object:
        return super().export(array, stream) if isinstance(array, self.module.Array) else array

    def result(self, written: Array, like: Array) -> Array:
        if isinstance(written, np.ndarray):
            return self.module.device_put(written, *like.devices())
        return self.module.numpy.from_dlpack(written)

    def _allowed(self, dtype: str) -> str:
        """JAX has 64-bit types only if jax_enable_x64 is set."""
        return str(self.module.dtypes.canonicalize_dtype(dtype).name)


def library_of(array: Array) -> NumPy:
    for name, array_type, library in (("cupy", "ndarray", CuPy), ("torch", "Tensor", PyTorch), ("jax", "Array", Jax)):
        module = sys.modules.get(name)
        if module and isinstance(array, getattr(module, array_type)):
            return library(module)
    return NumPy()
