"""Prints the best rate of a large matrix product, in FLOP per second. The arguments are the device and the dtype."""

import json
import sys
import time
from collections.abc import Callable

import torch


def best_rate(size: int, seconds: float, multiply: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        began = time.perf_counter()
        multiply()
        times.append(time.perf_counter() - began)
    return 2 * size**3 / min(times)


def main() -> None:
    device, dtype = sys.argv[1:]
    size, seconds = (8192, 0.5) if device == "cuda" else (2048, 2)
    matrix = torch.randn(size, size, device=device, dtype=getattr(torch, dtype))
    # Reading an element waits for the GPU.
    rates = {"torch": best_rate(size, seconds, lambda: (matrix @ matrix)[0, 0].item())}
    if (device, dtype) == ("cpu", "float32"):
        # PyTorch's BLAS is not the fastest on every processor.
        array = matrix.numpy()
        rates["numpy"] = best_rate(size, seconds, lambda: array @ array)
    print(json.dumps(rates))


if __name__ == "__main__":
    main()
