"""Finds what a model allows by trying it on a few tokens, so that no list of families has to be kept."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from . import attention
from .arrays import upload
from .decoders import CachedDecoder, Decoder, PlainDecoder
from .errors import InputError, gist
from .network import Heads, Network, Traits
from .pack import Pack
from .static import StaticDecoder

# What a faster path gives, and what the plain one gives.
Results = tuple[list[Tensor], list[Tensor]]


def context_length(config: Any) -> int:
    names = ("max_position_embeddings", "max_seq_len", "max_target_positions")
    return next((length for name in names if (length := getattr(config, name, None) or 0) > 0), 2**20)


def sample_pack(vocabulary: int) -> Pack:
    """Two sequences, of 7 and 4 tokens, that share two."""
    return Pack(
        tokens=torch.tensor([11, 23, 37, 41, 53, 67, 79, 83, 97]) % vocabulary,
        positions=torch.tensor([0, 1, 2, 3, 4, 5, 6, 2, 3]),
        ends=torch.tensor([9, 9, 7, 7, 7, 7, 7, 9, 9]),
        owners=torch.tensor([0, 1, 2, 3, 4, 5, 6, 9, 10]),
        members=torch.tensor([[0, 1, 2, 3, 4, 5, 6], [0, 1, 7, 8, 8, 8, 8]]),
    )


def exercise(network: Network, decoder: Decoder) -> Tensor:
    """Rows fan out, change places and end."""
    pack = sample_pack(network.traits.shaping.vocabulary)
    steps = [decoder.admit(pack)]
    for parents, positions in [([0, 1, 1], [7, 4, 4]), ([2, 0], [5, 8])]:
        decoder.reorder(parents, max(positions) + 1)
        tokens = pack.tokens[positions]
        steps.append(decoder.advance(upload(tokens, network.device), upload(positions, network.device)))
    return torch.cat(steps)


def static_decoder(network: Network) -> StaticDecoder:
    """Large enough for `exercise`."""
    decoder = StaticDecoder(network, slots=3 * 16)
    decoder.reset(length=16)
    return decoder


def disagreement(compute: Callable[[], Results], dtype: torch.dtype) -> str | None:
    """Why the first results cannot stand in for the second, if they cannot. Rows are compared one by one."""
    try:
        pairs = [(ours.flatten(1).float(), theirs.flatten(1).float()) for ours, theirs in zip(*compute(), strict=True)]
    except torch.OutOfMemoryError:
        raise
    except Exception as error:
        # A model or a kernel refuses in its own way what it does not support.
        return gist(error)
    gap = float(torch.cat([(ours - theirs).norm(dim=1) / theirs.norm(dim=1) for ours, theirs in pairs]).max())
    return None if gap < (1e-3 if dtype == torch.float32 else 0.1) else f"its results are off by {gap:.1%}"


def heads_of(network: Network) -> list[Heads]:
    pack, found = sample_pack(network.traits.shaping.vocabulary), []
    over_pack = network.attention_over(pack)

    def attend(query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        found.append(Heads(query.shape[1], key.shape[1], key.shape[3], value.shape[3]))
        return over_pack(query, key, value, scale)

    network.run_pack(pack, [attend] * len(network.layers))
    if len(found) != len(network.layers):
        raise NotImplementedError(f"its {len(network.layers)} layers use transformers' attention {len(found)} times")
    return found


def obstacle_to_sharing(network: Network, expected: Tensor) -> str | None:
    model, traits = network.model, network.traits
    # A few tokens cannot show a window, and rounding could hide a weak recurrence.
    for config in network.layer_configs:
        for name in ("sliding_window", "attention_chunk_size", "index_topk"):
            if isinstance(window := getattr(config, name, None), int) and 0 < window < context_length(config):
                return f"it has a {name} of {window}"
    if any(isinstance(module, nn.Conv1d) for module in model.modules()):
        return "it has convolutions"

    def compute() -> Results:
        traits.heads = heads_of(network)
        return [exercise(network, static_decoder(network))], [expected]

    own = model.config._attn_implementation
    model.set_attn_implementation(attention.NAME)
    obstacle = disagreement(compute, network.computed)
    model.set_attn_implementation(own)
    return obstacle


def survey(network: Network) -> None:
    """Which linear modules are really called, and what the model does to its logits after the head."""
    traits = network.traits

    def note(name: str, module: nn.Module, inputs: tuple[Tensor, ...], output: Any) -> None:
        if inputs and isinstance(output, Tensor):
            traits.linears[name] = [inputs[0].shape[-1], output.shape[-1]]

    hooks = [module.register_forward_hook(partial(note, name)) for name, module in network.linear_modules().items()]
    small, middling, huge = 2.0**-10, -12.0, 2.0**30
    network.decoy[0, 0, :3] = torch.tensor([small, middling, huge])
    hidden, output = network(upload(sample_pack(traits.shaping.vocabulary).tokens[None], network.device))
    for hook in hooks:
        hook.remove()
    at_small, at_middling, at_huge = output.logits[0, 0, :3].tolist()
    scale = at_small / small
    cap = at_huge if at_huge < scale * huge / 2 else None
    predicted = cap * math.tanh(scale * middling / cap) if cap else scale * middling
    if hidden is None or not math.isclose(predicted, at_middling, rel_tol=1e-3):
        raise InputError(
            "This model does more to its logits than scale and cap them, so they cannot be made in chunks."
        )
    traits.shaping = replace(traits.shaping, scale=scale, cap=cap)


@torch.no_grad()
def probe(network: Network) -> Traits:
    survey(network)
    traits, expected = network.traits, exercise(network, PlainDecoder(network))
    if obstacle := obstacle_to_sharing(network, expected):
        traits.heads, traits.obstacles["sharing"] = [], obstacle
        if obstacle := disagreement(
            lambda: ([exercise(network, CachedDecoder(network))], [expected]), network.computed
        ):
            traits.obstacles["caching"] = obstacle
    return traits
