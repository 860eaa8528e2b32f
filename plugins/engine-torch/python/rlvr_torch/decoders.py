"""What a decoder does, and the two for models that cannot use the static one."""

from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

from .arrays import upload
from .network import Network
from .pack import Pack


class Decoder(Protocol):
    """Holds rows of tokens. `admit` and `advance` give the head's input for the token that comes next in each."""

    def admit(self, pack: Pack) -> Tensor:
        """Adds a row for each member. Only the static decoder may have rows already."""

    def reorder(self, parents: list[int], reach: int) -> None:
        """Row i becomes a copy of row `parents[i]`. Until the next call, no row grows past `reach` tokens."""

    def advance(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """Adds a token to each row. A row that has ended is given position 0, and its result is not used."""


class CachedDecoder:
    """Uses the model's own attention and cache, with padding on the left."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.cache: dict[str, Any] = {}

    def admit(self, pack: Pack) -> Tensor:
        places = torch.arange(pack.depth) - (pack.depth - pack.lengths[:, None])
        ids, positions = pack.tokens[pack.members.gather(1, places.clamp(min=0))], places.clamp(min=0)
        self.mask = upload((places >= 0).long(), self.network.device)
        return self.run(upload(ids, self.network.device), upload(positions, self.network.device))

    def reorder(self, parents: list[int], reach: int) -> None:
        if parents != list(range(len(self.mask))):
            order = upload(parents, self.network.device)
            self.mask = self.mask[order]
            for cache in self.cache.values():
                cache.reorder_cache(order)

    def advance(self, tokens: Tensor, positions: Tensor) -> Tensor:
        self.mask = pad(self.mask, (0, 1), value=1)
        return self.run(tokens[:, None], positions[:, None])

    def run(self, ids: Tensor, positions: Tensor) -> Tensor:
        # A purely recurrent model takes a mask only for the tokens that it is given.
        attends = hasattr(self.network.layer_configs[0], "num_attention_heads")
        inputs = {"attention_mask": self.mask if attends else self.mask[:, -ids.shape[1] :], "position_ids": positions}
        hidden, output = self.network(ids, use_cache=True, **inputs, **self.cache)
        self.cache = {name: value for name, value in output.items() if hasattr(value, "reorder_cache")}
        return hidden[:, -1]


class PlainDecoder:
    """Runs every sequence from its start for each token."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def admit(self, pack: Pack) -> Tensor:
        self.ids = upload(pack.tokens[pack.members], self.network.device)
        return self.run(upload(pack.lengths - 1, self.network.device))

    def reorder(self, parents: list[int], reach: int) -> None:
        self.ids = pad(self.ids[upload(parents, self.network.device)], (0, reach - self.ids.shape[1]))

    def advance(self, tokens: Tensor, positions: Tensor) -> Tensor:
        self.ids = self.ids.scatter(1, positions[:, None], tokens[:, None])
        return self.run(positions)

    def run(self, last: Tensor) -> Tensor:
        return self.network(self.ids)[0][torch.arange(len(last), device=last.device), last]
