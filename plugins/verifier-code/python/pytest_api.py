"""The part of pytest's API that tasks use. The tests import it as `pytest`, so verdicts need no installed copy."""

from __future__ import annotations

import builtins
import math
import re
from collections.abc import Callable, Mapping, Sequence
from numbers import Number
from typing import Any, NamedTuple, NoReturn

from errors import Unsupported


class Skipped(BaseException):
    pass


class Failed(BaseException):
    """Not an `Exception`, so that the `raises` around it lets it pass."""


class Mark(NamedTuple):
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and not kwargs and callable(args[0]) and hasattr(args[0], "__qualname__"):
            args[0].pytestmark = [*getattr(args[0], "pytestmark", []), self]
            return args[0]
        return Mark(self.name, args, kwargs)


class Marks:
    def __getattr__(self, name: str) -> Mark:
        return Mark(name)


mark = Marks()


class Param(NamedTuple):
    values: tuple[Any, ...]
    marks: list[Mark]


def param(*values: Any, marks: Any = (), id: Any = None) -> Param:
    return Param(values, [marks] if isinstance(marks, Mark) else list(marks))


class Fixture(NamedTuple):
    function: Callable[..., Any]
    options: dict[str, Any]


def fixture(function: Any = None, **options: Any) -> Any:
    return Fixture(function, options) if function else lambda function: Fixture(function, options)


def skip(reason: str = "", **options: Any) -> NoReturn:
    raise Skipped(reason)


xfail = skip


def fail(reason: str = "", pytrace: bool = True) -> NoReturn:
    raise Failed(reason)


class raises:
    def __init__(self, expected: Any, *call: Any, match: Any = None) -> None:
        self.expected, self.pattern = expected, match
        if call:
            with self:
                call[0](*call[1:])

    def __enter__(self) -> raises:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if error is None:
            fail(f"did not raise {getattr(self.expected, '__name__', self.expected)}")
        if not isinstance(error, self.expected):
            return False
        self.type, self.typename, self.value = kind, kind.__name__, error
        return self.pattern is None or self.match(self.pattern)

    def match(self, pattern: Any) -> bool:
        assert re.search(pattern, str(self.value)), f"{str(self.value)!r} does not match {pattern!r}"
        return True


class approx:
    __array_ufunc__ = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False) -> None:
        self.expected, self.nan_ok = expected, nan_ok
        self.rel = rel if rel is not None else 1e-6 if abs is None else 0
        self.abs = 1e-12 if abs is None else abs

    def __eq__(self, actual: Any) -> bool:
        return self.is_near(actual, self.expected)

    def is_near(self, got: Any, wanted: Any) -> bool:
        got, wanted = (one.tolist() if type(one).__module__ == "numpy" else one for one in (got, wanted))
        if isinstance(wanted, Mapping):
            return (
                isinstance(got, Mapping)
                and got.keys() == wanted.keys()
                and all(self.is_near(got[key], wanted[key]) for key in wanted)
            )
        if isinstance(wanted, (list, tuple)):
            return isinstance(got, Sequence) and len(got) == len(wanted) and all(map(self.is_near, got, wanted))
        if not all(isinstance(one, Number) and not isinstance(one, bool) for one in (got, wanted)):
            return got == wanted and isinstance(got, bool) == isinstance(wanted, bool)
        got, wanted = (float(one) if type(one).__name__ == "Decimal" else one for one in (got, wanted))
        if got == wanted or (self.nan_ok and got != got and wanted != wanted):
            return True
        size = builtins.abs(wanted)
        return size < math.inf and builtins.abs(got - wanted) <= max(self.rel * size, self.abs)


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    raise Unsupported(f"they use pytest.{name}")
