"""Decodes from a cache that stays at one address, as CUDA graphs need, with a length for each row."""

from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .arrays import upload
from .attention import flash
from .network import Network
from .pack import Pack


@dataclass
class LayerCache:
    """Both are [slots, heads, width]. A row's tokens are in `length` slots in a row."""

    keys: Tensor
    values: Tensor

    def store(self, slots: Tensor, key: Tensor, value: Tensor) -> None:
        self.keys[slots], self.values[slots] = key, value


@dataclass
class FlashStep:
    """One token's attention. It reads only the slots that are in use."""

    cache: LayerCache
    slots: Tensor
    query_starts: Tensor
    key_starts: Tensor
    key_counts: Tensor
    length: int

    @staticmethod
    def each(caches: list[LayerCache], positions: Tensor, length: int) -> list["FlashStep"]:
        rows = torch.arange(len(positions) + 1, device=positions.device, dtype=torch.int32)
        starts = rows * length
        slots, counts = starts[:-1] + positions, positions.int() + 1
        return [FlashStep(cache, slots, rows, starts, counts, length) for cache in caches]

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        cache, starts = self.cache, (self.query_starts, self.key_starts)
        cache.store(self.slots, key[:, :, 0], value[:, :, 0])
        return flash(query[:, :, 0], cache.keys, cache.values, *starts, 1, self.length, scale, self.key_counts)[:, None]


@dataclass
class MaskedStep:
    """The same for any device. It reads every row as far as the longest."""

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
        # The heads that share keys stand in for several queries, so the keys are read once.
        query = query.reshape(count, key.shape[1], -1, width)
        return scaled_dot_product_attention(query, keys, values, self.visible, scale=scale).reshape(count, 1, heads, -1)


class StaticDecoder:
    """Computes each distinct prefix once, and takes in new prompts while other rows go on."""

    def __init__(self, network: Network, slots: int) -> None:
        self.network, self.slots = network, slots
        make = partial(torch.empty, dtype=network.computed, device=network.device)
        self.caches = [
            LayerCache(make(slots, heads.keys, heads.width), make(slots, heads.keys, heads.value_width))
            for heads in network.traits.heads
        ]
        self.count = self.length = self.reach = 0

    def reset(self, length: int) -> None:
        """Drops every row. The next ones have at most `length` tokens."""
        self.count, self.length = 0, length
        # A mask does not hide a NaN.
        for states in [] if self.network.traits.flash else self.states():
            states.zero_()

    def states(self) -> list[Tensor]:
        return [states for cache in self.caches for states in (cache.keys, cache.values)]

    def admit(self, pack: Pack) -> Tensor:
        network, real = self.network, pack.real
        rows = self.count + torch.arange(len(pack.members))
        slots = upload((rows[:, None] * self.length + torch.arange(pack.depth))[real], network.device)
        paths, over_pack = upload(pack.members[real], network.device), network.attention_over(pack)
        self.count += len(rows)

        def attend(cache: LayerCache, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
            cache.store(slots, *(states[0].transpose(0, 1)[paths] for states in (key, value)))
            return over_pack(query, key, value, scale)

        ids, positions = (upload(part[None], network.device) for part in (pack.tokens, pack.positions))
        hidden = network.attending([partial(attend, cache) for cache in self.caches], ids, positions)
        return hidden[upload(pack.members[:, -1], network.device)]

    def reorder(self, parents: list[int], reach: int) -> None:
        self.count, self.reach = len(parents), reach
        moves = [(row, parent) for row, parent in enumerate(parents) if row != parent]
        if not moves:
            return
        targets, sources = (upload(list(rows), self.network.device) for rows in zip(*moves, strict=True))
        whole_rows = self.slots // self.length
        for states in self.states():
            used = states[: whole_rows * self.length].unflatten(0, (whole_rows, -1))[:, :reach]
            used.index_copy_(0, targets, used.index_select(0, sources))

    def advance(self, tokens: Tensor, positions: Tensor) -> Tensor:
        given = self.caches, positions, self.length
        steps = FlashStep.each(*given) if self.network.traits.flash else MaskedStep.each(*given, self.reach)
        return self.network.attending(steps, tokens[:, None], positions[:, None])
