"""Between the protocol's arrays, tensors in main memory and tensors on a device."""

import array
from typing import Any, TypeAlias

import torch
from torch import Tensor

Numbers: TypeAlias = "array.array[Any]"
Arrays: TypeAlias = "dict[str, Numbers]"


def to_tensor(numbers: Numbers) -> Tensor:
    """Integers become int64, as indices must be."""
    stored, wanted = (torch.int32, torch.int64) if numbers.typecode == "i" else (torch.float32, torch.float32)
    values = torch.frombuffer(numbers, dtype=stored) if numbers else torch.empty(0)
    return values.to(wanted, copy=True)


def to_tensors(arrays: Arrays) -> dict[str, Tensor]:
    return {name: to_tensor(numbers) for name, numbers in arrays.items()}


def to_numbers(tensor: Tensor) -> Numbers:
    code, dtype = ("f", torch.float32) if tensor.is_floating_point() else ("i", torch.int32)
    return array.array(code, tensor.detach().to("cpu", dtype).numpy().tobytes())


def upload(values: Tensor | list[int], device: torch.device) -> Tensor:
    """Does not wait for CUDA, which has read pageable memory by the time that the call returns."""
    tensor = values if isinstance(values, Tensor) else torch.tensor(values, dtype=torch.int64)
    return tensor.to(device, non_blocking=device.type == "cuda")
