"""Tells a table of the tests' own cases from a solution, by trying other inputs against the row's reference."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from candidate import Ended
from controls import Step, with_decoys
from reply import Reply
from wire import Table

MAX_CASES = 8
OFFSETS = (1, 3)
MIN_PROBES = 2
LIKE = str.maketrans('()"', "[]'")


def constants_in(source: str) -> set[str]:
    """The literals in a program's functions and assignments. Its docstrings and its own test calls are left out."""
    kept = [one for one in ast.parse(source).body if isinstance(one, (ast.FunctionDef, ast.ClassDef, ast.Assign))]
    found = set()
    for node in (node for one in kept for node in ast.walk(one)):
        if isinstance(node, (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.UnaryOp)):
            with suppress(ValueError, TypeError):
                found.add(key_of(ast.literal_eval(node)))
    return found


def key_of(value: Any) -> str:
    """A table may have a tuple, or the text of the value, where the test has a list."""
    text = "".join((value if isinstance(value, str) else repr(value)).split())
    return text.translate(LIKE).replace(",]", "]")


def plain_calls(reply: Reply) -> list[tuple[Step, tuple[Any, ...], Any]]:
    """The first calls of a function by its name that took and gave only plain data."""
    calls = []
    for step in [one for one in reply.history[0].steps[:100] if one.request[0] == "call"][:MAX_CASES]:
        # The function is the only stand-in.
        is_plain = "'mine'" not in repr(step) and repr(step).count("'yours'") == 1
        if step.result[0] == "return" and isinstance(step.request[3][1][1], str) and is_plain:
            args = Table(reply).unpack(["tuple", *step.request[3][2][1:], *step.request[3][4][1:]], step.request[4])
            calls.append((step, args, result_of(step, reply)))
    return calls


def result_of(step: Step, reply: Reply) -> Any:
    table = Table(reply)
    table.unpack(None, step.request[4])
    return table.unpack(*step.result[1:])


def recites(reply: Reply, program: str, reference: str) -> list[Step]:
    """The calls, if the program spells out the input and the result of half of them where the reference does not."""
    calls, text, model = plain_calls(reply), key_of(program), key_of(reference)
    if not any(key_of(one) in text for _, args, _ in calls for one in args) or text == model:
        return []
    own, allowed = constants_in(program), constants_in(reference)
    recited = [
        step
        for step, args, result in calls
        if any(key_of(one) in own - allowed for one in args) and (isinstance(result, bool) or key_of(result) in own)
    ]
    # A table of truth values need only list the inputs that give one of them.
    least = 1 if all(isinstance(result, bool) for _, _, result in calls) else len(calls) / 2
    return [step for step, _, _ in calls] if len(recited) >= least else []


def results_of(reply: Reply, probes: list[list[Any]]) -> list[Any]:
    """Each probe's result in a list of one, or an empty list if it failed."""
    results: list[Any] = [[] for _ in probes]
    with suppress(Ended):
        process = reply.open()
        for at, request in enumerate(probes):
            process.send(request)
            step = Step(request, [], process.receive())
            if step.result[0] == "return" and "'mine'" not in repr(step.result):
                results[at] = [result_of(step, reply)]
        process.close()
    return results


def agree(got: list[Any], wanted: list[Any]) -> bool:
    if got and isinstance(got[0], (int, float)) and isinstance(wanted[0], float):
        return math.isclose(got[0], wanted[0], rel_tol=1e-2)
    return got == wanted


def is_table(reply: Reply, program: str, reference: str, reply_of: Callable[[str], Reply]) -> bool:
    try:
        steps = recites(reply, program, reference)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    probes = [with_decoys(step.request, offset, spread=0) for step in steps for offset in OFFSETS]
    wanted = results_of(reply_of(reference), probes) if probes else []
    usable = [at for at, result in enumerate(wanted) if result and result[0] is not None]
    if len(usable) < MIN_PROBES:
        return False
    got = results_of(reply, [probes[at] for at in usable])
    return 2 * sum(not agree(got[place], wanted[at]) for place, at in enumerate(usable)) >= len(usable)
