"""One named set of trainable weights, in fp32, with its optimiser's state."""

import torch
from torch import Tensor
from torch.nn.utils import get_total_norm
from torch.optim.adamw import adamw

from .lora import Factors
from .network import Network
from .ranks import Ranks, is_sharded, local

VALUE_HEAD = "value_head"


class Weights:
    """`tensors` are either an adapter's `MODULE.a` and `MODULE.b`, or the network's own parameters."""

    def __init__(self, network: Network, tensors: dict[str, Tensor], ranks: Ranks, adapts: bool) -> None:
        self.network, self.ranks = network, ranks
        self.tensors = {name: tensor.requires_grad_() for name, tensor in tensors.items()}
        modules = [name.removesuffix(".a") for name in tensors if adapts and name.endswith(".a")]
        self.factors = {name: Factors(tensors[f"{name}.a"], tensors[f"{name}.b"], network.scale) for name in modules}
        self.moments: dict[str, dict[str, Tensor]] = {}
        # Whether the weights may have changed since they were last merged for sampling.
        self.is_touched = True

    def activate(self) -> Network:
        for name, module in self.network.adaptable.items():
            module.adapter = self.factors.get(name)
        return self.network

    def part(self, kind: str) -> dict[str, Tensor]:
        """The `weights`, the `gradient`, or Adam's `mean` or `variance`."""
        if self.ranks.shards:
            # A forward pass leaves a whole copy of the head, which a change to the shards would miss.
            self.network.reshard()
        if kind == "weights":
            self.is_touched = True
            return self.tensors
        if kind == "gradient":
            for tensor in self.tensors.values():
                tensor.grad = torch.zeros_like(tensor) if tensor.grad is None else tensor.grad
            return {name: tensor.grad for name, tensor in self.tensors.items()}
        if kind not in self.moments:
            self.moments[kind] = {name: torch.zeros_like(tensor) for name, tensor in self.tensors.items()}
        return self.moments[kind]

    def clear_gradient(self) -> None:
        for tensor in self.tensors.values():
            tensor.grad = None

    def sum_gradient(self) -> Tensor:
        """Sums the gradient over the ranks, as FSDP has done for shards, and returns its squared norm."""
        gradients = self.part("gradient").values()
        whole, shards = [g for g in gradients if not is_sharded(g)], [local(g) for g in gradients if is_sharded(g)]
        self.ranks.sum(whole)
        # Every rank must reach the same figure, so the first alone counts what they all hold.
        counted = shards + whole if self.ranks.rank == 0 else shards
        square = get_total_norm(counted).square().to(self.ranks.device).view(1)
        self.ranks.sum([square])
        return square

    def step(self, steps: int, clip: float, settings: dict[str, float]) -> None:
        """One step of AdamW after `steps` earlier ones, on the gradient times `clip`."""
        weights, gradients, means, variances = (
            [local(tensor) for tensor in self.part(kind).values()]
            for kind in ("weights", "gradient", "mean", "variance")
        )
        if clip != 1:
            torch._foreach_mul_(gradients, clip)
        # The fused form needs no temporary copy of the weights.
        fused = self.ranks.device.type in ("cpu", "cuda")
        counts = list(torch.full((len(weights),), float(steps), device=self.ranks.device if fused else "cpu"))
        adamw(weights, gradients, means, variances, [], counts, fused=fused, amsgrad=False, maximize=False, **settings)
        self.clear_gradient()
