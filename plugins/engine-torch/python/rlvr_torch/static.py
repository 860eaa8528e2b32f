"""Decodes from a cache that stays at one address, as CUDA graphs need, with a length for each row."""

from functools import partial

import torch
from torch import Tensor

from .arrays import upload
from .cache import FlashStep, LayerCache, MaskedStep
from .network import Network
from .pack import Pack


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

        hidden = network.run_pack(pack, [partial(attend, cache) for cache in self.caches])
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
        traits = self.network.traits
        steps: list[FlashStep] | list[MaskedStep]
        if traits.flash:
            steps = FlashStep.each(
                self.caches, [one.queries // one.keys for one in traits.heads], positions, self.length
            )
        else:
            steps = MaskedStep.each(self.caches, positions, self.length, self.reach)
        return self.network.attending(steps, tokens[:, None], positions[:, None])
