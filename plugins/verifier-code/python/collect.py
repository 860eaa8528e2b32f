"""Finds the test functions and classes that the tests have defined, as pytest would, and runs each case."""

from __future__ import annotations

import inspect
import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from errors import Unsupported
from fixtures import BUILT_IN, closure_of, fixtures_in, needs_of, set_up
from pytest_api import Mark, Param, Skipped

Case = tuple[str, Callable[[], None]]


def marks_of(*owners: Any) -> list[Mark]:
    found = [getattr(owner, "pytestmark", []) for owner in owners]
    return [mark for marks in found for mark in ([marks] if isinstance(marks, Mark) else marks)]


def is_left_out(marks: list[Mark]) -> bool:
    """A test that is skipped, or expected to fail, says nothing of the reply."""
    conditional = [mark for mark in marks if mark.name in ("skipif", "xfail")]
    return any(mark.name == "skip" for mark in marks) or any(
        mark.args[0] if mark.args else mark.kwargs.get("condition", True) for mark in conditional
    )


def rows_of(argnames: Any, argvalues: Any, ids: Any = None, **options: Any) -> list[tuple[dict[str, Any], list[Mark]]]:
    if options.get("indirect"):
        raise Unsupported("they parametrize a fixture indirectly")
    names = [name.strip() for name in argnames.split(",") if name.strip()] if isinstance(argnames, str) else argnames
    is_bare = isinstance(argnames, str) and len(names) == 1
    rows = [row if isinstance(row, Param) else Param((row,) if is_bare else row, []) for row in argvalues]
    return [({name: values[at] for at, name in enumerate(names)}, marks) for values, marks in rows]


def hook(owner: Any, name: str, subject: Any) -> None:
    """Calls a set-up or a tear-down, with its subject if it takes one."""
    if function := getattr(owner, name, None):
        function(*([subject] if inspect.signature(function).parameters else []))


class Collector:
    """`undo` ends whatever outlives one test."""

    def __init__(self, module: Any, undo: ExitStack) -> None:
        self.module, self.undo = module, undo
        self.lasting: dict[Any, Any] = {}
        self.unittest = sys.modules.get("unittest")

    def cases(self, functions: list[str]) -> Iterator[Case]:
        for name, value in list(vars(self.module).items()):
            if name in functions and inspect.isfunction(value):
                yield from self.cases_of(name, value, None)
            elif not issubclass(type(value), type) or value.__module__ != "__main__":
                continue
            elif self.unittest and issubclass(value, self.unittest.TestCase):
                for method in self.unittest.TestLoader().getTestCaseNames(value):
                    yield f"{name}.{method}", partial(self.run_unittest, value, method)
            elif name.startswith("Test"):
                for method in [one for one in dir(value) if one.startswith("test") and callable(getattr(value, one))]:
                    yield from self.cases_of(f"{name}.{method}", getattr(value, method), value)
                for inner in vars(value).values():
                    if isinstance(inner, type) and inner.__name__.startswith("Test"):
                        raise Unsupported(f"they nest the class {inner.__name__}")

    def cases_of(self, name: str, function: Any, kind: Any) -> Iterator[Case]:
        if inspect.isgeneratorfunction(function):
            raise Unsupported(f"{name} is a generator")
        marks = marks_of(function, kind, self.module)
        members = {key: one for base in reversed(kind.__mro__) for key, one in vars(base).items()} if kind else {}
        known = {**BUILT_IN, **fixtures_in(vars(self.module)), **fixtures_in(members)}
        tables = [rows_of(*mark.args, **mark.kwargs) for mark in marks if mark.name == "parametrize"]
        used = [key for key, one in known.items() if one.options.get("autouse")]
        used += [key for mark in marks if mark.name == "usefixtures" for key in mark.args]
        fixtures = closure_of(
            used + needs_of(function), known, {key for table in tables for row, _ in table for key in row}
        )
        tables += [rows_of(key, known[key].options["params"]) for key in fixtures if "params" in known[key].options]
        for at, rows in enumerate(itertools.product(*tables)):
            if not is_left_out(marks + [mark for _, own in rows for mark in own]):
                values = {key: value for row, _ in rows for key, value in row.items()}
                run = partial(self.run, name.rpartition(".")[2], kind, {key: known[key] for key in fixtures}, values)
                yield f"{name}[{at}]" if tables else name, run

    def once(self, owner: Any, subject: Any, start: str, end: str) -> None:
        if (id(owner), start) not in self.lasting:
            hook(owner, start, subject)
            self.lasting[id(owner), start] = True
            self.undo.callback(hook, owner, end, subject)

    def run(self, name: str, kind: Any, fixtures: dict[str, Any], values: dict[str, Any]) -> None:
        self.once(self.module, None, "setup_module", "teardown_module")
        owner = kind() if kind else self.module
        function = getattr(owner, name)
        with ExitStack() as undo:
            self.once(kind, kind, "setup_class", "teardown_class")
            hook(owner, "setup_method" if kind else "setup_function", function)
            undo.callback(hook, owner, "teardown_method" if kind else "teardown_function", function)
            for key, fixture in fixtures.items():
                param = values.get(key)
                if fixture.options.get("scope", "function") == "function":
                    values[key] = set_up(fixture, values, param, owner, undo)
                    continue
                if (key, id(param)) not in self.lasting:
                    self.lasting[key, id(param)] = set_up(fixture, values, param, owner, self.undo)
                values[key] = self.lasting[key, id(param)]
            result = function(**{key: values[key] for key in needs_of(function)})
            if inspect.iscoroutine(result):
                __import__("asyncio").run(result)

    def run_unittest(self, kind: Any, method: str) -> None:
        unittest: Any = self.unittest
        errors: list[BaseException] = []

        class Result(unittest.TestResult):
            def addError(self, test: Any, error: Any) -> None:
                errors.append(error[1])

            def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
                errors.extend(error[1:2] if error else [])

            def addSkip(self, test: Any, why: Any) -> None:
                errors.append(Skipped())

            addFailure, addExpectedFailure = addError, addSkip

        self.once(self.module, None, "setUpModule", "tearDownModule")
        self.once(kind, kind, "setUpClass", "tearDownClass")
        kind(method).run(Result())
        if errors:
            raise min(errors, key=lambda error: isinstance(error, Skipped))
