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

    attend: Attend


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
    query: Tensor,
    key: Tensor,
    value: Tensor,
    query_starts: Tensor,
    key_starts: Tensor,
    most_queries: int,
    most_keys: int,
    scale: float | None,
    key_counts: Tensor | None = None,
) -> Tensor:
    """Causal attention over sequences that lie end to end in [rows, heads, width]. Queries end where keys do.

    It is the kernel behind `varlen_attn`, which in PyTorch 2.11 does not pass `key_counts` on.
    """
    starts, most = (query_starts, key_starts), (most_queries, most_keys)
    return torch.ops.aten._flash_attention_forward(
        query, key, value, *starts, *most, 0.0, True, False, scale=scale, seqused_k=key_counts
    )[0]
