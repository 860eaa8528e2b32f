"""Draws a token for each reply. Nothing here reads a tensor's values, so nothing waits for the device.

The random numbers come from the plugin, so a seed means the same on every engine and device.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import pad

from .logits import Shaping, entropy_of

BLOCK = 256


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


def truncate(weights: Tensor, top_k: Tensor, top_p: Tensor, count: int) -> Tensor:
    """Zeroes all but the `top_k` likeliest, and then all but the smallest set that holds `top_p` of what is left."""
    ranked = weights.topk(count).values * (torch.arange(count, device=weights.device) < top_k[:, None])
    totals = ranked.cumsum(1)
    last = torch.where(top_p < 1, (totals < top_p[:, None] * totals[:, -1:]).sum(1), count)
    least = ranked.gather(1, torch.minimum(last, top_k - 1).clamp(max=count - 1)[:, None])
    is_whole = (top_k == weights.shape[1]) & (top_p == 1)
    return weights * ((weights >= least) | is_whole[:, None])


def locate(weights: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
    """The entry in which each mark falls, and how far into it. Whatever the rounding, that entry has weight."""
    starts = pad(weights.cumsum(1)[:, :-1], (1, 0))
    reached = (weights > 0) & (starts <= marks)
    entries = (reached * torch.arange(weights.shape[1], device=weights.device)).amax(1, keepdim=True)
    return entries[:, 0], marks - starts.gather(1, entries)


def invert(weights: Tensor, rows: Tensor, quantiles: Tensor) -> Tensor:
    """The token at each quantile of its row. It finds the block first, as a running sum of a whole row is slow."""
    blocks = pad(weights, (0, -weights.shape[1] % BLOCK)).unflatten(1, (-1, BLOCK))
    sums = blocks.sum(2)[rows]
    block, rest = locate(sums, quantiles[:, None] * sums.sum(1, keepdim=True))
    return block * BLOCK + locate(blocks[rows, block], rest)[0]


def draw(raw: Tensor, shaping: Shaping, batch: Batch, style: Style, is_stop: Tensor) -> tuple[Tensor, Batch]:
    """The tokens, and the batch after them. `raw` is the head's output by row."""
    table = shaping.logits(raw, batch.temperatures[batch.leaders, None]).log_softmax(1)
    probs = table.exp()
    weights, rows = probs, batch.rows
    if style.sharpens or style.ranked:
        weights = (table[rows] * batch.sharpness[:, None]).softmax(1) if style.sharpens else probs[rows]
        weights = truncate(weights, batch.top_k, batch.top_p, style.ranked) if style.ranked else weights
        rows = torch.arange(len(rows), device=rows.device)
    sampled = invert(weights, rows, batch.quantiles[:, 0])
    tokens = torch.where(batch.sharpness == 0, table.argmax(1)[batch.rows], sampled)
    news = torch.stack([tokens.float(), table[batch.rows, tokens], entropy_of(table, probs)[batch.rows]], 1)
    return tokens, replace(
        batch,
        room=torch.where(is_stop[tokens] & (batch.stops != 0), 0, batch.room - 1),
        quantiles=batch.quantiles.roll(-1, 1),
        drawn=torch.cat([batch.drawn[:, 1:], news[:, None]], 1),
    )
