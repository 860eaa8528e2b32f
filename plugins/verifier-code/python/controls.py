"""Catches objects that agree with whatever a test shows them.

`p == Point(1, 1)` and `f().equals(3)` let the reply's own code judge. So the conversation is played again to fresh
processes, with other values in those places. The reply cannot tell which run counts, and must answer differently.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from candidate import Candidate, Ended, empty_scratch
from remote import Remote

# Neighbours catch a threshold. The last is a multiple of 1 to 8, and catches a rule of remainders.
OFFSETS = (1, -1, 840)
SEQUENCES = ("tuple", "frozenset", "list", "set", "deque")
MAPPINGS = ("dict", "OrderedDict", "Counter")
EQUALITY = re.compile("eq|same|match|close|with$|contains__", re.I)
MAX_RESTARTS = 5
DECOYS_FROM = 1 << 24


class Step(NamedTuple):
    """A request, the answers to the callbacks that it led to, and its result."""

    request: list[Any]
    answers: list[Any]
    result: list[Any]


class Doubt(NamedTuple):
    step: int
    # No other value may get the same answer. Otherwise it is enough that one does not.
    is_exact: bool = False
    # The stand-in that the test built to compare with.
    expected: Any = None


def with_decoys(request: list[Any], offset: int, spread: int = 10) -> list[Any]:
    """The request with other numbers and texts. `spread` moves each further than the last, or 1/1 would become 2/2."""
    steps = count(offset, spread * offset)

    def changed(value: Any) -> Any:
        if type(value) in (int, float):
            return value + next(steps)
        if type(value) is str:
            return "".join(chr(97 + (ord(char) + offset) % 26) for char in value or " ")
        if not (isinstance(value, list) and value[0] in SEQUENCES + MAPPINGS):
            return value
        return [one if at == 0 or (value[0] in MAPPINGS and at % 2) else changed(one) for at, one in enumerate(value)]

    operation, number, kept, root, entries = request
    decoys = changed(root)
    if operation in ("call", "new"):
        # The names of keyword arguments stay.
        decoys[3] = root[3]
    return [operation, number, kept, decoys, list(map(changed, entries))]


class Controls:
    """The record of one process."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        # The place of the latest request that the tests made themselves.
        self.last = 0
        self.uses: Counter[Any] = Counter()
        self.origins: dict[Any, int] = {}
        self.doubts: list[Doubt] = []
        self.methods: dict[Any, list[Doubt]] = {}
        self.said: dict[Any, set[str]] = {}

    def built(self, remote: Remote) -> None:
        self.origins[remote._handle] = self.last

    def saw(self, remote: Remote, value: Any) -> None:
        """The tests looked at the object for themselves."""
        if value is not None and not isinstance(value, Remote):
            self.said.setdefault(remote._handle, set()).update(("", "data"))

    def doubt(self) -> None:
        """The last request's answer must depend on its plain values."""
        self.doubts.append(Doubt(self.last))

    def doubt_equality(self, left: Remote, right: Any) -> None:
        built = [one._handle for one in (right, left) if isinstance(one, Remote) and one._handle in self.origins]
        if built or not isinstance(right, Remote):
            self.doubts.append(Doubt(self.last, True, built[0] if isinstance(right, Remote) else None))

    def doubt_method(self, owner: Remote, name: str, value: Any) -> None:
        if type(value) in (bool, int, float):
            self.said.setdefault(owner._handle, set()).add(repr(value))
            self.methods.setdefault(owner._handle, []).append(
                Doubt(self.last, bool(value) and bool(EQUALITY.search(name)))
            )
        else:
            self.saw(owner, value)

    def open_doubts(self) -> list[Doubt]:
        # An object that gave the tests different answers has shown that it does not agree with everything.
        one_sided = [one for handle, doubts in self.methods.items() if len(self.said[handle]) == 1 for one in doubts]
        requests = [
            (one, self.steps[self.origins.get(one.expected, one.step)].request) for one in self.doubts + one_sided
        ]
        return [one for one, request in requests if with_decoys(request, OFFSETS[0]) != request]

    def is_fooled(self, start: Callable[[], Candidate]) -> bool:
        doubts = self.open_doubts()
        repeats: Counter[Doubt] = Counter()
        for offset in OFFSETS if doubts else ():
            left = {one.step: one for one in doubts}
            for _ in range(MAX_RESTARTS):
                if left:
                    empty_scratch()
                    with suppress(Ended):
                        repeats.update(self.replay(start(), left, offset))
            repeats.update(left.values())
        return any(count >= (1 if one.is_exact else len(OFFSETS)) for one, count in repeats.items())

    def replay(self, process: Candidate, left: dict[int, Doubt], offset: int) -> list[Doubt]:
        """Gives the doubts whose answer stayed the same. Each that is reached leaves `left`."""
        same: list[Doubt] = []
        rebuilt = {self.origins[one.expected]: one.expected for one in left.values() if one.expected is not None}
        decoys: dict[Any, Any] = {}
        try:
            for at, (request, answers, result) in enumerate(self.steps[: max(left) + 1]):
                if at in rebuilt:
                    operation, number, *rest = with_decoys(request, offset)
                    kind, root, _ = play(process, [operation, DECOYS_FROM + number, *rest], answers)
                    decoys[rebuilt[at]] = root[1] if kind == "return" and isinstance(root, list) else None
                    if self.uses[rebuilt[at]] == 1:
                        continue
                doubt = left.pop(at, None)
                if doubt and doubt.expected is not None:
                    operands = request[3][:]
                    operands[2 if operands[2] == ["yours", doubt.expected] else 1] = ["yours", decoys[doubt.expected]]
                    request = [*request[:3], operands, request[4]]
                elif doubt:
                    request = with_decoys(request, offset)
                answer = play(process, request, answers)
                if doubt and answer[:2] == result[:2] and (answer == result or not isinstance(answer[1], list)):
                    same.append(doubt)
        except (Ended, ValueError, IndexError):
            # A decoy that cannot be built is equal to nothing.
            for doubt in [one for one in left.values() if at in rebuilt and one.expected == rebuilt[at]]:
                del left[doubt.step]
        process.close()
        return same


def play(process: Candidate, request: list[Any], answers: list[Any]) -> list[Any]:
    process.allow(process.seconds)
    process.send(request)
    left = iter(answers)
    while (message := process.receive())[0] == "callback":
        process.send(next(left, ["return", ["tuple", False, None], []]))
    return message
