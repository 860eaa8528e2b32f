"""Draws several tokens a call for a batch of replies, and keeps track of which row of the decoder each has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import pad

from .arrays import upload
from .decoders import CachedDecoder, Decoder, PlainDecoder
from .draw import Batch, Style, draw
from .graphs import Graphs
from .network import Network
from .pack import Pack
from .static import StaticDecoder


def graph_size(count: int) -> int:
    """Batches are padded to a few sizes, since each needs a graph of its own."""
    return min(max(8, 1 << (count - 1).bit_length()), -(-count // 64) * 64)


def seat(sources: list[int], count: int) -> list[int]:
    """Orders `count` rows, of which the first continue `sources`. Each stays in its source's place if it can."""
    staying = {source: at for at, source in enumerate(sources) if source < count}
    places = {at: source for source, at in staying.items()}
    free = (place for place in range(count) if place not in staying)
    return [places[at] if at in places else next(free) for at in range(count)]


class Sampler:
    def __init__(self, network: Network, stop_ids: list[int], trims: bool, captures: bool) -> None:
        """One that `trims` looks at the batch after every token, which is free on a CPU and stalls any other device."""
        self.network, self.trims, self.captures = network, trims, captures
        stops = torch.isin(torch.arange(network.traits.shaping.vocabulary), torch.tensor(stop_ids, dtype=torch.int64))
        self.is_stop = upload(stops, network.device)
        self.static: StaticDecoder | None = None
        self.graphs: Graphs | None = None

    def begin(self, capacity: int, length: int) -> None:
        """Starts afresh, for at most `capacity` replies at a time, of at most `length` tokens with their prompts."""
        network = self.network
        self.capacity, self.length, self.reach = capacity, length, 0
        self.rows: list[int] = []
        self.hidden = torch.empty(0, network.width, dtype=network.computed, device=network.device)
        self.decoder: Decoder = (PlainDecoder if "caching" in network.traits.obstacles else CachedDecoder)(network)
        if not network.traits.heads:
            return
        if self.static is None or self.static.slots < capacity * length:
            # The old cache goes first, with the graphs that point into it.
            self.static = self.graphs = None
            self.static, self.graphs = StaticDecoder(network, capacity * length), Graphs() if self.captures else None
        self.static.reset(length)
        self.decoder = self.static

    def admit(self, kept: list[int], pack: Pack) -> None:
        """The replies are now those in `kept`, and then one for each prompt of the pack."""
        rows = [self.rows[reply] for reply in kept]
        count = len(set(rows))
        if self.rows:
            self.regroup([(row, None) for row in rows], count)
        self.network.compiles = False
        self.hidden = torch.cat([self.hidden, self.decoder.admit(pack)])
        self.rows += range(count, len(self.hidden))
        self.reach = max(self.reach, pack.depth)

    def regroup(self, keys: Sequence[tuple[int, int | None]], count: int) -> list[int]:
        """Makes `count` rows. Replies share one if they have one key, which begins with the row that they have now.

        Returns a reply of each row. Rows that are left over go to made-up replies after the real ones.
        """
        leaders = {key: reply for reply, key in enumerate(keys)}
        places = seat([row for row, _ in leaders], count)
        parents, by_row = list(range(count)), [0] * count
        for at, ((row, _), reply) in enumerate(leaders.items()):
            parents[places[at]], by_row[places[at]] = row, reply
        spare = places[len(leaders) :]
        for reply, place in enumerate(spare, len(keys)):
            by_row[place] = reply
        place_of = dict(zip(leaders, places, strict=False))
        self.rows = [place_of[key] for key in keys] + spare
        self.decoder.reorder(parents, self.reach)
        self.hidden = self.hidden[upload([min(row, len(self.hidden) - 1) for row in parents], self.network.device)]
        return by_row

    def logprobs(self, parents: list[int], temperatures: Tensor) -> Tensor:
        network = self.network
        raw = network.project(self.hidden[upload([self.rows[reply] for reply in parents], network.device)])
        logits = network.traits.shaping.logits(raw, upload(temperatures[:, None], network.device))
        return logits[:, : len(self.is_stop)].log_softmax(1)

    def decode(self, parents: list[int], replies: dict[str, Tensor]) -> Tensor:
        """Reply i continues the earlier reply `parents[i]`. Gives `drawn` for the steps that it took."""
        steps = min(replies["quantiles"].shape[1], int(replies["room"].max()))
        style = Style.of(replies["sharpness"], replies["top_k"], replies["top_p"], len(self.is_stop))
        batch, step = self.gather(parents, replies, steps), partial(self.step, style=style)
        self.network.compiles = self.graphs is not None
        if self.graphs:
            batch = self.graphs.repeat(step, batch, steps, key=(style, self.length))
        else:
            for taken in range(1, steps + 1):
                batch = step(batch)
                if self.trims and not (batch.room > 0).any():
                    steps = taken
                    break
        self.hidden = batch.hidden
        return batch.drawn[: len(parents), -steps:]

    def gather(self, parents: list[int], replies: dict[str, Tensor], steps: int) -> Batch:
        count = min(graph_size(len(parents)), self.capacity) if self.graphs else len(parents)
        furthest = int((replies["positions"] + replies["room"].clamp(max=steps)).max())
        # A graph has one shape for all lengths.
        self.reach = self.length if self.graphs else furthest
        # Without trimming, replies cannot part in the middle of a call, so each needs its own row now.
        keys = [(self.rows[parent], None if self.trims else reply) for reply, parent in enumerate(parents)]
        leaders = self.regroup(keys, len(set(keys)) + count - len(keys))
        # Made-up replies are like the first, but have no room.
        order = pad(torch.arange(len(parents)), (0, count - len(parents)))
        padded = {name: values[order] for name, values in replies.items()}
        padded["room"][len(parents) :] = 0
        device = self.network.device
        given = {name: upload(values, device) for name, values in padded.items()}
        drawn = torch.zeros(*padded["quantiles"].shape, 3, device=device)
        return Batch(self.hidden, upload(leaders, device), upload(self.rows, device), **given, drawn=drawn)

    def step(self, batch: Batch, style: Style) -> Batch:
        """Draws a token for each reply, and runs the model on it."""
        network = self.network
        raw = network.project(batch.hidden)
        tokens, batch = network.fused(draw)(raw, network.traits.shaping, batch, style, self.is_stop)
        if self.trims:
            if not (batch.room > 0).any():
                return batch
            batch = self.trim(batch, tokens)
        positions = batch.positions * (batch.room > 0)
        hidden = self.decoder.advance(tokens[batch.leaders], positions[batch.leaders])
        return replace(batch, hidden=hidden, positions=batch.positions + 1)

    def trim(self, batch: Batch, tokens: Tensor) -> Batch:
        """Leaves a row for each distinct reply that goes on. One that has ended tags along with the first."""
        going = batch.room > 0
        guides = torch.where(going, torch.arange(len(going)), going.int().argmax())
        keys = list(zip(batch.rows[guides].tolist(), tokens[guides].tolist(), strict=True))
        self.hidden, self.reach = batch.hidden, int(batch.positions[going].max()) + 1
        leaders = guides[self.regroup(keys, len(set(keys)))]
        return replace(batch, leaders=leaders, rows=torch.tensor(self.rows))
