"""Typed plain data as JSON. Decoding builds only the types named here, so it runs none of the sender's code.

A scalar stands for itself, and any other value is `[tag, *parts]`. What can change lies in a table and is named by
its place, which keeps sharing and cycles, and lets a call's reply say how the arguments were changed.
"""

from __future__ import annotations

import builtins
import sys
from collections import Counter, OrderedDict, deque, namedtuple
from collections.abc import Callable
from itertools import chain
from typing import Any, Protocol

from errors import Classes, ancestry

EXACT = {type(None), bool, str, float}
SCALARS = EXACT | {int}
MAX_INT = 1 << 63
# A subclass comes before its base.
MUTABLE: dict[str, type] = {kind.__name__: kind for kind in (list, Counter, OrderedDict, dict, set, deque, bytearray)}
TYPES = {
    kind: kind.__name__ for kind in (bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict, object)
}
# What they hold is sent, whatever a subclass says about equality.
BASES: list[tuple[type, Callable[[Any], Any]]] = [(int, int.__int__), (float, float.__float__), (str, str.__str__)]

# From a type to its module and the parts that its constructor takes.
LIBRARY: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "complex": ("builtins", lambda value: (value.real, value.imag)),
    "range": ("builtins", lambda value: (value.start, value.stop, value.step)),
    "slice": ("builtins", lambda value: (value.start, value.stop, value.step)),
    "Fraction": ("fractions", lambda value: (value.numerator, value.denominator)),
    "Decimal": ("decimal", lambda value: (str(value),)),
    "array": ("array", lambda value: (value.typecode, tuple(value))),
    "datetime": ("datetime", lambda value: (*value.timetuple()[:6], value.microsecond, value.tzinfo)),
    "date": ("datetime", lambda value: value.timetuple()[:3]),
    "time": ("datetime", lambda value: (value.hour, value.minute, value.second, value.microsecond, value.tzinfo)),
    "timedelta": ("datetime", lambda value: (value.days, value.seconds, value.microseconds)),
    "timezone": ("datetime", lambda value: (value.utcoffset(None),)),
    "PosixPath": ("pathlib", lambda value: (str(value),)),
    "PurePosixPath": ("pathlib", lambda value: (str(value),)),
    "PureWindowsPath": ("pathlib", lambda value: (str(value),)),
    "UUID": ("uuid", lambda value: (str(value),)),
}
COLLECTIONS: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "frozenset": frozenset,
    "dict_keys": lambda items: dict.fromkeys(items).keys(),
    "dict_values": lambda items: dict(enumerate(items)).values(),
    "dict_items": lambda items: dict(items).items(),
}


class Side(Protocol):
    """What the judge and the candidate each do with values that are not plain."""

    errors: Classes

    def is_kept(self, kind: type) -> bool:
        """Whether instances stay where they are, even if they extend a plain type."""

    def is_record(self, kind: type) -> bool:
        """Whether instances are copied, attribute by attribute, and not left where they are."""

    def record_class(self, name: str) -> type: ...

    def export(self, value: Any) -> list[Any]: ...

    def resolve(self, tag: str, *parts: Any) -> Any: ...


class Table:
    """The changeable values of one conversation. Each turn sends only those that have changed."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.objects: list[Any] = []
        self.places: dict[int, int] = {}
        self.known: dict[int, Any] = {}
        self.turns = 0

    def size(self) -> int:
        return sum(map(len, self.known.values()))

    def pack(self, value: Any) -> list[Any]:
        root = self.encode(value)
        entries: list[Any] = []
        # The table grows while it is walked, so a long linked list needs no recursion.
        for place, item in enumerate(self.objects):
            entry = self.entry(item)
            entries.append(None if entry == self.known.get(place) else entry)
            self.known[place] = entry
        self.turns += 1
        return [root, entries]

    def unpack(self, root: Any, entries: list[Any]) -> Any:
        for entry in entries[len(self.objects) :]:
            self.place(self.make(entry))
        changed = [(self.objects[place], entry) for place, entry in enumerate(entries) if entry is not None]
        # Records come first, because a set or a dictionary may hash them.
        for item, entry in sorted(changed, key=lambda pair: pair[1][0] != "record"):
            self.fill(item, entry)
        self.known.update((place, entry) for place, entry in enumerate(entries) if entry is not None)
        return self.decode(root)

    def make(self, entry: list[Any]) -> Any:
        if entry[0] == "record":
            return object.__new__(self.side.record_class(entry[1]))
        if entry[0] != "ndarray":
            return MUTABLE[entry[0]]()
        array = __import__("numpy").zeros(entry[2], entry[1])
        if not is_array(array):
            raise TypeError("not an array of numbers or texts")
        return array

    def place(self, value: Any) -> list[Any]:
        if id(value) not in self.places:
            self.places[id(value)] = len(self.objects)
            self.objects.append(value)
        return ["@", self.places[id(value)]]

    def encode_all(self, items: Any) -> list[Any]:
        encode = self.encode
        return [
            item if type(item) in EXACT or (type(item) is int and -MAX_INT < item < MAX_INT) else encode(item)
            for item in items
        ]

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in EXACT:
            return value
        if kind is int:
            return value if -MAX_INT < value < MAX_INT else ["int", hex(value)]
        if issubclass(kind, BaseException):
            attributes = tuple(pair for pair in vars(value).items() if not pair[0].startswith("__"))
            return ["error", ancestry(kind), str(value)[:1000], self.encode(value.args), self.encode(attributes)]
        if self.side.is_kept(kind):
            return self.side.export(value)
        if issubclass(kind, (list, dict, set, deque, bytearray)) or is_array(value) or self.side.is_record(kind):
            return self.place(value)
        if issubclass(kind, tuple):
            if hasattr(kind, "_fields"):
                return ["namedtuple", kind.__name__, " ".join(value._fields), *self.encode_all(value)]
            return ["tuple", *self.encode_all(value)]
        for base, plain in BASES:
            if issubclass(kind, base):
                return self.encode(plain(value))
        if issubclass(kind, bytes):
            return ["bytes", value.hex()]
        if kind is type and value in TYPES:
            return ["type", TYPES[value]]
        if issubclass(kind, type) and issubclass(value, BaseException):
            return ["exception", ancestry(value)]
        if kind.__module__ == "numpy" and hasattr(value, "tolist"):
            return self.encode(value.tolist())
        for base in kind.__mro__:
            name = base.__name__
            if name in COLLECTIONS and base.__module__ == "builtins":
                return [name, *self.encode_all(value)]
            if name in LIBRARY and base.__module__.partition(".")[0] == LIBRARY[name][0]:
                return [name, *self.encode_all(LIBRARY[name][1](value))]
        return self.side.export(value)

    def entry(self, value: Any) -> list[Any]:
        if is_array(value):
            return ["ndarray", value.dtype.str, list(value.shape), *self.encode_all(value.ravel().tolist())]
        for tag, kind in MUTABLE.items():
            if isinstance(value, kind):
                return [tag, *self.encode_all(chain.from_iterable(value.items()) if isinstance(value, dict) else value)]
        return ["record", type(value).__name__, *self.encode_all(chain.from_iterable(vars(value).items()))]

    def decode_all(self, items: list[Any]) -> list[Any]:
        decode = self.decode
        return [item if type(item) in SCALARS else decode(item) for item in items]

    def decode(self, value: Any) -> Any:
        if type(value) in SCALARS:
            return value
        tag, *parts = value
        if tag == "@":
            return self.objects[parts[0]]
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](self.decode_all(parts))
        if tag == "int":
            return int(parts[0], 16)
        if tag == "bytes":
            return bytes.fromhex(parts[0])
        if tag == "type" and parts[0] in TYPES.values():
            return getattr(builtins, parts[0])
        if tag == "exception":
            return self.side.errors.find(parts[0])
        if tag == "error":
            return self.side.errors.rebuild(parts[0], parts[1], self.decode(parts[2]), dict(self.decode(parts[3])))
        if tag == "namedtuple":
            items = self.decode_all(parts[2:])
            # A field that can be called could pose as a method of the type that the test expects.
            return tuple(items) if any(map(callable, items)) else named(parts[0], parts[1])(*items)
        if tag in LIBRARY:
            module = LIBRARY[tag][0]
            __import__(module)
            return getattr(sys.modules[module], tag)(*self.decode_all(parts))
        return self.side.resolve(tag, *parts)

    def fill(self, target: Any, entry: list[Any]) -> None:
        if entry[0] == "record":
            items = self.decode_all(entry[2:])
            if not self.side.is_record(type(target)):
                raise TypeError("not a record")
            # An attribute must not hide one of the class's methods.
            own = {name: item for name, item in pairs(items) if not callable(getattr(type(target), name, None))}
            vars(target).clear()
            vars(target).update(own)
            return
        if is_array(target):
            target.flat[:] = self.decode_all(entry[3:])
            return
        items = self.decode_all(entry[1:])
        target.clear()
        if isinstance(target, dict):
            for key, item in pairs(items):
                target[key] = item
        elif isinstance(target, set):
            target.update(items)
        else:
            target.extend(items)


def is_array(value: Any) -> bool:
    return type(value).__name__ == "ndarray" and type(value).__module__ == "numpy" and value.dtype.kind in "biufcUS"


def pairs(items: list[Any]) -> list[tuple[Any, Any]]:
    return [(items[at], items[at + 1]) for at in range(0, len(items), 2)]


def named(name: str, fields: str) -> Any:
    return namedtuple(name, fields, rename=True)
