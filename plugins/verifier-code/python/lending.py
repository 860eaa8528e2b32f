"""What the tests lend to the reply: functions, iterators, mocks and files. They stay in the judge's process."""

from __future__ import annotations

import io
import operator
import sys
from collections.abc import Callable
from typing import Any

OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": lambda target, args, named: target(*args, **named),
    "enter": lambda target: target.__enter__(),
    "exit": lambda target, *error: target.__exit__(*error),
    "next": next,
    "iter": iter,
    "len": len,
    "bool": bool,
    "str": str,
    "getitem": operator.getitem,
    "setitem": operator.setitem,
    "contains": operator.contains,
    "getattr": getattr,
    "setattr": setattr,
}


def is_mock(value: Any) -> bool:
    return "unittest.mock" in sys.modules and issubclass(type(value), sys.modules["unittest.mock"].NonCallableMock)


def can_lend(value: Any) -> bool:
    return callable(value) or hasattr(value, "__next__") or is_mock(value) or isinstance(value, io.IOBase)


def operate(operation: str, target: Any, *arguments: Any) -> Any:
    """An attribute could lead the reply to the tests' globals, so it gets only a file's own and a mock's children."""
    if operation in ("getattr", "setattr"):
        name = arguments[0]
        if is_mock(target):
            is_open = not hasattr(sys.modules["unittest.mock"].AsyncMock, name) and name != "method_calls"
        else:
            is_open = isinstance(target, io.IOBase) and operation == "getattr"
        if name.startswith("_") or not is_open:
            raise AttributeError(name)
    return OPERATIONS[operation](target, *arguments)
