"""A CUDA device whose tensors have shapes and no values. It refuses to mix devices, and counts waits for it."""

import contextlib
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

DEVICE = torch.device("cuda", 0)


class FakeCuda(TorchFunctionMode):
    """Tensors in main memory stay real. Any other read of a fake one than a copy to them raises an error."""

    def __init__(self) -> None:
        super().__init__()
        self.fakes, self.syncs = FakeTensorMode(allow_non_fake_inputs=True), 0

    def __torch_function__(self, function: Any, types: Any, args: Any = (), options: Any = None) -> Any:
        options = options or {}
        leaves = tree_leaves((args, options))
        if function is Tensor.to and isinstance(args[0], FakeTensor) and "cpu" in args[1:]:
            self.syncs += 1
            return torch.ones(args[0].shape, dtype=args[2])
        # Autograd's engine needs a real device, so a backward pass runs only the code around it.
        if function is Tensor.backward:
            return None
        if function == Tensor.grad.__get__:
            with self.fakes:
                return torch.empty_like(args[0])
        asks_for_cuda = any(isinstance(leaf, torch.device) and leaf.type == "cuda" for leaf in leaves)
        if function is Tensor.to and asks_for_cuda and not isinstance(args[0], FakeTensor):
            self.syncs += not options.get("non_blocking")
        is_fake = asks_for_cuda or any(isinstance(leaf, FakeTensor) for leaf in leaves)
        with self.fakes if is_fake else contextlib.nullcontext():
            return function(*args, **options)


@contextlib.contextmanager
def on_fake_cuda(engine: Any, flash: bool) -> Iterator[FakeCuda]:
    """Moves an engine there for good. Graphs are captured, which runs the step, and replays do nothing."""
    names = ("CUDAGraph", "graph_pool_handle", "Stream", "stream", "current_stream")
    cuda = FakeCuda()
    with mock.patch.multiple(torch.cuda, **dict.fromkeys(names, mock.MagicMock())), cuda:
        for module in engine.network.modules():
            for name, parameter in list(module.named_parameters(recurse=False)):
                setattr(module, name, torch.nn.Parameter(parameter.detach().to(DEVICE), parameter.requires_grad))
            for name, buffer in list(module.named_buffers(recurse=False)):
                setattr(module, name, buffer.to(DEVICE))
        adapter = engine.sets["policy"].tensors if engine.adapts else {}
        tensors = {name: tensor.detach().to(DEVICE) for name, tensor in adapter.items()}
        engine.device = engine.ranks.device = DEVICE
        engine.sets = {"policy": engine.weights_of(engine.network, tensors)}
        engine.captures = bool(engine.network.traits.heads)
        engine.network.traits.flash = flash and engine.captures
        cuda.syncs = 0
        with mock.patch("torch.Generator", mock.MagicMock(**{"return_value.manual_seed.return_value": None})):
            yield cuda
