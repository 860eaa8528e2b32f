"""Repeats a step as a CUDA graph, which launches its hundreds of kernels in one call."""

from collections.abc import Callable, Hashable

import torch

from .draw import Batch


class Graphs:
    def __init__(self) -> None:
        self.captured: dict[Hashable, tuple[torch.cuda.CUDAGraph, Batch]] = {}
        # No two graphs run at once, and none leaves a result in this memory, so they share it.
        self.pool, self.stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def repeat(self, step: Callable[[Batch], Batch], batch: Batch, times: int, key: Hashable) -> Batch:
        """`key` stands for all that `step` depends on besides the batch. The result lasts until the next call."""
        key = key, batch.quantiles.shape
        if key not in self.captured:
            self.captured[key] = self.capture(step, Batch(*(tensor.clone() for tensor in vars(batch).values())))
        graph, held = self.captured[key]
        held.copy_(batch)
        for _ in range(times):
            graph.replay()
        return held

    def capture(self, step: Callable[[Batch], Batch], held: Batch) -> tuple[torch.cuda.CUDAGraph, Batch]:
        graph = torch.cuda.CUDAGraph()
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            # This compiles and loads the kernels. It writes to the cache only what the first replay writes again.
            step(held)
            # `torch.cuda.graph` would hand all cached memory back first. NCCL's threads may carry on.
            graph.capture_begin(self.pool, capture_error_mode="thread_local")
            try:
                held.copy_(step(held))
            finally:
                graph.capture_end()
        torch.cuda.current_stream().wait_stream(self.stream)
        return graph, held
