"""The judge's conversation with the reply: names that give plain data, or stand-ins that forward to its process."""

from __future__ import annotations

import _thread
import gc
import sys
import types
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from candidate import Candidate, Ended
from controls import Controls, Step
from errors import Classes, Unsupported, ancestry, has_crossed
from operations import can_lend, operate_on_loan
from remote import Remote, RemoteFunction, awaited
from wire import Table

# After these, both sides may hold the same list or dictionary, so their copies are kept alike for a while.
SHARING = ("getattr", "getitem", "value", "setattr", "new")
MAX_SHARED, MAX_SHARED_ITEMS, MAX_SYNCS = 8, 1000, 200
OWN_SPECIALS = ("__init__", "__repr__", "__setattr__", "__delattr__", "__getattr__", "__new__", "__del__")


def is_held(table: Table) -> bool:
    """Whether the tests still have any of the table's objects."""
    inner = Counter(map(id, gc.get_referents(*table.objects)))
    # The table's list, the loop and the call each hold one reference.
    return any(sys.getrefcount(item) > 3 + inner[id(item)] for item in table.objects)


class Reply:
    """`launch` starts the reply's process: at first, and again for the next test after one has ended it."""

    def __init__(self, launch: Callable[[], Candidate], scope: dict[str, Any], classes: Iterable[str]) -> None:
        self.launch = launch
        # The classes that the task asks for, and the names that the tests call to build an expected value.
        self.classes: set[Any] = set(classes)
        self.builders: set[Any] = set()
        self.errors = Classes(scope)
        self.process: Candidate | None = None
        # Kept here as well as raised, because a bare `except:` in a test would swallow it.
        self.ended: Ended | None = None
        self.asked = 0
        # What the tests have lent that may behave otherwise than in one process.
        self.doubt: str | None = None
        self.last: list[Any] = []
        self.before_request: Callable[[], None] | None = None
        self.remotes: dict[Any, Any] = {}
        self.lent: list[Any] = []
        self.places: dict[int, int] = {}
        self.records: dict[str, type] = {}
        # The records that the candidate has of its own, and those that its process knows by now.
        self.common: set[str] = set()
        self.taught: set[str] = set()
        self.shared: dict[int, Table] = {}
        self.controls = Controls()
        self.history: list[Controls] = []
        self.lock = _thread.RLock()  # type: ignore[attr-defined]

    def name(self, name: str) -> Any:
        value = self.ask("value", Remote(self, name, name))
        if not isinstance(value, RemoteFunction):
            return value
        if value._label == "type" and name[0].isupper():
            self.classes.add(name)
        # A class has one stand-in, so that `type(x) is Point` holds.
        self.remotes[value._handle] = self.function(name)
        return self.remotes[value._handle]

    def function(self, name: str) -> RemoteFunction:
        """Known by name, so that it outlives a process."""
        return self.remotes.setdefault(name, RemoteFunction(self, name, name))

    def open(self) -> Candidate:
        process = self.launch()
        if process.receive() != ["loaded"]:
            raise process.garbled()
        process.take(process.stdout)
        process.take(process.stderr)
        return process

    def start(self) -> Candidate:
        if self.process is None:
            self.remotes = {key: one for key, one in self.remotes.items() if isinstance(key, str)}
            self.shared, self.taught, self.controls = {}, set(self.common), Controls()
            self.history.append(self.controls)
            self.process = self.open()
        return self.process

    def close(self) -> None:
        if self.process:
            self.process.close()

    def ask(self, operation: str, *arguments: Any) -> Any:
        if self.ended:
            raise self.ended
        with self.lock:
            self.asked += 1
            try:
                self.start()
                if self.before_request:
                    self.before_request()
                is_raised, value = self.converse(operation, arguments)
            except Ended as ended:
                self.ended = ended
                raise
        if not is_raised:
            self.last = [value] if operation in ("call", "await") else self.last
            return value
        # From anything but an iterator, it would end a test's `map` or `all` early, as if every case had passed.
        is_stray = isinstance(value, StopIteration) and operation != "next"
        raise RuntimeError("the reply raised StopIteration") if is_stray else value

    def converse(self, operation: str, arguments: tuple[Any, ...]) -> tuple[bool, Any]:
        table = Table(self)
        packed = table.pack(arguments)
        self.teach()
        for number, shared in list(self.shared.items()):
            _, entries = shared.pack(None)
            if any(entries):
                self.exchange("sync", number, shared, [None, entries])
            if not is_held(shared) or shared.turns > MAX_SYNCS or shared.size() > MAX_SHARED_ITEMS:
                del self.shared[number]
        number = len(self.controls.steps)
        outcome = self.exchange(operation, number, table, packed)
        self.controls.last = len(self.controls.steps) - 1
        earlier = list(self.shared.items())[-MAX_SHARED:]
        self.shared = dict(earlier + [(number, table)] if operation in SHARING and table.objects else earlier)
        for number, shared in earlier:
            self.exchange("sync", number, shared, shared.pack(None))
        return outcome

    def exchange(self, operation: str, number: int, table: Table, packed: list[Any]) -> tuple[bool, Any]:
        process: Any = self.process
        step = Step([operation, number, list(self.shared), *packed], [], [])
        process.send(step.request)
        while (message := process.receive())[0] == "callback":
            step.answers.append(self.call_back(process, message))
            process.send(step.answers[-1])
        if message[0] == "missing":
            raise process.fail("missing-function", f"does not define {str(message[-1])[:100]}")
        step.result.extend(message)
        self.controls.steps.append(step)
        for number, stream in ((process.stdout, sys.stdout), (process.stderr, sys.stderr)):
            if process.output[number]:
                stream.write(process.take(number))
        try:
            value = table.unpack(*message[1:])
            if message[0] != "return" and not (isinstance(value, self.errors.base) and has_crossed(value)):
                raise TypeError("not an exception")
        except Exception:
            raise process.garbled() from None
        return message[0] != "return", value

    def call_back(self, process: Candidate, message: list[Any]) -> list[Any]:
        table = Table(self)
        try:
            operation, target, *arguments = table.unpack(*message[1:])
            if id(target) not in self.places:
                raise TypeError("not lent")
        except Exception:
            raise process.garbled() from None
        gaps = len(Unsupported.raised)
        try:
            return ["return", *table.pack((False, operate_on_loan(operation, target, *arguments)))]
        except (Exception, Unsupported) as error:
            # The reply chose this call, so it matters only if a test then fails.
            self.doubt = str(error) if isinstance(error, Unsupported) else self.doubt
            del Unsupported.raised[gaps:]
            kind = type(error) if isinstance(error, Exception) else TypeError
            plain = tuple(one for one in error.args if type(one) in (str, int))
            return ["return", ["tuple", True, ["error", ancestry(kind), str(error), ["tuple", *plain], ["tuple"]]], []]

    def teach(self) -> None:
        """The candidate's copy of one of the tests' classes calls back for its methods."""
        for name, kind in list(self.records.items()):
            if name not in self.taught:
                self.taught.add(name)
                members = {key: one for base in reversed(kind.__mro__[:-1]) for key, one in vars(base).items()}
                methods = {key: one for key, one in members.items() if isinstance(one, types.FunctionType)}
                getters = {key: one.fget for key, one in members.items() if isinstance(one, property)}
                values = {
                    key: one for key, one in members.items() if type(one) in (int, float, str, bool) and key[0] != "_"
                }
                methods = {key: one for key, one in methods.items() if key not in OWN_SPECIALS}
                if methods or getters or values:
                    table = Table(self)
                    self.exchange(
                        "teach", len(self.controls.steps), table, table.pack((name, methods, getters, values))
                    )

    def is_kept(self, kind: type) -> bool:
        return False

    def is_record(self, kind: type) -> bool:
        is_ours = kind.__module__ == "__main__" and kind.__dictoffset__ != 0 and not issubclass(kind, BaseException)
        if is_ours:
            self.records[kind.__name__] = kind
        return is_ours

    def record_class(self, name: str) -> type:
        return self.records[name]

    def export(self, value: Any) -> list[Any]:
        if isinstance(value, types.CoroutineType) and value.cr_code is awaited.__code__ and value.cr_frame:
            value = value.cr_frame.f_locals["remote"]
        if isinstance(value, Remote):
            self.controls.uses[value._handle] += 1
            return ["yours", value._handle]
        if isinstance(value, type) and value.__module__ != "__main__":
            return ["class", value.__module__, value.__qualname__]
        if not can_lend(value):
            raise Unsupported(f"they pass a {type(value).__name__} to the completion")
        if id(value) not in self.places:
            self.places[id(value)] = len(self.lent)
            self.lent.append(value)
        is_awaitable = hasattr(type(value), "__await__")
        if is_awaitable:
            self.doubt = "they give the reply a coroutine to await"
        return ["mine", self.places[id(value)], is_awaitable]

    def resolve(self, tag: str, *parts: Any) -> Any:
        if tag == "yours":
            return self.lent[parts[0]]
        handle, kind, lineage = int(parts[0]), parts[1], [str(name)[:100] for name in parts[2]]
        if handle not in self.remotes:
            is_asked_for = any(name in self.classes for name in lineage)
            if kind == "class" and lineage[0] in self.classes:
                self.remotes[handle] = self.function(lineage[0])
            elif kind in ("class", "callable"):
                self.remotes[handle] = RemoteFunction(
                    self, handle, "type" if kind == "class" else lineage[0], is_asked_for
                )
            else:
                self.remotes[handle] = Remote(self, handle, lineage[0], is_asked_for)
        return awaited(self.remotes[handle]) if kind == "coroutine" else self.remotes[handle]
