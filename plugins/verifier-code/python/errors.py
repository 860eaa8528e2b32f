"""Exceptions as they cross between the judge and the candidate, and the one for the harness's own limits."""

from __future__ import annotations

import sys
from typing import Any

# Their exceptions steer a test run, as a skip does, so the reply must not raise them.
RUNNERS = ("unittest", "pytest", "asyncio.exceptions", "candidate", "errors", "judge")
MAX_ANCESTORS = 20


class Unsupported(BaseException):
    """The tests do something that cannot cross to the reply's process. Kept, since a test may swallow it."""

    raised: list[str] = []

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.raised.append(what)


def ancestry(kind: type) -> list[str]:
    return [f"{base.__module__}:{base.__name__}" for base in kind.__mro__]


class Classes:
    """Finds this side's class for an exception of the other side, or makes one under the nearest that it has."""

    def __init__(self, own: dict[str, Any]) -> None:
        self.own = own
        self.made: dict[str, type] = {}
        # A test that expects an exit is the only one that lets the reply's pass.
        self.base: Any = Exception

    def known(self, entry: str) -> Any:
        module, _, name = entry.partition(":")
        names = {} if module.startswith(RUNNERS) else getattr(sys.modules.get(module), "__dict__", {})
        found = self.made.get(entry) or (self.own.get(name) if module in ("solution", "__main__") else names.get(name))
        is_error = isinstance(found, type) and issubclass(found, self.base)
        return found if is_error and not found.__module__.startswith(RUNNERS) else None

    def find(self, lineage: list[str]) -> Any:
        kind: Any = Exception
        for entry in reversed(lineage[:MAX_ANCESTORS]):
            if known := self.known(entry):
                kind = known
            elif not entry.startswith("builtins:"):
                kind = self.made[entry] = type(
                    entry.partition(":")[2], (kind,), {"__str__": said, "__module__": "solution"}
                )
        return kind

    def rebuild(self, lineage: list[str], text: str, args: tuple[Any, ...], attributes: dict[str, Any]) -> Any:
        """Runs no constructor but a built-in one, since the other side chose the arguments."""
        kind = self.find(lineage)
        try:
            error = kind(*args) if kind.__module__ == "builtins" else kind.__new__(kind)
        except Exception:
            error = kind.__new__(kind)
        error.args = args
        vars(error).update({name: item for name, item in attributes.items() if not hasattr(kind, name)})
        error.__said__ = str(text)[:1000]
        return error


def said(error: Any) -> str:
    return getattr(error, "__said__", None) or BaseException.__str__(error)


def has_crossed(error: BaseException) -> bool:
    return "__said__" in vars(error)
