"""From the head's output to a distribution."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

BLOCK = 128
# The logit of a token that cannot be drawn. It is finite, so that its product with a probability of 0 is 0.
NEVER = -1e30


@dataclass(frozen=True)
class Shaping:
    """What a model does after its head, and how many of the head's outputs the tokenizer has."""

    vocabulary: int
    scale: float = 1.0
    cap: float | None = None

    def logits(self, raw: Tensor, temperature: Tensor) -> Tensor:
        """In fp32."""
        if torch.compiler.is_compiling():
            # Kernels for a known width read memory several times as fast.
            torch._dynamo.mark_static(raw, 1)
        if self.cap is None:
            logits = raw.float() * (self.scale / temperature)
        else:
            logits = (raw.float() * (self.scale / self.cap)).tanh_().mul_(self.cap / temperature)
        if raw.shape[1] > self.vocabulary:
            logits.masked_fill_(torch.arange(raw.shape[1], device=raw.device) >= self.vocabulary, NEVER)
        return logits

    def slope(self, logits: Tensor, temperature: Tensor) -> Tensor:
        """The derivative of each of those logits by the head's output."""
        slope = self.scale / temperature
        return slope if self.cap is None else slope * (1 - (logits * (temperature / self.cap)).square()).clamp(min=0)


def locate(weights: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
    """The entry in which each mark falls, and how far into it. Whatever the rounding, that entry has weight."""
    starts = pad(weights.cumsum(1)[:, :-1], (1, 0))
    reached = (weights > 0) & (starts <= marks)
    entries = (reached * torch.arange(weights.shape[1], device=weights.device)).amax(1, keepdim=True)
    return entries[:, 0], marks - starts.gather(1, entries)


class Distribution:
    """A softmax for each row, summed up by blocks of tokens. Compiled, it reads the logits once and stores none."""

    def __init__(self, logits: Tensor) -> None:
        self.logits, spare = logits, -logits.shape[1] % BLOCK
        self.blocks = (pad(logits, (0, spare), value=NEVER) if spare else logits).unflatten(1, (-1, BLOCK))
        self.peaks = self.blocks.amax(2)
        below = self.blocks - self.peaks[:, :, None]
        weights = below.exp()
        sums, moments = weights.sum(2), below.mul_(weights).sum(2)
        # The peak is taken off first, so that a likely token's logprob keeps its digits.
        self.peak = self.peaks.amax(1, keepdim=True)
        self.log_total = ((self.peaks - self.peak).exp() * sums).sum(1, keepdim=True).log()
        best = self.peaks - self.peak - self.log_total
        self.block_probs = best.exp() * sums
        self.entropy = -(best.exp() * (moments + sums * best)).sum(1)

    def logprobs(self, rows: Tensor, tokens: Tensor) -> Tensor:
        return self.logits[rows, tokens] - self.peak[rows, 0] - self.log_total[rows, 0]

    def likeliest(self, rows: Tensor) -> Tensor:
        block = self.peaks.argmax(1)[rows]
        return block * BLOCK + self.blocks[rows, block].argmax(1)

    def at_quantiles(self, rows: Tensor, quantiles: Tensor) -> Tensor:
        block, rest = locate(self.block_probs[rows], quantiles[:, None])
        probs = (self.blocks[rows, block] - self.peak[rows] - self.log_total[rows]).exp()
        return block * BLOCK + locate(probs, rest)[0]
