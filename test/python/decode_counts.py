"""Counts how often decoding waits for CUDA. With `--device cpu`, the same code runs on fake CUDA tensors."""

import argparse
import json
import sys
import warnings
from typing import Any

import torch
from worker.fake_cuda import on_fake_cuda
from worker.rig import open_engine, sample

MOST = 0.25
TOKENS = 128


def decode(engine: Any) -> None:
    sample(engine, limit=TOKENS, steps=16, merges=True, stops=0)


def syncs_on(device: str) -> int:
    engine = open_engine(device=device, dtype="bfloat16")
    if device == "cpu":
        with on_fake_cuda(engine, flash=True) as cuda:
            decode(engine)
        return cuda.syncs
    # The first time compiles, and captures the graph.
    decode(engine)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        decode(engine)
    return sum("called a synchronizing CUDA operation" in str(warning.message) for warning in caught)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    syncs = syncs_on(parser.parse_args().device)
    passed = 0 < syncs <= MOST * TOKENS
    print(json.dumps({"tokens": TOKENS, "syncs": syncs, "syncsPerToken": syncs / TOKENS, "passed": passed}))
    sys.exit(0 if passed else 1)
