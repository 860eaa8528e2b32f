"""Drives the PyTorch engine's worker from Python, as the plugin does."""

import array
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "plugins/engine-torch/python"))

from rlvr_torch.engine import Engine  # noqa: E402

TINY = str(ROOT / "test/fixtures/models/qwen2-spare")
VOCABULARY = 320
STOP_IDS = list(range(0, VOCABULARY, 20))
PROMPTS = [[5, 6, 7], [5, 6, 7, 8, 9, 10, 11], [5, 6, 12, 13], [14]]


def ints(values: Any) -> Any:
    return array.array("i", values)


def floats(values: Any) -> Any:
    return array.array("f", values)


def open_engine(folder: str = TINY, size: float = 0.05, rank: int = 4, **options: Any) -> Any:
    """Unless it trains all weights, it has a random adapter with entries of about this size."""
    setup = {"vocabulary": VOCABULARY, "stop_ids": STOP_IDS, "device": "cpu", "adapts": True, "shards": False}
    engine = Engine(folder, **setup | {"deterministic": False, "compiles": True, "timeout": 60} | options)
    if engine.adapts:
        linears = engine.facts()["linears"].items()
        shapes = {f"{name}.a": [rank, inputs] for name, (inputs, _) in linears}
        engine.shape(2.0, shapes | {f"{name}.b": [outputs, rank] for name, (_, outputs) in linears})
        generator = torch.Generator().manual_seed(0)
        for tensor in engine.sets["policy"].part("weights").values():
            tensor.detach().copy_(size * torch.randn(tensor.shape, generator=generator))
    return engine


def pack_of(sequences: Sequence[Sequence[int]]) -> dict[str, Any]:
    """As src/pack.ts makes it, from sorted sequences."""
    depth = max(map(len, sequences))
    pack: dict[str, list[int]] = {name: [] for name in ("tokens", "positions", "ends", "owners", "members")}
    path: list[int] = []
    for at, sequence in enumerate(sequences):
        path = path[: len(os.path.commonprefix([sequence, sequences[at - 1]]))] if at else []  # type: ignore
        for position in range(len(path), len(sequence)):
            path.append(len(pack["tokens"]))
            row = {"tokens": sequence[position], "positions": position, "owners": at * depth + position, "ends": 0}
            for name, value in row.items():
                pack[name].append(value)
        for row_in_path in path:
            pack["ends"][row_in_path] = len(pack["tokens"])
        pack["members"] += path + path[-1:] * (depth - len(path))
    return {"pack": {name: ints(values) for name, values in pack.items()}, "depth": depth}


def sample(
    engine: Any,
    prompts: Sequence[Sequence[int]] = PROMPTS,
    group: int = 3,
    limit: int = 40,
    steps: int = 8,
    merges: bool = False,
    **settings: float,
) -> list[list[list[float]]]:
    """A token, its logprob and the entropy for each token of each reply."""
    count, stop_ids = len(prompts) * group, set(engine.stop_ids)
    quantiles = torch.rand(count, limit + steps, generator=torch.Generator().manual_seed(1)).tolist()
    settings = {"temperatures": 0.9, "sharpness": 1, "top_p": 1, "top_k": engine.vocabulary, "stops": 1} | settings
    replies: list[list[list[float]]] = [[] for _ in range(count)]
    engine.begin(count, max(map(len, prompts)) + limit, merges)
    engine.prefill(ints([]), **pack_of(prompts))
    seats = [(reply, reply // group) for reply in range(count)]
    while seats:
        done = len(replies[seats[0][0]])
        given = {
            name: (ints if name in ("top_k", "stops") else floats)([value] * len(seats))
            for name, value in settings.items()
        }
        given["positions"] = ints(len(prompts[reply // group]) + done for reply, _ in seats)
        given["room"] = ints([limit - done] * len(seats))
        given["quantiles"] = floats(value for reply, _ in seats for value in quantiles[reply][done : done + steps])
        drawn = engine.decode(ints(parent for _, parent in seats), given).tolist()
        going, width = [], len(drawn) // len(seats)
        for parent, (reply, _) in enumerate(seats):
            for at in range(parent * width, (parent + 1) * width, 3):
                replies[reply].append(drawn[at : at + 3])
                if len(replies[reply]) == limit or (settings["stops"] and drawn[at] in stop_ids):
                    break
            else:
                going.append((reply, parent))
        seats = going
    engine.release(False)
    return replies


def train(engine: Any, sequences: Sequence[Sequence[int]], name: str = "policy", recomputes: bool = False) -> Any:
    """Adds to the gradient of a made-up loss on every token but the first. Returns the scores."""
    given = pack_of(sequences)
    members, depth = given["pack"]["members"], given["depth"]
    rows = ints(row for at, one in enumerate(sequences) for row in members[at * depth : at * depth + len(one) - 1])
    targets = {"rows": rows, "tokens": ints(token for one in sequences for token in one[1:])}
    scores = engine.forward(
        name, **given, targets=targets, temperature=0.9, chunk=2048, trains=True, recomputes=recomputes
    )
    waves = torch.arange(len(rows)).sin()
    engine.backward({kind: floats((waves * size).tolist()) for kind, size in SLOPES.items()})
    return scores


SLOPES = {"dLogprobs": 1, "dEntropy": 0.1, "dValues": 1}
