"""The few places where NumPy arrays and the tensors of other array libraries part ways."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Array

Tensor: TypeAlias = Any
"""An array of NumPy, PyTorch or any other library that follows the array API."""


def namespace(data: Any) -> Any:
    """The array API functions for these data: NumPy's, unless they are another library's tensor."""
    if isinstance(data, np.ndarray) or not hasattr(data, "device"):
        return np
    from array_api_compat import array_namespace, is_array_api_obj

    return array_namespace(data) if is_array_api_obj(data) and not np.isscalar(data) else np


def to_host(tensor: Tensor) -> Array:
    """The values as a NumPy array. Gradients end here."""
    if namespace(tensor) is np:
        return np.asarray(tensor)
    from array_api_compat import is_cupy_array, is_torch_array, to_device

    if is_torch_array(tensor):
        return tensor.numpy(force=True)
    return to_device(tensor, "cpu") if is_cupy_array(tensor) else np.from_dlpack(tensor)


def beside(tensor: Tensor, values: Array, dtype: Any = None) -> Tensor:
    """NumPy values, in the library and on the device of `tensor`."""
    if isinstance(tensor, np.ndarray):
        return np.asarray(values, dtype)
    return namespace(tensor).asarray(np.array(values), dtype=dtype, device=tensor.device)


def into(out: Array | None, function: Callable[..., Tensor], *arguments: Any) -> Tensor:
    """Call a function of the array API, and let it fill `out` where there is one.

    Only NumPy is ever given one. It spares a copy of each image, which is most of the cost.
    """
    return function(*arguments) if out is None else function(*arguments, out=out)


def floating(tensor: Tensor) -> Tensor:
    """Another library's tensor, in the precision that its images are computed in."""
    xp = namespace(tensor)
    if xp.isdtype(tensor.dtype, "complex floating"):
        raise ValueError("Complex data not supported: pass abs() or .real")
    if xp.isdtype(tensor.dtype, "real floating"):
        return tensor if tensor.dtype == xp.float64 else xp.astype(tensor, xp.float32, copy=False)
    available = xp.__array_namespace_info__().dtypes(device=tensor.device)
    return xp.astype(tensor, available.get("float64", xp.float32))


def pixel_type(values: Tensor, dtype: Any) -> Any:
    """The type of the images' pixels, from a NumPy or tensor type or its name."""
    if dtype is None:
        return values.dtype
    xp = namespace(values)
    for name in ("float32", "float64"):
        if str(getattr(dtype, "__name__", dtype)).rpartition(".")[2] == name:
            return getattr(xp, name)
    if dtype is float:
        return xp.float64
    raise ValueError(f"dtype must be float32 or float64, not {dtype!r}")
