"""The candidate's process. The reply's code can change all of this, so the judge trusts nothing that it says."""

from __future__ import annotations

import ast
import builtins
import io
import os
import random
import sys
import types
import warnings
from contextlib import suppress
from typing import Any, NoReturn

from serving import FILE, Guest, receive, send


class ReturnAsExit(ast.NodeTransformer):
    """APPS ran its programs inside a function, so its solutions say `return` where they mean `exit()`."""

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return node if node.value else ast.copy_location(ast.Raise(ast.Name("SystemExit", ast.Load())), node)


def first_that_compiles(programs: list[str], is_program: bool) -> tuple[str, types.CodeType]:
    problems: list[Exception] = []
    for source in programs:
        try:
            try:
                return source, compile(source, FILE, "exec", dont_inherit=True)
            except SyntaxError as error:
                if not is_program or "'return' outside" not in error.msg:
                    raise
            tree = ast.fix_missing_locations(ReturnAsExit().visit(ast.parse(source)))
            return source, compile(tree, FILE, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            problems.append(error)
    raise problems[0]


def run_prelude(source: str, names: dict[str, Any]) -> None:
    """A statement that fails, such as the import of a package that is absent, costs only itself."""
    with suppress(SyntaxError, ValueError):
        for statement in ast.parse(source).body:
            with suppress(Exception):
                exec(compile(ast.Module([statement], []), "prompt.py", "exec", dont_inherit=True), names)


def open_stdin_by_name() -> None:
    """The sandbox has no /proc, which /dev/stdin points into."""
    plain = io.open

    def patched(file: Any, *args: Any, **named: Any) -> Any:
        return plain(os.dup(0) if file == "/dev/stdin" else file, *args, **named)

    builtins.open = patched


def report(error: BaseException, source: str) -> None:
    """Prints a traceback as the interpreter would, without the frames of this file."""
    import linecache
    import traceback

    linecache.cache[FILE] = (len(source), None, source.splitlines(True), FILE)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != FILE:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def finish_program(names: dict[str, Any]) -> None:
    """What the interpreter would do on its way out."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    for value in list(names.values()):
        if isinstance(value, (io.TextIOWrapper, io.BufferedWriter)):
            with suppress(ValueError, OSError):
                value.flush()


def main() -> NoReturn:
    send("ready")
    job = receive()
    is_program = job["main"]
    module = types.ModuleType("__main__" if is_program else "solution")
    sys.modules[module.__name__], sys.argv = module, [FILE]
    names = vars(module)
    random.seed(0)
    source, outcome = job["programs"][0], ["syntax-error", ""]
    try:
        source, code = first_that_compiles(job["programs"], is_program)
        outcome = ["runtime-error", ""]
        if "/dev/stdin" in source:
            open_stdin_by_name()
        for part in job.get("preludes", []):
            run_prelude(part, names)
        exec(code, names)
        if not is_program:
            send("loaded")
            Guest(module, job).serve()
        outcome = ["done", ""]
    except SystemExit as error:
        outcome = ["done" if error.code in (None, 0) else "runtime-error", f"exit({error.code!r})"]
    except BaseException as error:
        is_memory = isinstance(error, MemoryError) and outcome[0] != "syntax-error"
        outcome = ["memory-limit" if is_memory else outcome[0], f"{type(error).__name__}: {error}"[:1000]]
        if is_program and not is_memory:
            report(error, source)
    if is_program:
        finish_program(names)
    send(*outcome)
    os._exit(0)


warnings.simplefilter("ignore", SyntaxWarning)
