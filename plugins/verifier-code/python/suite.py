"""Reads a task's Python: splits its tests into single ones, and takes the helpers from its prompt."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

MARK = "__test__"
ASSERTING = re.compile(r"assert|check|test|expect|verify|raises", re.I)
RUNNER = re.compile(r"(?:(?:sys\.)?exit\()?(?:unit|py)test\.main\(")
HOOK = re.compile("set_?up|tear_?down", re.I)
BUILDER = re.compile(r"(?:==|assertEqual\(.*,) *([A-Z]\w*)\(")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Suite(NamedTuple):
    code: CodeType
    names: list[str]
    # The functions to collect once the code has run. None if there are neither those nor test classes.
    functions: list[str] | None
    # Names that are called to build an expected value.
    builders: set[str]


class Starter(NamedTuple):
    helpers: list[CodeType]
    # What the reply is to write.
    stubs: list[str]


def callee(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return function.id if isinstance(function, ast.Name) else getattr(function, "attr", "")


def is_test(statement: ast.AST, own: set[str]) -> bool:
    """`own` are the tests' functions that assert. A call to any other, such as `check_prime(3)`, asserts nothing."""
    if isinstance(statement, ast.Assert):
        return not (isinstance(statement.test, ast.Constant) and statement.test.value)
    if isinstance(statement, DEFINITIONS):
        return False
    if isinstance(statement, ast.Expr):
        return callee(statement.value).startswith("assert") or any(callee(node) in own for node in ast.walk(statement))
    if isinstance(statement, ast.With) and any(
        "raises" in callee(item.context_expr).lower() for item in statement.items
    ):
        return True
    blocks = [statement, *getattr(statement, "handlers", [])]
    inner = [one for block in blocks for part in ("body", "orelse", "finalbody") for one in getattr(block, part, [])]
    return any(isinstance(one, ast.Raise) or is_test(one, own) for one in inner)


def asserting(functions: list[Any]) -> set[str]:
    own = {one.name for one in functions if ASSERTING.search(one.name)}
    for _ in functions:
        found = {one.name for one in functions if one.name not in own and any(is_test(line, own) for line in one.body)}
        if not found:
            break
        own |= found
    return own


def flatten(body: list[ast.stmt]) -> list[ast.stmt]:
    """Opens the main guard, drops the call of a test runner, and turns an import of the solution into a look-up."""
    kept: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If) and getattr(getattr(statement.test, "left", None), "id", "") == "__name__":
            kept += flatten(statement.body)
        elif isinstance(statement, ast.ImportFrom) and statement.module == "solution":
            names = [one for one in statement.names if one.name != "*"]
            kept += [at(statement, f"{one.asname or one.name} = __reply__({one.name!r})") for one in names]
        elif not (isinstance(statement, ast.Expr) and RUNNER.match(ast.unparse(statement))):
            kept.append(statement)
    return kept


def at(place: ast.stmt, source: str) -> ast.stmt:
    return ast.increment_lineno(ast.parse(source), place.lineno - 1).body[0]


class TypesOfStandIns(ast.NodeTransformer):
    """`type(x)` and `x.__class__` ask the reply. `type` itself must stay the class that it is."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "type" and len(node.args) == 1:
            node.func.id = "__type__"
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr != "__class__" or not isinstance(node.ctx, ast.Load):
            return node
        return ast.fix_missing_locations(
            ast.copy_location(ast.Call(ast.Name("__type__", ast.Load()), [node.value], []), node)
        )


def uncalled(functions: list[Any], body: list[ast.stmt], own: set[str]) -> list[str]:
    """The test functions that the tests leave to a runner."""
    if not any(one.name != "check" for one in functions):
        return []
    used = {node.id for one in body for node in ast.walk(one) if isinstance(node, ast.Name)}
    run = {callee(node) for one in body if not isinstance(one, DEFINITIONS) for node in ast.walk(one)}
    return [
        one.name
        for one in functions
        if one.name.startswith("test")
        and one.name not in (used if one.args.args else run)
        or one.name in own
        and one.name not in used
        and not one.args.args
        and not one.decorator_list
        and not HOOK.match(one.name)
    ]


@lru_cache(maxsize=256)
def read_suite(source: str, entry: str | None) -> Suite:
    """Puts each statement that asserts something, at the top or in `check(candidate)`, under `with __test__(n)`."""
    tree = ast.parse(source, "tests.py")
    if "type(" in source or "__class__" in source:
        TypesOfStandIns().visit(tree)
    lines, names = source.split("\n"), []
    body = flatten(tree.body)
    functions = [one for one in body if isinstance(one, (ast.FunctionDef, ast.AsyncFunctionDef))]
    own = asserting(functions)
    left = uncalled(functions, body, own)
    called = {callee(one.value) for one in body if isinstance(one, ast.Expr)}

    def wrap(statement: ast.stmt) -> ast.stmt:
        line = statement.lineno
        names.append(lines[line - 1].strip()[:200])
        place: Any = {"lineno": line, "col_offset": 0, "end_lineno": line, "end_col_offset": 0}
        marker = ast.Call(ast.Name(MARK, ast.Load(), **place), [ast.Constant(len(names) - 1, **place)], [], **place)
        return ast.With([ast.withitem(marker)], [statement], **place)

    tree.body, after = [], []
    for statement in body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "check" and len(statement.args.args) == 1:
            own.discard("check")
            count = len(names)
            inner = own | asserting([one for one in statement.body if isinstance(one, ast.FunctionDef)])
            statement.body = [wrap(one) if is_test(one, inner) else one for one in statement.body]
            if len(names) == count:
                own.add("check")
            if "check" not in called:
                if entry is None:
                    raise ValueError('the tests define check(candidate), so the row needs "entry_point"')
                call = at(statement, f"check({entry})")
                after.append(call if len(names) > count or not asserts(statement) else wrap(call))
        tree.body.append(wrap(statement) if is_test(statement, own) else statement)
    tree.body += after
    has_classes = any(isinstance(one, ast.ClassDef) and (one.bases or one.name.startswith("Test")) for one in body)
    code = compile(tree, "tests.py", "exec", dont_inherit=True)
    return Suite(code, names, left if left or has_classes else None, set(BUILDER.findall(source)))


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
def read_starter(source: str, entry: str | None) -> Starter:
    """Empty if the prompt is not Python after all."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return Starter([], [])
    stubs = [one for one in tree.body if isinstance(one, DEFINITIONS) and (one.name == entry or is_stub(one))]
    kept = [ast.Module([one], []) for one in tree.body if one not in stubs]
    return Starter([compile(one, "prompt.py", "exec", dont_inherit=True) for one in kept], [one.name for one in stubs])


@lru_cache(maxsize=256)
def provided_by(setup: str) -> str:
    """The imports and classes of the tests' set-up. Its functions and values may give the answers away."""
    try:
        body = ast.parse(setup).body
    except (SyntaxError, ValueError):
        return ""
    return "\n".join(ast.unparse(one) for one in body if isinstance(one, (ast.Import, ast.ImportFrom, ast.ClassDef)))
