"""The candidate's side of the conversation. The reply's code can change all of this, so the judge trusts none of it."""

from __future__ import annotations

import sys
import types
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import Any

from candidate import CHANNEL, json, os
from errors import Classes
from operations import ON_LOAN, OPERATIONS
from wire import Table

FILE = "solution.py"
ABSENT = object()
# Classes that `builtins` claims and does not hold.
UNLISTED = {one.__name__: one for one in (types.GeneratorType, types.FunctionType, types.CoroutineType, type(None))}
encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
decode = json.JSONDecoder().decode


def send(*message: Any) -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        with suppress(ValueError, AttributeError, OSError):
            stream.flush()  # type: ignore[union-attr]
    data = memoryview(encode(message).encode() + b"\n")
    while data:
        data = data[os.write(CHANNEL, data) :]


def receive() -> Any:
    chunks = [os.read(CHANNEL, 1 << 16)]
    while not chunks[-1].endswith(b"\n"):
        if not chunks[-1]:
            os._exit(0)
        chunks.append(os.read(CHANNEL, 1 << 16))
    return decode(b"".join(chunks).decode())


def locate(module: str, path: str) -> Any:
    return reduce(getattr, filter(None, path.split(".")), import_module(module))


class Guest:
    def __init__(self, module: types.ModuleType, job: dict[str, Any]) -> None:
        self.module, self.names = module, vars(module)
        self.shared, self.classes = set(job["shared"]), set(job["classes"])
        self.errors = Classes(self.names)
        self.caught = (Exception, SystemExit) if job["mayExit"] else Exception
        self.handles: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}
        # Handles count within their request, so that one request's outcome changes no other's.
        self.next_handle = 0
        # As after an import, the tests' name for a function outlasts a patch of it.
        self.imported: dict[str, Any] = {}
        self.tables: dict[int, Table] = {}
        self.borrowed: dict[int, Borrowed] = {}
        self.patched: dict[tuple[str, ...], list[Any]] = {}
        self.coroutines: list[Any] = []
        self.tasks: dict[int, Any] = {}
        self.loop: Any = None

    def serve(self) -> Any:
        """Answers the judge, until it sends the result of a callback."""
        while True:
            operation, *message = receive()
            if operation == "return":
                return message
            number, kept, *packed = message
            table = self.tables[number] if operation == "sync" else Table(self)
            self.tables = {key: self.tables[key] for key in kept if key in self.tables} | {number: table}
            self.next_handle = self.next_handle if operation == "sync" else number << 24
            try:
                arguments = table.unpack(*packed) or ()
                work = OPERATIONS.get(operation) or getattr(self, f"do_{operation}")
                outcome = ["return", *table.pack(work(*arguments))]
            except MemoryError:
                raise
            except self.caught as error:  # type: ignore[misc]
                outcome = ["raise", *table.pack(error)]
            send(*outcome)

    def do_await(self, target: Any) -> Any:
        """Every coroutine that the tests hold starts too, since they may be waiting for each other."""
        import asyncio

        self.loop = self.loop or asyncio.new_event_loop()
        for one in self.coroutines:
            self.tasks[id(one)] = self.loop.create_task(one)
        self.coroutines.clear()
        return self.loop.run_until_complete(self.tasks.pop(id(target), target))

    def do_run_tests(self, tests: str, entry: str | None) -> None:
        import_module("together").run_together(self, tests, entry)

    def do_patch(self, module: str, path: str, name: str, value: Any) -> None:
        owner = locate(module, path)
        self.patched.setdefault((module, path, name), []).append(vars(owner).get(name, ABSENT))
        setattr(owner, name, value)

    def do_unpatch(self, module: str, path: str, name: str) -> None:
        if values := self.patched.get((module, path, name)):
            earlier, owner = values.pop(), locate(module, path)
            delattr(owner, name) if earlier is ABSENT else setattr(owner, name, earlier)

    def do_ambience(self, changes: dict[str, Any]) -> None:
        if "environ" in changes:
            os.environ.clear()
            os.environ.update(changes["environ"])
        os.chdir(changes.get("cwd", "."))
        sys.argv, sys.stdin = changes.get("argv", sys.argv), changes.get("stdin", sys.stdin)

    def do_teach(self, name: str, methods: dict[str, Any], getters: dict[str, Any], values: dict[str, Any]) -> None:
        def bound(function: Any) -> Any:
            return lambda *args, **named: function(*args, **named)

        members = {key: bound(one) for key, one in methods.items()} | {
            key: property(one) for key, one in getters.items()
        }
        self.names.setdefault(name, type(name, (), members | values))

    def is_kept(self, kind: type) -> bool:
        return (
            kind.__name__ not in self.shared
            and any(base.__name__ in self.classes for base in kind.__mro__)
            and kind.__module__ == "solution"
        )

    def is_record(self, kind: type) -> bool:
        return kind.__name__ in self.shared

    def record_class(self, name: str) -> type:
        self.shared.add(name)
        return self.names.setdefault(name, type(name, (), {}))

    def export(self, value: Any) -> list[Any]:
        if isinstance(value, Borrowed):
            return ["yours", value._handle]
        kind = "class" if isinstance(value, type) else "callable" if callable(value) else "object"
        if isinstance(value, types.CoroutineType):
            kind = "coroutine"
            self.coroutines += [] if id(value) in self.numbers else [value]
        if id(value) not in self.numbers:
            while self.next_handle in self.handles:
                self.next_handle += 1
            self.numbers[id(value)], self.handles[self.next_handle] = self.next_handle, value
        lineage = (value if kind == "class" else type(value)).__mro__
        return ["mine", self.numbers[id(value)], kind, [base.__name__ for base in lineage]]

    def resolve(self, tag: str, *parts: Any) -> Any:
        if tag == "mine":
            borrowed = self.borrowed.setdefault(parts[0], Borrowed(self, parts[0]))
            return awaited(borrowed) if parts[1] else borrowed
        if tag == "class":
            return UNLISTED.get(parts[1]) or locate(*parts)
        return self.find(parts[0]) if isinstance(parts[0], str) else self.handles[parts[0]]

    def find(self, name: str) -> Any:
        value = self.imported.get(name, self.names.get(name, ABSENT)) if name else self.module
        # An import in the task's code, such as `math.gcd`, must not hide a method of that name.
        if hasattr(self.names.get("Solution"), name) and getattr(value, "__module__", None) != "solution":
            return getattr(self.names["Solution"](), name)
        if value is ABSENT:
            send("missing", name)
            os._exit(0)
        if isinstance(value, type) and name[0].isupper():
            self.classes.add(name)
        if callable(value):
            self.imported[name] = value
        return value


class Borrowed:
    """A function, an iterator, a coroutine, a mock or a file that a test passed in."""

    def __init__(self, guest: Guest, handle: int) -> None:
        vars(self).update(_guest=guest, _handle=handle)

    def _ask(self, operation: str, *arguments: Any) -> Any:
        table = Table(self._guest)
        send("callback", *table.pack((operation, self, *arguments)))
        is_raised, value = table.unpack(*self._guest.serve())
        if is_raised:
            raise value
        return value

    def __call__(self, *args: Any, **named: Any) -> Any:
        return self._ask("call", args, tuple(named), tuple(named.values()))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            # Decorators read a function's name.
            return "callback" if name == "__name__" else object.__getattribute__(self, name)
        return self._ask("getattr", name)


async def awaited(borrowed: Borrowed) -> Any:
    return borrowed._ask("await")


def forwarded(name: str) -> Callable[..., Any]:
    # A traceback cannot cross.
    return lambda self, *args: self._ask(name, *(args[:2] + (None,) if name.endswith("exit") else args))


for each in ON_LOAN:
    if f"__{each}__" not in vars(Borrowed):
        setattr(Borrowed, f"__{each}__", forwarded(each))
