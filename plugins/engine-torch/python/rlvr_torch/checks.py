"""Tries each of CUDA's fast paths against the plain one. One that fails is left out, with a warning."""

from functools import partial

import torch
from torch import Tensor

from .arrays import upload
from .cache import FlashStep, LayerCache, MaskedStep
from .errors import log
from .network import Heads, Network
from .pack import ByMember, VariableLength
from .probe import Results, disagreement, exercise, sample_pack, static_decoder
from .sampler import Sampler


def flash_and_plain(heads: Heads, device: torch.device) -> Results:
    """Attention over a pack, and for a token in each of three rows, on random numbers."""
    generator = torch.Generator().manual_seed(0)

    def random(*shape: int) -> Tensor:
        return upload(torch.randn(shape, generator=generator).bfloat16(), device)

    def states(batch: int, rows: int) -> tuple[Tensor, Tensor, Tensor]:
        shapes = (heads.queries, heads.width), (heads.keys, heads.width), (heads.keys, heads.value_width)
        query, key, value = (random(batch, rows, *shape).transpose(1, 2) for shape in shapes)
        return query, key, value

    pack, length, positions = sample_pack(1), 1024, upload([900, 0, 130], device)
    tree, token = states(1, len(pack.tokens)), states(3, 1)
    cache = LayerCache(*(random(3 * length, heads.keys, width) for width in (heads.width, heads.value_width)))
    fast = VariableLength(pack, device), FlashStep.each([cache], [heads.queries // heads.keys], positions, length)[0]
    plain = ByMember(pack, device), MaskedStep.each([cache], positions, length, reach=length)[0]
    found, expected = ([over_pack(*tree, None)[0], step(*token, None)] for over_pack, step in (fast, plain))
    return found, expected


@torch.no_grad()
def flash_works(layers: list[Heads], device: torch.device) -> bool:
    for heads in set(layers):
        if obstacle := disagreement(partial(flash_and_plain, heads, device), torch.bfloat16):
            log.warning(f"Flash attention is off, so steps are slower: {obstacle}")
            return False
    return True


def without_waiting(network: Network) -> Results:
    """Raises if the model reads a tensor's values, as experts and dynamic RoPE may. That would break a capture."""
    torch.cuda.set_sync_debug_mode("error")
    try:
        hidden = exercise(network, static_decoder(network))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    return [hidden], [hidden]


def graph_and_eager(network: Network) -> Results:
    """The head's input after a few tokens, and their logprobs: from a graph, and from the model run eagerly."""
    sampler, parents, steps = Sampler(network, [], trims=False, captures=True), [0, 1, 1], 4
    shaping, device = network.traits.shaping, network.device
    pack, ones = sample_pack(shaping.vocabulary), torch.ones(len(parents), dtype=torch.int64)
    replies = {
        "positions": pack.lengths[parents],
        "room": ones * 16,
        "stops": ones * 0,
        "top_k": ones * shaping.vocabulary,
    }
    replies |= {name: ones.float() for name in ("temperatures", "sharpness", "top_p")}
    sampler.begin(capacity=8, length=32)
    sampler.admit([], pack)
    drawn = sampler.decode(parents, replies | {"quantiles": torch.linspace(0.1, 0.9, 3 * steps).view(3, steps)})
    found = sampler.hidden[sampler.rows[: len(parents)]]

    network.compiles = False
    decoder, logprobs = static_decoder(network), []
    hidden = decoder.admit(pack)[parents]
    decoder.reorder(parents, reach=16)
    for step, tokens in enumerate(drawn[:, :, 0].long().T):
        table = shaping.logits(network.project(hidden), torch.ones((), device=device)).log_softmax(1)
        logprobs.append(table.gather(1, tokens[:, None]))
        hidden = decoder.advance(tokens, upload(pack.lengths[parents] + step, device))
    # A logprob near 0 has no relative error to speak of, so each counts as one nat lower.
    return [found, drawn[:, :, 1] - 1], [hidden, torch.cat(logprobs, 1) - 1]


def graphs_work(network: Network) -> bool:
    """If they fail with the compiler, they get a second try without it."""
    network.compiles = False
    obstacle = disagreement(lambda: without_waiting(network), network.computed)
    if not obstacle:
        obstacle = disagreement(lambda: graph_and_eager(network), network.computed)
        if obstacle and network.compiler.is_on:
            network.compiler.give_up(obstacle)
            return graphs_work(network)
    if obstacle:
        log.warning(f"CUDA graphs are off, so sampling is slower: {obstacle}")
    return not obstacle
