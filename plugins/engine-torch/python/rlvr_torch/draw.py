"""Draws a token for each reply. Nothing here reads a tensor's values, so nothing waits for the device.

The random numbers come from the plugin, so a seed means the same on every engine and device.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from .logits import NEVER, Distribution, Shaping


@dataclass
class Batch:
    """The replies of one call. Those that are the same so far may share a row of the decoder."""

    # By row: the head's input, and one of the row's replies.
    hidden: Tensor
    leaders: Tensor
    # The rest is by reply. src/methods.ts describes what the plugin gives.
    rows: Tensor
    positions: Tensor
    room: Tensor
    stops: Tensor
    temperatures: Tensor
    sharpness: Tensor
    top_k: Tensor
    top_p: Tensor
    # [replies, steps]. Each step takes the first column.
    quantiles: Tensor
    # [replies, steps, 3] of tokens, logprobs and entropies. Each step adds a last column.
    drawn: Tensor

    def copy_(self, other: "Batch") -> None:
        for name, tensor in vars(other).items():
            if tensor is not getattr(self, name):
                getattr(self, name).copy_(tensor)


@dataclass(frozen=True)
class Style:
    """What any reply of a batch asks for. It decides which kernels run."""

    sharpens: bool
    # How many of the likeliest tokens must be ranked, or 0 if no distribution is truncated.
    ranked: int

    @staticmethod
    def of(sharpness: Tensor, top_k: Tensor, top_p: Tensor, vocabulary: int) -> "Style":
        """From tensors in main memory."""
        sampled = sharpness != 0
        truncated = sampled & ((top_k < vocabulary) | (top_p < 1))
        return Style(bool((sampled & (sharpness != 1)).any()), int((top_k * truncated).max()))


def truncate(logits: Tensor, top_k: Tensor, top_p: Tensor, count: int) -> Tensor:
    """Leaves the `top_k` likeliest, and of those the smallest set that holds `top_p`. Over `count`, it leaves all."""
    ranked = logits.topk(count).values
    totals = ((ranked - ranked[:, :1]).exp() * (torch.arange(count, device=logits.device) < top_k[:, None])).cumsum(1)
    last = torch.where(top_p < 1, (totals < top_p[:, None] * totals[:, -1:]).sum(1), count)
    least = ranked.gather(1, torch.minimum(last, top_k - 1).clamp(max=count - 1)[:, None])
    return logits.masked_fill((logits < least) & (top_k <= count)[:, None], NEVER)


def draw(raw: Tensor, shaping: Shaping, batch: Batch, style: Style, is_stop: Tensor) -> tuple[Tensor, Batch]:
    """The tokens, and the batch after them. `raw` is the head's output by row."""
    whole = Distribution(shaping.logits(raw, batch.temperatures[batch.leaders, None]))
    source, rows = whole, batch.rows
    if style.sharpens or style.ranked:
        logits = (whole.logits[rows] * batch.sharpness[:, None]).clamp(min=NEVER)
        source = Distribution(truncate(logits, batch.top_k, batch.top_p, style.ranked) if style.ranked else logits)
        rows = torch.arange(len(rows), device=rows.device)
    sampled = source.at_quantiles(rows, batch.quantiles[:, 0])
    tokens = torch.where(batch.sharpness == 0, whole.likeliest(batch.rows), sampled)
    # Logits that are not finite must not index past the vocabulary. The plugin sees their entropy.
    tokens = tokens.clamp(max=len(is_stop) - 1)
    news = torch.stack([tokens.float(), whole.logprobs(batch.rows, tokens), whole.entropy[batch.rows]], 1)
    return tokens, replace(
        batch,
        room=torch.where(is_stop[tokens] & (batch.stops != 0), 0, batch.room - 1),
        quantiles=batch.quantiles.roll(-1, 1),
        drawn=torch.cat([batch.drawn[:, 1:], news[:, None]], 1),
    )
