"""What the tests find under a name that they do not define."""

from __future__ import annotations

import builtins
import json
import math
from typing import Any

from remote import RemoteFunction, seeing_through
from reply import Reply

# Some tests count on their solution's imports. The reply must not supply those, or it could redefine `math.isclose`.
MODULES = "math cmath re sys os json random string collections itertools functools operator heapq copy datetime".split()
MODULES += "time numpy pytest unittest fractions decimal statistics".split()
MEMBERS = {
    **dict.fromkeys(["Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"], "collections"),
    **dict.fromkeys(["isclose", "fabs"], "math"),
    **dict.fromkeys(["Any", "Dict", "List", "Optional", "Set", "Tuple"], "typing"),
    "Fraction": "fractions",
    "Decimal": "decimal",
    "deepcopy": "copy",
    "inf": "math",
    "Path": "pathlib",
}


class Names(dict):
    """The tests' built-ins. A name that they and the prompt lack is a library's, or else the reply's."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(
            vars(builtins), **{one.__name__: seeing_through(one) for one in (isinstance, issubclass, hasattr)}
        )
        self.update(__type__=seeing_through(type), __same__=same_as_any, __reply__=reply.name)
        self.reply = reply

    def __missing__(self, name: str) -> Any:
        if name in self.reply.classes:
            self[name] = self.reply.name(name)
        elif name in MODULES:
            self[name] = __import__(name)
        elif name == "np":
            self[name] = __import__("numpy")
        elif name in MEMBERS:
            self[name] = getattr(__import__(MEMBERS[name]), name)
        elif name.startswith(("assert", "__")):
            raise KeyError(name)
        else:
            value = self.reply.name(name)
            # The reply may change its own variable.
            if not isinstance(value, RemoteFunction):
                return value
            self[name] = value
        return self[name]


def same(got: Any, wanted: Any, tolerance: float) -> bool:
    """Compares with a value from JSON, which has no tuples, sets or keys other than text."""
    if isinstance(wanted, list):
        if isinstance(got, (set, frozenset)):
            return len(got) == len(wanted) and all(any(same(a, b, tolerance) for a in got) for b in wanted)
        is_list = isinstance(got, (list, tuple)) and len(got) == len(wanted)
        return is_list and all(same(got[at], item, tolerance) for at, item in enumerate(wanted))
    if isinstance(wanted, dict):
        if not isinstance(got, dict) or len(got) != len(wanted):
            return False
        keyed = {json.dumps(key) if isinstance(key, (int, float)) else key: item for key, item in got.items()}
        return all(key in keyed and same(keyed[key], item, tolerance) for key, item in wanted.items())
    if isinstance(wanted, float) and type(got) in (int, float):
        return math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
    # A row's reader gives an integer past 2^53 as text.
    if isinstance(wanted, str) and type(got) is int and 53 <= got.bit_length() <= 4 * len(wanted):
        return str(got) == wanted
    if type(wanted) is int and type(got) is float:
        return abs(got - wanted) <= tolerance
    return isinstance(got, bool) == isinstance(wanted, bool) and got == wanted


def same_as_any(got: Any, tolerance: float, *wanted: Any) -> bool:
    return any(same(got, one, tolerance) for one in wanted)
