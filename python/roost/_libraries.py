"""The few operations that Roost needs from each array library. A library is never imported until its arrays arrive."""

import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Array = Any
"""A NumPy, CuPy, PyTorch or JAX array, or anything that `numpy.asarray` takes."""
Description = tuple[Array, str, int | None, tuple[int, ...]]
"""An array in the form that its library's methods take, its `dtype`, the index of its GPU, and its shape."""


@functools.cache
def _name_of(dtype: Any) -> str:
    """NumPy takes microseconds to work a name out."""
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


class NumPy:
    writes_in_place = True

    def describe(self, array: Array) -> Description:
        array = np.asarray(array)
        return array, _name_of(array.dtype), None, array.shape

    def dtype(self, array: Array) -> str:
        """NumPy's name for the type of the items."""
        return _name_of(array.dtype)

    def strides(self, array: Array) -> tuple[int, ...]:
        """The step along each axis, in any unit."""
        return tuple(array.strides)

    def permute(self, array: Array, axes: list[int]) -> Array:
        return array.transpose(axes)

    def on_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)

    def broadcast(self, array: Array, shape: tuple[int, ...]) -> Array:
        return np.broadcast_to(array, shape)

    def flat(self, array: Array, dtype: str) -> Array:
        """The items side by side in C order, in the array's own memory if they lie so already."""
        array = np.asarray(array, dtype, order="C")
        return (array if array.flags.aligned else array.copy()).reshape(-1)

    def export(self, array: Array, stream: int | None) -> object:
        """What `_core` takes. `stream` is made to wait for the work that is queued on a GPU array."""
        return array

    def is_writable(self, array: Array) -> bool:
        """Whether results can go straight into the array."""
        return bool(array.flags.carray and array.dtype.isnative)

    def is_flat(self, array: Array) -> bool:
        """Whether `export` can take the array as it is."""
        flags = array.flags
        return bool(flags.c_contiguous and flags.aligned and array.dtype.isnative)

    def on_default_stream(self, gpu: int) -> bool:
        """Whether work on this GPU is queued on CUDA's legacy default stream, and `address` can stand for an array."""
        return False

    def address(self, array: Array) -> int:
        return int(array.ctypes.data)

    def empty(self, like: Array, size: int | tuple[int, ...], dtype: str) -> Array:
        """Memory to export and write to, in the same place as `like`."""
        return np.empty(size, dtype)

    def result(self, written: Array, like: Array) -> Array:
        """What `empty` gave, as this library's array."""
        return written


class _DLPack(NumPy):
    def __init__(self, module: Any) -> None:
        self.module = module

    def broadcast(self, array: Array, shape: tuple[int, ...]) -> Array:
        return self.module.broadcast_to(array, shape)

    def is_writable(self, array: Array) -> bool:
        return self.is_flat(array)

    def export(self, array: Array, stream: int | None) -> object:
        return array.__dlpack__(stream=stream)


class CuPy(_DLPack):
    def describe(self, array: Array) -> Description:
        return array, _name_of(array.dtype), array.data.device_id, array.shape

    def on_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.get())

    def flat(self, array: Array, dtype: str) -> Array:
        with array.device:
            return array.astype(dtype, order="C", copy=False).reshape(-1)

    def export(self, array: Array, stream: int | None) -> object:
        with array.device:  # whose current stream is the one to wait for
            return super().export(array, stream)

    def is_flat(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def on_default_stream(self, gpu: int) -> bool:
        return bool(self.module.cuda.get_current_stream(gpu).ptr == 0)

    def address(self, array: Array) -> int:
        return int(array.data.ptr)

    def empty(self, like: Array, size: int | tuple[int, ...], dtype: str) -> Array:
        if like.data.device_id == self.module.cuda.runtime.getDevice():
            return self.module.ndarray(size, dtype)
        with like.device:
            return self.module.empty(size, dtype)


class PyTorch(_DLPack):
    def describe(self, array: Array) -> Description:
        is_cuda = array.is_cuda
        if array.layout is not self.module.strided or not (is_cuda or array.is_cpu):
            raise TypeError(f"a dense tensor on the CPU or a CUDA GPU is needed, not {array.layout} on {array.device}")
        if array.requires_grad or array.is_neg() or array.is_conj():  # DLPack carries none of these
            array = array.detach().resolve_neg().resolve_conj()
        return array, _name_of(array.dtype), array.get_device() if is_cuda else None, (*array.shape,)

    def strides(self, array: Array) -> tuple[int, ...]:
        return tuple(array.stride())

    def permute(self, array: Array, axes: list[int]) -> Array:
        return array.permute(axes)

    def on_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.cpu())

    def flat(self, array: Array, dtype: str) -> Array:
        return array.to(getattr(self.module, dtype)).contiguous().view(-1)

    def export(self, array: Array, stream: int | None) -> object:
        if not array.is_cuda:
            return super().export(array, stream)
        with self.module.cuda.device(array.device):  # PyTorch exports from the current GPU only
            return super().export(array, stream)

    def is_flat(self, array: Array) -> bool:
        return bool(array.is_contiguous())

    def on_default_stream(self, gpu: int) -> bool:
        # As Triton does: cuda.current_stream takes as long as a small kernel.
        return bool(self.module._C._cuda_getCurrentRawStream(gpu) == 0)

    def address(self, array: Array) -> int:
        return int(array.data_ptr())

    def empty(self, like: Array, size: int | tuple[int, ...], dtype: str) -> Array:
        return like.new_empty(size, dtype=getattr(self.module, dtype))


class Jax(_DLPack):
    writes_in_place = False

    def describe(self, array: Array) -> Description:
        if isinstance(array, self.module.core.Tracer):
            raise TypeError("Roost cannot be traced by jax.jit, grad or vmap; call it outside, or in jax.pure_callback")
        return array, _name_of(array.dtype), self._gpu(array), array.shape

    def strides(self, array: Array) -> tuple[int, ...]:
        return ()

    def _gpu(self, array: Array) -> int | None:
        (device,) = array.devices()
        return None if device.platform == "cpu" else int(device.local_hardware_id)

    def broadcast(self, array: Array, shape: tuple[int, ...]) -> Array:
        return self.module.numpy.broadcast_to(array, shape)

    def flat(self, array: Array, dtype: str) -> Array:
        return array.astype(self._allowed(dtype)).reshape(-1)

    def is_flat(self, array: Array) -> bool:
        return False

    def empty(self, like: Array, size: int | tuple[int, ...], dtype: str) -> Array:
        # JAX's own arrays may not be written to.
        gpu, dtype = self._gpu(like), self._allowed(dtype)
        if gpu is None or size == 0 or isinstance(size, tuple) or dtype not in ("float32", "float64"):
            return np.empty(size, dtype)
        return _core.gpu_array(gpu, size, dtype == "float32")

    def export(self, array: Array, stream: int | None) -> object:
        return super().export(array, stream) if isinstance(array, self.module.Array) else array

    def result(self, written: Array, like: Array) -> Array:
        if isinstance(written, np.ndarray):
            return self.module.device_put(written, *like.devices())
        return self.module.numpy.from_dlpack(written)

    def _allowed(self, dtype: str) -> str:
        """JAX has 64-bit types only if jax_enable_x64 is set."""
        return str(self.module.dtypes.canonicalize_dtype(dtype).name)


_LIBRARY_OF_TYPE: dict[type, NumPy] = {np.ndarray: NumPy()}


def library_of(array: Array) -> NumPy:
    if known := _LIBRARY_OF_TYPE.get(type(array)):
        return known
    for name, array_type, library in (("cupy", "ndarray", CuPy), ("torch", "Tensor", PyTorch), ("jax", "Array", Jax)):
        module = sys.modules.get(name)
        if module and isinstance(array, getattr(module, array_type)):
            return _LIBRARY_OF_TYPE.setdefault(type(array), library(module))
    return _LIBRARY_OF_TYPE[np.ndarray]
