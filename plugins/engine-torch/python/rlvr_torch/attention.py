"""Puts our own attention in place of a model's, through transformers' registry."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

NAME = "rlvr"
# From [batch, heads, rows, width] queries, keys and values and their scale, to [batch, rows, heads, width].
Attend = Callable[[Tensor, Tensor, Tensor, float | None], Tensor]


class Current:
    """How the layer in progress attends. Not every model hands arguments of ours down to its attention."""

    attend: Any = None


current = Current()


def attention(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    if attention_mask is not None or any(
        options.get(name) is not None for name in ("softcap", "s_aux", "position_bias")
    ):
        raise NotImplementedError("its attention is more than a causal softmax")
    query, key = query.to(value.dtype), key.to(value.dtype)
    return current.attend(query, key, value, options.get("scaling")).contiguous(), None


AttentionInterface.register(NAME, attention)


def flash(
    states: tuple[Tensor, Tensor, Tensor],
    starts: tuple[Tensor, Tensor],
    longest: tuple[int, int],
    scale: float | None,
    key_counts: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """Attention over sequences that lie end to end in [rows, heads, width], and its [heads, rows] log-sum-exp.

    `starts` and `longest` are of the queries and of the keys. Given `key_counts`, a query sees that many keys.
    Otherwise it is causal, with queries that end where the keys do. This is the kernel behind `varlen_attn`, which in
    PyTorch 2.11 takes no `key_counts`.
    """
    kernel = torch.ops.aten._flash_attention_forward
    return kernel(*states, *starts, *longest, 0.0, key_counts is None, False, scale=scale, seqused_k=key_counts)[:2]
