"""From the head's output to a distribution."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Shaping:
    """What a model does after its head, and how many of the head's outputs the tokenizer has."""

    vocabulary: int
    scale: float = 1.0
    cap: float | None = None

    def logits(self, raw: Tensor, temperature: Tensor) -> Tensor:
        """In fp32."""
        raw = raw[:, : self.vocabulary].float()
        if self.cap is None:
            return raw * (self.scale / temperature)
        return torch.tanh(raw * (self.scale / self.cap)) * (self.cap / temperature)

    def slope(self, logits: Tensor, temperature: Tensor) -> Tensor:
        """The derivative of each of those logits by the head's output."""
        slope = self.scale / temperature
        return slope if self.cap is None else slope * (1 - (logits * (temperature / self.cap)).square())


def entropy_of(logprobs: Tensor, probs: Tensor) -> Tensor:
    return -torch.linalg.vecdot(probs, logprobs)
