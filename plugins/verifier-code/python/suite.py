"""Reads a task's Python: splits its tests into single ones, and takes the helpers from its prompt."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

MARK = "__test__"
ASSERTING = re.compile(r"assert|check|test|expect|verify|raises", re.I)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Suite(NamedTuple):
    code: CodeType
    names: list[str]


class Starter(NamedTuple):
    helpers: CodeType
    # What the reply is to write.
    stubs: list[str]


def callee(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return function.id if isinstance(function, ast.Name) else getattr(function, "attr", "")


def is_test(statement: ast.stmt, own: set[str]) -> bool:
    """`own` are the functions of the tests. A call to any other, such as `check_prime(3)`, asserts nothing."""
    if isinstance(statement, ast.Assert):
        return not (isinstance(statement.test, ast.Constant) and statement.test.value)
    if isinstance(statement, DEFINITIONS):
        return False
    if isinstance(statement, ast.Expr):
        name = callee(statement.value)
        return name.startswith("assert") or (name in own and bool(ASSERTING.search(name)))
    if isinstance(statement, ast.With) and any(
        "raises" in callee(item.context_expr).lower() for item in statement.items
    ):
        return True
    blocks = [statement, *getattr(statement, "handlers", [])]
    inner = [one for block in blocks for part in ("body", "orelse", "finalbody") for one in getattr(block, part, [])]
    return any(isinstance(one, ast.Raise) or is_test(one, own) for one in inner)


def flatten(body: list[ast.stmt]) -> list[ast.stmt]:
    """Opens the main guard, and drops what a test runner or an import of the solution would do."""
    kept: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If) and getattr(getattr(statement.test, "left", None), "id", "") == "__name__":
            kept += flatten(statement.body)
        elif isinstance(statement, ast.ImportFrom) and statement.module == "solution":
            kept += [at(statement, f"{one.asname} = {one.name}") for one in statement.names if one.asname]
        elif not (isinstance(statement, ast.Expr) and re.match(r"(unit|py)test\.main\(", ast.unparse(statement))):
            kept.append(statement)
    return kept


def at(place: ast.stmt, source: str) -> ast.stmt:
    return ast.increment_lineno(ast.parse(source), place.lineno - 1).body[0]


@lru_cache(maxsize=256)
def read_suite(source: str, entry: str | None) -> Suite:
    """Puts each statement that asserts something, at the top or in `check(candidate)`, under `with __test__(n)`."""
    tree = ast.parse(source, "tests.py")
    lines, names = source.split("\n"), []
    body = flatten(tree.body)
    own = {one.name for one in body if isinstance(one, ast.FunctionDef)}
    called = {callee(one.value) for one in body if isinstance(one, ast.Expr)}

    def wrap(statement: ast.stmt, name: str | None = None) -> ast.stmt:
        line = statement.lineno
        names.append(name or lines[line - 1].strip()[:200])
        place: Any = {"lineno": line, "col_offset": 0, "end_lineno": line, "end_col_offset": 0}
        marker = ast.Call(ast.Name(MARK, ast.Load(), **place), [ast.Constant(len(names) - 1, **place)], [], **place)
        return ast.With([ast.withitem(marker)], [statement], **place)

    tree.body, after = [], []
    for statement in body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "check" and len(statement.args.args) == 1:
            own.discard("check")
            count = len(names)
            statement.body = [wrap(one) if is_test(one, own) else one for one in statement.body]
            if len(names) == count:
                own.add("check")
            if "check" not in called:
                if entry is None:
                    raise ValueError('the tests define check(candidate), so the row needs "entry_point"')
                call = at(statement, f"check({entry})")
                after.append(call if len(names) > count or not asserts(statement) else wrap(call))
        elif isinstance(statement, ast.FunctionDef) and re.match("test", statement.name) and not statement.args.args:
            if statement.name not in called:
                after.append(wrap(at(statement, f"{statement.name}()"), statement.name))
        elif isinstance(statement, ast.ClassDef) and re.search("^Test|TestCase", describe(statement)):
            for one in statement.body:
                if isinstance(one, ast.FunctionDef) and one.name.startswith("test"):
                    call = at(one, f"__method__({statement.name}, {one.name!r})")
                    after.append(wrap(call, f"{statement.name}.{one.name}"))
        tree.body.append(wrap(statement) if is_test(statement, own) else statement)
    tree.body += after
    return Suite(compile(tree, "tests.py", "exec", dont_inherit=True), names)


def describe(definition: ast.ClassDef) -> str:
    return " ".join([definition.name, *map(ast.unparse, definition.bases)])


def asserts(definition: ast.FunctionDef) -> bool:
    return any(isinstance(node, (ast.Call, ast.Raise)) for node in ast.walk(definition))


def is_stub(definition: ast.stmt) -> bool:
    if isinstance(definition, ast.ClassDef):
        return any(is_stub(one) for one in definition.body)
    return isinstance(definition, DEFINITIONS) and all(
        isinstance(one, (ast.Pass, ast.Raise)) or (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant))
        for one in definition.body
    )


@lru_cache(maxsize=256)
def read_starter(source: str, entry: str | None) -> Starter | None:
    """None if the prompt is not Python after all."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    stubs = [one for one in tree.body if isinstance(one, DEFINITIONS) and (one.name == entry or is_stub(one))]
    tree.body = [one for one in tree.body if one not in stubs]
    return Starter(compile(tree, "prompt.py", "exec", dont_inherit=True), [one.name for one in stubs])
