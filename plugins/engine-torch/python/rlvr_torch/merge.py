"""Copies of a network's linear weights for sampling: with the adapter added, and in the type of the computation."""

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from .lora import Factors
from .network import Network


def round_stochastically(exact: Tensor, generator: torch.Generator) -> Tensor:
    """To bf16, right on average.

    Most of an adapter's changes are under half of the gap between two bf16 numbers, so rounding to the nearest would
    give the base weight back. A weight that bf16 holds exactly stays as it is.
    """
    noise = torch.randint(2**16, exact.shape, generator=generator, dtype=torch.int32, device=exact.device)
    return noise.add_(exact.view(torch.int32)).bitwise_and_(-(2**16)).view(torch.float32).bfloat16()


def with_adapter(module: nn.Module, adapter: Factors, generator: torch.Generator) -> Tensor:
    factors = (adapter.a.T, adapter.b.T) if isinstance(module, Conv1D) else (adapter.b, adapter.a)
    exact = torch.addmm(module.weight.float(), *factors, alpha=adapter.scale)
    return round_stochastically(exact, generator) if module.weight.dtype == torch.bfloat16 else exact


class Merged:
    """While it is entered, the network computes with the copies. They keep their addresses, as CUDA graphs need."""

    def __init__(self, network: Network) -> None:
        self.network = network
        casts = network.stored != network.computed
        modules = [*network.adaptable.values(), network.head]
        self.copies = {
            module: nn.Parameter(torch.empty_like(module.weight, dtype=network.computed), requires_grad=False)
            for module in modules
            if casts or getattr(module, "adapter", None)
        }
        self.displaced: list[tuple[nn.Module, nn.Parameter, Factors | None]] = []

    @torch.no_grad()
    def refresh(self) -> None:
        # The same noise every time, so the copies depend on the weights alone.
        generator = torch.Generator(self.network.device).manual_seed(0)
        for module, copy in self.copies.items():
            adapter = getattr(module, "adapter", None)
            copy.copy_(with_adapter(module, adapter, generator) if adapter else module.weight)

    def enter(self) -> None:
        for module, copy in self.copies.items():
            self.displaced.append((module, module.weight, getattr(module, "adapter", None)))
            module.weight, module.adapter = copy, None

    def leave(self) -> None:
        while self.displaced:
            module, weight, adapter = self.displaced.pop()
            module.weight, module.adapter = weight, adapter
