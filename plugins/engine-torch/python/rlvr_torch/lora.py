"""A linear module with an adapter that can be changed between passes."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from torch import Tensor, nn


@dataclass
class Factors:
    """They add `scale * b @ a` to a weight of [outputs, inputs]."""

    a: Tensor
    b: Tensor
    scale: float


class Adapted(nn.Module):
    adapter: Factors | None = None
    # Whether the module computes nothing but `nn.Linear`'s product.
    is_plain: bool

    def forward(self, inputs: Tensor, *args: Any, **options: Any) -> Tensor:
        if self.adapter is None:
            return super().forward(inputs, *args, **options)
        rows, scale = inputs.flatten(0, -2), self.adapter.scale
        change = rows @ self.adapter.a.to(rows.dtype).T @ self.adapter.b.to(rows.dtype).T
        if not self.is_plain:
            output = super().forward(inputs, *args, **options)
            return output.add(change.view_as(output).type_as(output), alpha=scale)
        # Inside the product, the sum is rounded once. Added to an output that is already bf16, a small change is lost.
        output = change.addmm_(rows, self.weight.T, beta=scale)
        return (output if self.bias is None else output.add_(self.bias)).unflatten(0, inputs.shape[:-1])


@cache
def adapted_class(kind: Any) -> type:
    return type(kind.__name__, (Adapted, kind), {"is_plain": kind.forward is nn.Linear.forward})


def adapt(module: nn.Module) -> Adapted:
    """In place. With a `forward` of its own in place of a new class, each layer would be compiled apart."""
    module.__class__ = adapted_class(module.__class__)
    return module
