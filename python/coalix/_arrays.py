"""Other libraries' arrays, as the solver takes them. None of those libraries is imported here."""

import contextlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _frames, _native
from ._errors import InputError

# Numbers that DLPack defines.
_CUDA_DEVICES = (2, 13)  # plain and managed memory
_LEGACY_DEFAULT_STREAM = 1


def _is_tensor(array: object) -> bool:
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


def is_on_gpu(array: Any) -> bool:
    """Whether it says that it is in a CUDA device's memory."""
    try:
        return array.__dlpack_device__()[0] in _CUDA_DEVICES
    except (AttributeError, BufferError):  # it has no DLPack, or is spread over several devices
        return False


def _plain_tensor(tensor: Any) -> Any:
    tensor = tensor.detach()
    return tensor.float() if tensor.element_size() < 4 and not tensor.is_complex() else tensor


def on_host(values: Any) -> NDArray[Any]:
    """Give the numbers as a NumPy array, which is a view wherever it can be."""
    if _is_tensor(values):
        values = _plain_tensor(values).cpu()
    elif is_on_gpu(values) and hasattr(values, "get"):  # CuPy
        values = values.get()
    kinds = set(map(type, values)) if isinstance(values, list | tuple) else {type(values)}
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
        raise InputError("the array is masked; forbid those values with filled(-numpy.inf)")
    try:
        by_dlpack = hasattr(values, "__dlpack__") and not hasattr(values, "__array__")
        array = np.from_dlpack(values) if by_dlpack else np.asarray(values)
        if array.dtype.kind in "iu" or array.dtype.char in "fd":
            return array
        if array.dtype.kind in "fO" or np.can_cast(array.dtype, float):
            return array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the values are not an array of numbers: {error}") from error
    raise InputError(f"the values must be real numbers, not of the type {array.dtype}")


def doubles(values: Any, count: int, each: str) -> NDArray[np.float64]:
    """Give a vector of `count` values, of which there is one for `each`."""
    array = on_host(values)
    if array.shape != (count,):
        raise InputError(
            f"there must be one value for each {each}, so {count}, but their shape is {array.shape}"
        )
    return np.require(array, float, ["C", "A"])


def contiguous(values: Any) -> Any:
    """Give tables in one piece and of a type that the solver reads, on their own device."""
    is_nested = isinstance(values, list | tuple) and values and hasattr(values[0], "axes")
    for table in values if is_nested else [values]:
        _frames.check_positions(table)
    if not is_on_gpu(values):
        return np.require(on_host(values), requirements=["C", "A"])
    if _is_tensor(values):
        return _plain_tensor(values).contiguous()
    if hasattr(values, "astype") and values.dtype.itemsize < 4:
        values = values.astype("float32")
    if hasattr(values, "flags") and not values.flags.c_contiguous:  # CuPy
        values = values.copy(order="C")
    return values


def exported(array: Any) -> Any:
    """Have the work that is queued for an array on a GPU come before ours."""
    if not is_on_gpu(array):
        return array
    # PyTorch exports only from its current device.
    current = sys.modules["torch"].cuda.device(array.device) if _is_tensor(array) else None
    with current or contextlib.nullcontext():
        return array.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)


def view(array: Any) -> _native.Array:
    """View what `contiguous` gave."""
    if isinstance(array, np.ndarray) and not array.dtype.isnative:
        return _native.Array(array.view(array.dtype.newbyteorder("=")), True)
    return _native.Array(exported(array), False)
