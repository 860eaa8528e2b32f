"""What each side may have the other do: the judge all of it, and the reply a little, to what the tests lend it."""

from __future__ import annotations

import builtins
import copy
import io
import operator
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from errors import Unsupported

BUILT_IN = """getattr setattr delattr hasattr len bool iter next reversed str repr format hash int float round
    divmod type isinstance issubclass"""
# What the tests lend, such as a function, a mock or a file, stays in the judge's process, and allows only these.
ON_LOAN = """call getattr setattr enter exit next iter len bool str getitem setitem contains
    aenter aexit anext aiter""".split()
MAX_PAUSES = 1000


def call(target: Any, args: Any, names: Any, values: Any) -> Any:
    return target(*args, **{names[at]: item for at, item in enumerate(values)})


def special(name: str) -> Callable[..., Any]:
    return lambda target, *args: getattr(target, f"__{name}__")(*args)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name.strip("_"): getattr(operator, name) for name in operator.__all__},
    **{name: getattr(builtins, name) for name in BUILT_IN.split()},
    **{name: special(name) for name in "enter exit aiter anext aenter aexit".split()},
    "call": call,
    "new": call,
    "value": lambda target: target,
    "sync": lambda: None,
    "eq": lambda left, right: bool(left == right),
    "iterable": lambda target: hasattr(target, "__iter__"),
    "is_async": lambda target: import_module("inspect").iscoroutinefunction(target),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "seed": lambda module, *args: import_module(module).seed(*args),
}


def is_mock(value: Any) -> bool:
    return "unittest.mock" in sys.modules and issubclass(type(value), sys.modules["unittest.mock"].NonCallableMock)


def can_lend(value: Any) -> bool:
    is_lazy = any(hasattr(value, name) for name in ("__next__", "__anext__", "__await__"))
    return callable(value) or is_lazy or is_mock(value) or isinstance(value, io.IOBase)


def result_of(awaitable: Any) -> Any:
    """The tests' event loop stands still while the reply runs, so this can pass a `sleep(0)` but no real wait."""
    steps = awaitable.__await__()
    try:
        for _ in range(MAX_PAUSES):
            if next(steps) is not None:
                break
    except StopIteration as stop:
        return stop.value
    raise Unsupported("they give the completion a coroutine that waits")


def operate_on_loan(operation: str, target: Any, *arguments: Any) -> Any:
    """An attribute could lead the reply to the tests' globals, so it gets only a file's own and a mock's children."""
    if operation == "await":
        return result_of(target)
    if operation not in ON_LOAN:
        raise KeyError(operation)
    if operation in ("getattr", "setattr"):
        name = arguments[0]
        if is_mock(target):
            is_open = not hasattr(sys.modules["unittest.mock"].AsyncMock, name) and name != "method_calls"
        else:
            is_open = isinstance(target, io.IOBase) and operation == "getattr"
        if name.startswith("_") or not is_open:
            raise AttributeError(name)
    return OPERATIONS[operation](target, *arguments)
