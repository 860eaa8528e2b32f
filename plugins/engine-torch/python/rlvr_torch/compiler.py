"""`torch.compile`, for one function at a time: a layer compiles in seconds, where a whole model takes minutes."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch

from .errors import gist, log


@cache
def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """One form serves every batch size and length."""
    import torch._dynamo.config as dynamo
    import torch.fx.experimental._config as shapes

    # Two sizes that happen to be equal at first must not be taken to stay so, and floats here are constants.
    shapes.use_duck_shape, dynamo.specialize_float = False, True
    dynamo.recompile_limit = 32
    return torch.compile(function, dynamic=True)


class Compiler:
    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on

    def call(self, function: Callable[..., Any], *args: Any, **options: Any) -> Any:
        if self.is_on:
            try:
                return compiled(function)(*args, **options)
            except torch._dynamo.exc.TorchDynamoException as error:
                # Triton needs a C compiler and Python's headers, which many machines lack.
                self.give_up(gist(error))
        return function(*args, **options)

    def give_up(self, reason: str) -> None:
        self.is_on = False
        log.warning(f"torch.compile is off, so steps are slower: {reason}")
