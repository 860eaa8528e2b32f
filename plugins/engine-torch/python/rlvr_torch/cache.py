"""One layer's keys and values, and a new token's attention over them."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from .attention import flash


@dataclass
class LayerCache:
    """Both are [slots, heads, width]. A row's tokens are in `length` slots in a row."""

    keys: Tensor
    values: Tensor

    def store(self, slots: Tensor, key: Tensor, value: Tensor) -> None:
        self.keys[slots], self.values[slots] = key, value


@dataclass
class FlashStep:
    """It reads only the slots that are in use. Each row is cut into parts, so that a few rows still fill a GPU."""

    cache: LayerCache
    slots: Tensor
    # Where each part's queries and keys start, and [rows, parts] of how many keys it has.
    starts: tuple[Tensor, Tensor]
    counts: Tensor
    length: int

    @staticmethod
    def each(caches: list[LayerCache], groups: list[int], positions: Tensor, length: int) -> list["FlashStep"]:
        """`groups` has the number of query heads that share keys, by layer."""
        rows, device = len(positions), positions.device
        parts = min(16, max(2, 128 // rows))
        firsts = torch.arange(rows, device=device) * length
        edges = (positions[:, None] + 1) * torch.arange(parts + 1, device=device) // parts
        key_starts = pad((firsts[:, None] + edges[:, :-1]).flatten(), (0, 1), value=rows * length).int()
        query_starts = {group: torch.arange(len(key_starts), device=device).int() * group for group in set(groups)}
        slots, counts = firsts + positions, edges.diff().int()
        return [
            FlashStep(cache, slots, (query_starts[group], key_starts), counts, length)
            for cache, group in zip(caches, groups, strict=True)
        ]

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        self.cache.store(self.slots, key[:, :, 0], value[:, :, 0])
        (rows, parts), key_heads = self.counts.shape, key.shape[1]
        # The heads that share keys stand in for several queries, so the keys are read once.
        query = query[:, :, 0].unflatten(1, (key_heads, -1)).transpose(1, 2)
        group, query = query.shape[1], query[:, None].expand(-1, parts, -1, -1, -1).flatten(0, 2)
        states = query, self.cache.keys, self.cache.values
        outputs, totals = flash(states, self.starts, (group, self.length), scale, self.counts.flatten())
        outputs, totals = (result.unflatten(0, (rows, parts, group)) for result in (outputs, totals.T))
        shares = totals.masked_fill(self.counts[:, :, None, None] == 0, -torch.inf).softmax(1)
        return (shares[..., None] * outputs).sum(1).to(value.dtype).transpose(1, 2).flatten(1, 2)[:, None]


@dataclass
class MaskedStep:
    """For any device. It reads every row as far as the longest."""

    cache: LayerCache
    slots: Tensor
    visible: Tensor
    length: int

    @staticmethod
    def each(caches: list[LayerCache], positions: Tensor, length: int, reach: int) -> list["MaskedStep"]:
        slots = torch.arange(len(positions), device=positions.device) * length + positions
        visible = torch.arange(reach, device=positions.device) <= positions[:, None, None, None]
        return [MaskedStep(cache, slots, visible, length) for cache in caches]

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        (count, heads, _, width), reach = query.shape, self.visible.shape[-1]
        self.cache.store(self.slots, key[:, :, 0], value[:, :, 0])
        keys, values = (
            states[: count * self.length].unflatten(0, (count, -1))[:, :reach].transpose(1, 2)
            for states in (self.cache.keys, self.cache.values)
        )
        query = query.reshape(count, key.shape[1], -1, width)
        return scaled_dot_product_attention(query, keys, values, self.visible, scale=scale).reshape(count, 1, heads, -1)
