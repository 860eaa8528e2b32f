"""Sets up the fixtures that a test names: the tests' own, and the built-in ones that tasks use."""

from __future__ import annotations

import inspect
import io
import os
import sys
import tempfile
from collections import namedtuple
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from errors import Unsupported
from pytest_api import Fixture

Captured = namedtuple("Captured", "out err")


class MonkeyPatch:
    def __init__(self, undo: ExitStack) -> None:
        from unittest.mock import patch

        self.patch, self.keep, self.defer = patch, undo.enter_context, undo.callback

    def setattr(self, target: Any, *rest: Any, raising: bool = True) -> None:
        self.keep((self.patch if isinstance(target, str) else self.patch.object)(target, *rest, create=not raising))

    def setitem(self, mapping: Any, key: Any, value: Any) -> None:
        self.keep(self.patch.dict(mapping, {key: value}))

    def delitem(self, mapping: Any, key: Any, raising: bool = True) -> None:
        self.keep(self.patch.dict(mapping))
        if raising or key in mapping:
            del mapping[key]

    def setenv(self, name: str, value: Any) -> None:
        self.setitem(os.environ, name, str(value))

    def delenv(self, name: str, raising: bool = True) -> None:
        self.delitem(os.environ, name, raising)

    def chdir(self, path: Any) -> None:
        self.defer(os.chdir, os.getcwd())
        os.chdir(path)

    def __getattr__(self, name: str) -> Any:
        raise Unsupported(f"they use monkeypatch.{name}")


def monkeypatch() -> Iterator[MonkeyPatch]:
    with ExitStack() as undo:
        yield MonkeyPatch(undo)


def capsys() -> Iterator[Any]:
    def readouterr() -> Captured:
        captured = Captured(sys.stdout.getvalue(), sys.stderr.getvalue())  # type: ignore[union-attr]
        sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
        return captured

    earlier = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
    yield SimpleNamespace(readouterr=readouterr)
    sys.stdout, sys.stderr = earlier


BUILT_IN = {
    "tmp_path": Fixture(lambda: Path(tempfile.mkdtemp()), {}),
    "monkeypatch": Fixture(monkeypatch, {}),
    "capsys": Fixture(capsys, {}),
    "capfd": Fixture(capsys, {}),
}


def needs_of(function: Any) -> list[str]:
    """The arguments without a default, less `self` and those that `mock.patch` fills."""
    names = [
        one.name
        for one in inspect.signature(function).parameters.values()
        if one.default is one.empty and one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
    ]
    filled = [
        one
        for one in getattr(function, "patchings", [])
        if not one.attribute_name and one.new is sys.modules["unittest.mock"].DEFAULT
    ]
    return [name for name in names if name != "self"][len(filled) :]


def fixtures_in(names: dict[str, Any]) -> dict[str, Fixture]:
    return {one.options.get("name", name): one for name, one in names.items() if type(one) is Fixture}


def closure_of(names: list[str], known: dict[str, Fixture], given: set[str]) -> list[str]:
    """The fixtures behind `names`, each after those that it needs."""
    found: list[str] = []
    for name in [one for one in names if one not in given and one != "request"]:
        if (
            name not in known
            or inspect.iscoroutinefunction(known[name].function)
            or inspect.isasyncgenfunction(known[name].function)
        ):
            raise Unsupported(f'they need the fixture "{name}"')
        found += [*closure_of(needs_of(known[name].function), known, given | {name}), name]
    return list(dict.fromkeys(found))


def set_up(fixture: Fixture, values: dict[str, Any], param: Any, owner: Any, undo: ExitStack) -> Any:
    request = SimpleNamespace(param=param, addfinalizer=undo.callback, instance=owner, cls=type(owner))
    arguments = {name: request if name == "request" else values[name] for name in needs_of(fixture.function)}
    is_method = "self" in inspect.signature(fixture.function).parameters
    value = fixture.function(*([owner] if is_method else []), **arguments)
    if not inspect.isgeneratorfunction(fixture.function):
        return value
    undo.callback(next, value, None)
    return next(value)
