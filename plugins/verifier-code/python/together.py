"""Runs the tests beside the reply's code, to learn whether a failure was the boundary's doing.

The reply can forge this outcome, so it never gets a reward: a failure here only confirms the judge's.
"""

from __future__ import annotations

import sys
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from typing import Any

from collect import Collector
from errors import Unsupported
from names import Names
from pytest_api import Skipped
from suite import MARK, read_suite


def run_together(guest: Any, tests: str, entry: str | None) -> None:
    """Raises the first failure."""
    suite = read_suite(tests, entry)
    reply: Any = SimpleNamespace(classes=(), name=guest.find)
    names = Names(reply)
    names[MARK] = lambda _: suppress(Skipped)
    guest.names.update(__name__="__main__", __builtins__=names)
    sys.modules["__main__"] = guest.module
    with suppress(Unsupported, Skipped), ExitStack() as undo:
        exec(suite.code, guest.names)
        for _, run in list(Collector(guest.module, undo).cases(suite.functions or [])):
            with suppress(Skipped):
                run()
