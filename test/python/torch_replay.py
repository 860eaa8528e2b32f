"""Checks the PyTorch engine's worker on a device, from Python alone, with no Node and no network.

It replays calls that the plugin made on a CPU, and compares each answer with the recorded one.
test/full/torch/torch-replay.test.ts makes the recording.
"""

import argparse
import array
import gzip
import io
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "plugins/engine-torch/python"))

from rlvr_torch import wire  # noqa: E402
from rlvr_torch.serve import Dispatcher  # noqa: E402

# Relative L2 distance per array. bf16 keeps 8 bits, and these models' weights are large.
TOLERANCES = {"float32": 1e-4, "bfloat16": 0.15}
# They describe the machine.
UNCOMPARED = {"device", "deviceBytes", "dtype", "numberBytes", "weightBytes"}


def records() -> Iterator[dict[str, Any]]:
    data = gzip.decompress((ROOT / "test/fixtures/torch-calls.gz").read_bytes())
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        yield wire.read(stream)


def distance(ours: Any, recorded: Any) -> float:
    if isinstance(recorded, dict):
        keys = recorded.keys() - UNCOMPARED
        return max((distance(ours.get(key), recorded[key]) for key in keys), default=0.0)
    if isinstance(recorded, array.array) and recorded.typecode == "f" and len(ours) == len(recorded):
        gap = math.dist(ours, recorded) / (math.hypot(*recorded) or 1)
        return gap if math.isfinite(gap) else math.inf
    return 0.0 if ours == recorded else math.inf


def replay(device: str, dtype: str) -> bool:
    dispatcher, worst = Dispatcher(), dict[str, float]()
    for record in records():
        method, args, recorded = record["method"], record["args"], record["value"]
        if method == "open":
            args |= {"folder": str(ROOT / args["folder"]), "device": device, "dtype": dtype}
        answer = dispatcher.answer(method, args)
        if "failure" in answer:
            sys.exit(f'"{method}" failed in {dtype}: {answer["failure"]["message"]}')
        if method == "draw" and dtype != "float32":
            # Rounding may draw a neighbouring token. The recorded one is what the next call continues with.
            recorded = {"entropy": recorded["entropy"]}
        if recorded is not None:
            worst[method] = max(worst.get(method, 0.0), distance(answer["value"], recorded))
    passed = max(worst.values()) <= TOLERANCES[dtype]
    figures = ", ".join(f"{method} {gap:.1e}" for method, gap in worst.items())
    print(f"{'ok' if passed else 'FAILED'}: {dtype} on {device}, within {TOLERANCES[dtype]:g}: {figures}")
    return passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    device = parser.parse_args().device
    sys.exit(0 if all([replay(device, dtype) for dtype in TOLERANCES]) else 1)
