"""Repeats in the reply's process what the tests do to their own: patches, the environment, the folder and the seed."""

from __future__ import annotations

import os
import random
import re
import sys
import types
from contextlib import ExitStack
from typing import Any

from remote import Remote
from reply import Reply

AMBIENT = re.compile(r"environ|[st]env|delenv|chdir|stdin|argv|seed")


def place_of(target: Any) -> list[str] | None:
    """How the reply's process finds its own copy of a library's module or class."""
    if isinstance(target, types.ModuleType):
        return [target.__name__, ""]
    return (
        [target.__module__, target.__qualname__] if type(target) is type and target.__module__ != "__main__" else None
    )


def replace(owner: Any, name: str, value: Any, undo: ExitStack) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def mirror_patches(reply: Reply, undo: ExitStack) -> None:
    from unittest import mock

    patcher: Any = mock._patch
    enter, leave, find = patcher.__enter__, patcher.__exit__, mock._get_target  # type: ignore[attr-defined]
    is_own_async = mock._is_async_obj  # type: ignore[attr-defined]

    def entered(self: Any) -> Any:
        result = enter(self)
        # The judge already receives what the reply prints.
        self.place = place_of(self.target) if self.attribute not in ("stdout", "stderr") else None
        if self.place:
            reply.ask("patch", *self.place, self.attribute, getattr(self.target, self.attribute))
        return result

    def left(self: Any, *error: Any) -> Any:
        place, self.place = getattr(self, "place", None), None
        try:
            if place and not reply.ended:
                reply.ask("unpatch", *place, self.attribute)
        finally:
            result = leave(self, *error)
        return result

    def found(target: str) -> Any:
        return find(re.sub(r"^__main__\.", "solution.", target))

    def is_async(original: Any) -> bool:
        """Whether a patch replaces it with an `AsyncMock`."""
        return reply.ask("is_async", original) is True if isinstance(original, Remote) else is_own_async(original)

    replace(mock, "_is_async_obj", is_async, undo)
    replace(patcher, "__enter__", entered, undo)
    replace(patcher, "__exit__", left, undo)
    replace(mock, "_get_target", found, undo)


def mirror_ambience(reply: Reply, undo: ExitStack) -> None:
    def look() -> dict[str, Any]:
        return {"environ": dict(os.environ), "cwd": os.getcwd(), "argv": sys.argv[:], "stdin": sys.stdin}

    def update() -> None:
        changes = {key: value for key, value in look().items() if value != seen[key]}
        if changes:
            seen.update(changes)
            reply.converse("ambience", (changes,))

    def seeding(module: Any) -> None:
        plain = module.seed

        def seed(*args: Any) -> None:
            plain(*args)
            reply.ask("seed", module.__name__, *args)

        replace(module, "seed", seed, undo)

    seen = look()
    reply.before_request = update
    seeding(random)
    if "numpy" in sys.modules:
        seeding(sys.modules["numpy"].random)


def mirror(reply: Reply, tests: str, undo: ExitStack) -> None:
    sys.modules["solution"] = Remote(reply, "", "solution")  # type: ignore[assignment]
    undo.callback(sys.modules.pop, "solution", None)
    if "patch" in tests:
        mirror_patches(reply, undo)
    if AMBIENT.search(tests):
        if re.search(r"(?:np|numpy)\.random\.seed", tests):
            __import__("numpy")
        mirror_ambience(reply, undo)
