"""The reply, as the tests see it: names that give plain data, or stand-ins that forward calls to its process."""

from __future__ import annotations

import builtins
import sys
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

from candidate import Candidate, Ended
from wire import Table

# A test that expects plain data may pass the expected value to one of these, as in `f(x).startswith("a")`.
PLAIN_METHODS = {name for kind in (str, bytes, int, float, list, set, Counter, deque) for name in dir(kind)}


class Remote:
    """An object that stays in the candidate's process. It equals only itself, whatever its class says."""

    __slots__ = ("_reply", "_handle", "_label", "_builds", "_built", "_guarded")

    def __init__(self, reply: Reply, handle: int | str, label: str) -> None:
        for name, value in {"_reply": reply, "_handle": handle, "_label": label}.items():
            object.__setattr__(self, name, value)
        for name in ("_builds", "_built", "_guarded"):
            object.__setattr__(self, name, False)

    def __repr__(self) -> str:
        return f"<{self._label}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        value = self._reply.ask("getattr", self, name)
        if isinstance(value, Remote) and name in PLAIN_METHODS and not self._built:
            object.__setattr__(value, "_guarded", True)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._reply.ask("setattr", self, name, value)

    def __getitem__(self, key: Any) -> Any:
        return self._reply.ask("getitem", self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._reply.ask("setitem", self, key, value)

    def __len__(self) -> int:
        return self._reply.ask("len", self)

    def __bool__(self) -> bool:
        return self._reply.ask("bool", self)

    def __float__(self) -> float:
        return self._reply.ask("float", self)

    def __str__(self) -> str:
        return self._reply.ask("str", self)

    def __iter__(self) -> Any:
        return self._reply.ask("iter", self)

    def __next__(self) -> Any:
        return self._reply.ask("next", self)


class RemoteFunction(Remote):
    __slots__ = ()

    def __call__(self, *args: Any, **named: Any) -> Any:
        if self._guarded and (args or named):
            raise TypeError("the result is an object of the reply's own, where the test expects plain data")
        value = self._reply.ask("call", self, args, tuple(named), tuple(named.values()))
        if self._builds and isinstance(value, Remote):
            object.__setattr__(value, "_built", True)
        return value

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, Remote) and self._reply.ask("isinstance", value, self)


class Reply:
    """`launch` starts the reply's process: at first, and again for the next test after one has ended it."""

    def __init__(self, launch: Callable[[], Candidate], scope: dict[str, Any], is_class: Callable[[str], bool]) -> None:
        self.launch, self.scope, self.is_class = launch, scope, is_class
        self.process: Candidate | None = None
        # Kept here as well as raised, because a bare `except:` in a test would swallow it.
        self.ended: Ended | None = None
        self.asked = 0
        self.last: list[Any] = []
        self.remotes: dict[Any, Remote] = {}
        self.callbacks: list[Any] = []
        self.records: dict[str, type] = {}
        self.exceptions: dict[str, type] = {}

    def name(self, name: str) -> Any:
        value = self.ask("value", Remote(self, name, name))
        return self.function(name) if isinstance(value, RemoteFunction) else value

    def function(self, name: str) -> RemoteFunction:
        """Known by name, so that it outlives a process."""
        function = RemoteFunction(self, name, name)
        object.__setattr__(function, "_builds", self.is_class(name))
        return function

    def start(self) -> Candidate:
        if self.process is None:
            self.remotes.clear()
            self.process = self.launch()
            if self.process.receive() != ["loaded"]:
                raise self.process.garbled()
            self.process.take(self.process.stdout)
        return self.process

    def ask(self, operation: str, *arguments: Any) -> Any:
        if self.ended:
            raise self.ended
        self.asked += 1
        table = Table(self)
        request = [operation, *table.pack(arguments)]
        try:
            process = self.start()
            process.send(request)
            value, raised = self.await_reply(process, table)
        except Ended as ended:
            self.ended = ended
            raise
        if process.output[process.stdout]:
            sys.stdout.write(process.take(process.stdout))
        if raised is None:
            self.last = [value] if operation == "call" else self.last
            return value
        # From anything but an iterator, it would end a test's `map` or `all` early, as if every case had passed.
        is_stray = isinstance(raised, StopIteration) and operation != "next"
        raise RuntimeError("the reply raised StopIteration") if is_stray else raised

    def await_reply(self, process: Candidate, table: Table) -> tuple[Any, Exception | None]:
        while True:
            kind, *parts = process.receive()
            try:
                if kind == "return":
                    return table.unpack(*parts), None
                if kind == "raise":
                    return None, self.exception(parts[0])(str(parts[1])[:1000])
                if kind == "missing":
                    raise process.fail("missing-function", f"does not define {str(parts[0])[:100]}")
                inner = Table(self)
                function, args, named = inner.unpack(*parts)
                if not any(function is callback for callback in self.callbacks):
                    raise TypeError("not a callback")
            except Exception:
                raise process.garbled() from None
            try:
                value = function(*args, **named) if callable(function) else next(function)
                process.send(["return", None, *inner.pack(value)])
            except Exception as error:
                builtin = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
                process.send(["return", builtin.__name__, str(error)])

    def exception(self, ancestry: list[str]) -> type:
        """The tests' own class of that name, a built-in one, or a new one under the nearest of those."""
        made: type = Exception
        for name in reversed(ancestry[:20]):
            known = self.scope.get(name) or vars(builtins).get(name) or self.exceptions.get(name)
            if not (isinstance(known, type) and issubclass(known, BaseException)):
                made = self.exceptions[name] = type(name, (made,), {})
            elif issubclass(known, Exception) and known.__module__ in ("builtins", "remote", "__main__"):
                # Their constructors may demand more than a message.
                plain = {"__init__": Exception.__init__, "__str__": Exception.__str__}
                made = known if name in self.exceptions or known is Exception else type(name, (known,), plain)
        return made

    def is_record(self, kind: type) -> bool:
        is_ours = kind.__module__ == "__main__" and kind.__dictoffset__ != 0
        if is_ours:
            self.records[kind.__name__] = kind
        return is_ours

    def record_class(self, name: str) -> type:
        return self.records[name]

    def export(self, value: Any) -> list[Any]:
        if isinstance(value, Remote):
            return ["yours", value._handle]
        if not (callable(value) or hasattr(value, "__next__")):
            raise TypeError(f"a test cannot pass a {type(value).__name__} to the reply")
        self.callbacks.append(value)
        return ["mine", len(self.callbacks) - 1]

    def resolve(self, tag: str, *parts: Any) -> Any:
        if tag == "yours":
            return self.callbacks[parts[0]]
        if tag == "exception":
            return self.exception(parts[0])
        handle, label, is_callable = parts
        if handle not in self.remotes:
            kind = RemoteFunction if is_callable else Remote
            self.remotes[handle] = kind(self, int(handle), f"{str(label)[:100]} object")
        return self.remotes[handle]
