"""The candidate's process. The reply's code can change all of this, so the judge trusts nothing that it says."""

from __future__ import annotations

import ast
import builtins
import io
import json
import operator
import os
import random
import sys
import types
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from candidate import CHANNEL
from wire import Table

FILE = "solution.py"
OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": lambda target, args, names, values: target(*args, **{names[at]: item for at, item in enumerate(values)}),
    "value": lambda target: target,
    "getitem": operator.getitem,
    "setitem": operator.setitem,
    **{name: getattr(builtins, name) for name in "getattr setattr len bool iter next str float isinstance".split()},
}


class Guest:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {}
        self.shared: set[str] = set()
        self.handles: dict[int, Any] = {}

    def send(self, *message: Any) -> None:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            with suppress(ValueError, AttributeError, OSError):
                stream.flush()  # type: ignore[union-attr]
        data = memoryview(encode(message).encode() + b"\n")
        while data:
            data = data[os.write(CHANNEL, data) :]

    def receive(self) -> Any:
        chunks = [os.read(CHANNEL, 1 << 16)]
        while not chunks[-1].endswith(b"\n"):
            if not chunks[-1]:
                os._exit(0)
            chunks.append(os.read(CHANNEL, 1 << 16))
        return decode(b"".join(chunks).decode())

    def is_record(self, kind: type) -> bool:
        return kind.__name__ in self.shared

    def record_class(self, name: str) -> type:
        self.shared.add(name)
        return self.names.setdefault(name, type(name, (), {}))

    def export(self, value: Any) -> list[Any]:
        if isinstance(value, Callback):
            return ["yours", value.handle]
        self.handles[id(value)] = value
        if isinstance(value, type) and issubclass(value, Exception):
            return ["exception", ancestry(value)]
        return ["mine", id(value), type(value).__name__, callable(value)]

    def resolve(self, tag: str, *parts: Any) -> Any:
        if tag == "mine":
            return Callback(self, parts[0])
        return self.find(parts[0]) if isinstance(parts[0], str) else self.handles[parts[0]]

    def find(self, name: str) -> Any:
        if name in self.names:
            return self.names[name]
        if hasattr(self.names.get("Solution"), name):
            return getattr(self.names["Solution"](), name)
        self.send("missing", name)
        os._exit(0)

    def serve(self) -> Any:
        """Answers the judge, until it sends the reply to a callback."""
        while True:
            operation, *message = self.receive()
            if operation == "return":
                return message
            table = Table(self)
            arguments = table.unpack(*message)
            try:
                self.send("return", *table.pack(OPERATIONS[operation](*arguments)))
            except MemoryError:
                raise
            except Exception as error:
                self.send("raise", ancestry(type(error)), str(error)[:1000])


class Callback:
    """A function or an iterator that a test passed in."""

    def __init__(self, guest: Guest, handle: int) -> None:
        self.guest, self.handle = guest, handle

    def __call__(self, *args: Any, **named: Any) -> Any:
        table = Table(self.guest)
        self.guest.send("callback", *table.pack((self, args, named)))
        raised, *reply = self.guest.serve()
        if raised:
            raise getattr(builtins, raised)(*reply)
        return table.unpack(*reply)

    def __iter__(self) -> Callback:
        return self

    __next__ = __call__


encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
decode = json.JSONDecoder().decode


def ancestry(kind: type) -> list[str]:
    return [base.__name__ for base in kind.__mro__]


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
    guest = Guest()
    guest.send("ready")
    job = guest.receive()
    is_program = job["main"]
    module = types.ModuleType("__main__" if is_program else "solution")
    sys.modules[module.__name__], sys.argv = module, [FILE]
    guest.names, guest.shared = vars(module), set(job["shared"])
    random.seed(0)
    source, outcome = job["programs"][0], ["syntax-error", ""]
    try:
        source, code = first_that_compiles(job["programs"], is_program)
        outcome = ["runtime-error", ""]
        if "/dev/stdin" in source:
            open_stdin_by_name()
        if job["prelude"]:
            try:
                exec(compile(job["prelude"], "prompt.py", "exec", dont_inherit=True), guest.names)
            except Exception:
                pass
        exec(code, guest.names)
        if not is_program:
            guest.send("loaded")
            guest.serve()
        outcome = ["done", ""]
    except SystemExit as error:
        outcome = ["done" if error.code in (None, 0) else "runtime-error", f"exit({error.code!r})"]
    except BaseException as error:
        is_memory = isinstance(error, MemoryError) and outcome[0] != "syntax-error"
        outcome = ["memory-limit" if is_memory else outcome[0], f"{type(error).__name__}: {error}"[:1000]]
        if is_program and not is_memory:
            report(error, source)
    if is_program:
        finish_program(guest.names)
    guest.send(*outcome)
    os._exit(0)


warnings.simplefilter("ignore", SyntaxWarning)
