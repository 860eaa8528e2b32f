"""Stand-ins for the reply's objects, which stay in the candidate's process.

An object of a class that the task asks for works as it would in one process. Any other is where the tests expect plain
data, so it is never shown a value to compare or to calculate with.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from errors import Unsupported

# Forwarded as they are, since none of them hands over a value to judge.
FORWARDED = """len bool iter next reversed str repr format hash int float index round abs neg pos invert getitem setitem
    delitem enter exit aiter anext aenter aexit copy""".split()
ORDERINGS = "lt le gt ge".split()
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow divmod and or xor lshift rshift".split()
PLAIN_MODULES = ("builtins", "collections", "datetime", "decimal", "fractions", "numpy", "pathlib", "wire", "__main__")


class Remote:
    """`reply` is the `Reply` that made it."""

    __slots__ = ("_reply", "_handle", "_label", "_is_asked_for", "_owner")

    def __init__(self, reply: Any, handle: int | str, label: str, is_asked_for: bool = False) -> None:
        for name, value in zip(Remote.__slots__, (reply, handle, label, is_asked_for, None)):  # noqa: B905
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        # Libraries probe for special names, such as `__array__`, and would believe the answer.
        if name.startswith("__") and name not in ("__name__", "__doc__", "__wrapped__"):
            raise AttributeError(name)
        value = self._reply.ask("getattr", self, name)
        if isinstance(value, RemoteFunction):
            object.__setattr__(value, "_owner", (self, name))
        else:
            self._reply.controls.saw(self, value)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._reply.ask("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        self._reply.ask("delattr", self, name)

    def __deepcopy__(self, memo: Any) -> Any:
        return self._reply.ask("deepcopy", self)

    def __await__(self) -> Any:
        return awaited(self).__await__()

    def __eq__(self, other: Any) -> Any:
        if not self._may_see(other):
            return NotImplemented
        is_equal = self._reply.ask("eq", self, other) is True
        if is_equal:
            self._reply.controls.doubt_equality(self, other)
        return is_equal

    def __contains__(self, item: Any) -> bool:
        if not self._is_asked_for and self._reply.ask("iterable", self):
            return any(one == item for one in self.__iter__())
        is_in = self._reply.ask("contains", self, item)
        if not self._is_asked_for:
            self._reply.controls.doubt_method(self, "__contains__", is_in)
        return is_in

    def _may_see(self, other: Any) -> bool:
        if isinstance(other, Remote):
            return True
        module = type(other).__module__
        if module.startswith(("pytest", "unittest")):
            return False
        if not module.startswith(PLAIN_MODULES):
            raise Unsupported(f"they compare the completion's result with a {type(other).__name__}")
        return self._is_asked_for


class RemoteFunction(Remote):
    __slots__ = ()
    # Only a call's result can be awaited.
    __await__ = None  # type: ignore[assignment]

    def __call__(self, *args: Any, **named: Any) -> Any:
        reply, (owner, name) = self._reply, self._owner or (None, "")
        is_class = self._handle in reply.classes
        value = reply.ask("new" if is_class else "call", self, args, tuple(named), tuple(named.values()))
        if is_class and isinstance(value, Remote):
            reply.controls.built(value)
        elif self._handle in reply.builders:
            reply.controls.doubt()
        elif owner is not None and not (
            owner._is_asked_for or isinstance(owner, RemoteFunction) or owner._handle == ""
        ):
            if args or named:
                reply.controls.doubt_method(owner, name, value)
            else:
                reply.controls.saw(owner, value)
        return value

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, Remote) and self._reply.ask("isinstance", value, self)

    def __subclasscheck__(self, kind: Any) -> bool:
        return self._reply.ask("issubclass", kind, self)

    def __mro_entries__(self, bases: Any) -> Any:
        raise Unsupported(f"they subclass the completion's {self._label}")


async def awaited(remote: Remote) -> Any:
    return remote._reply.ask("await", remote)


def forwarded(name: str) -> Callable[..., Any]:
    def method(self: Remote, *args: Any) -> Any:
        # A traceback cannot cross.
        return self._reply.ask(name, self, *(args[:2] + (None,) if name.endswith("exit") else args))

    return method


def operator(name: str, is_reflected: bool = False) -> Callable[..., Any]:
    def method(self: Remote, other: Any) -> Any:
        if not self._may_see(other):
            return NotImplemented
        value = self._reply.ask(name, *((other, self) if is_reflected else (self, other)))
        if name not in ORDERINGS and not isinstance(other, Remote) and not isinstance(value, Remote):
            self._reply.controls.doubt()
        return value

    return method


for each in FORWARDED:
    setattr(Remote, f"__{each}__", forwarded(each))
for each in ORDERINGS + ARITHMETIC:
    setattr(Remote, f"__{each}__", operator(each))
for each in ARITHMETIC:
    setattr(Remote, f"__r{each}__", operator(each, is_reflected=True))
    if each != "divmod":
        setattr(Remote, f"__i{each}__", operator(f"i{each}"))


def seeing_through(builtin: Callable[..., Any]) -> Callable[..., Any]:
    """A built-in such as `isinstance`, for which a stand-in is the object that it stands for."""

    def function(value: Any, *rest: Any) -> Any:
        return value._reply.ask(builtin.__name__, value, *rest) if isinstance(value, Remote) else builtin(value, *rest)

    return function
