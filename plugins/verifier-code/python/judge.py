"""Takes jobs from the host, a line of JSON each, and runs a task's tests against a candidate in another process."""

from __future__ import annotations

import _socket
import io
import json
import os
import re
import signal
import sys
from typing import Any

from candidate import Candidate, Ended
from trial import Trial

# Tests with any of these may change the interpreter, so their judge serves no further job.
IMPURE = re.compile(
    r"\b(?:eval|exec|open|[sd]e[tl]attr|globals|vars|del|sys|os)\b|patch|seed|__(?!same__|init__|name__|main__)\w+__"
    r"|(?<!self)\.\w+\s*[-+*/|&]?=(?!=)"
    r"|^\s*(?:import|from) (?!(?:math|typing|copy|string|random|re|itertools|collections|functools)\b(?! *,))",
    re.M,
)


def run_program(control: _socket.socket, job: dict[str, Any]) -> dict[str, Any]:
    process = Candidate(control, job["stdin"], job["seconds"], job["maxOutput"])
    process.send({"programs": job["programs"], "main": True})
    try:
        process.receive()
        ended = process.garbled()
    except Ended as error:
        ended = error
    streams = {"stdout": process.take(process.stdout), "stderr": process.take(process.stderr)}
    return {**vars(ended), "seconds": process.total, **streams}


def scratch_state() -> tuple[int, int, int]:
    state = os.stat("/tmp")
    return state.st_ctime_ns, state.st_atime_ns, os.statvfs("/tmp").f_ffree


def main(control: _socket.socket) -> None:
    """Returns once this judge should give way to a fresh one."""
    jobs, results = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    sys.stdin, clean = io.StringIO(), scratch_state()
    for line in jobs:
        job = json.loads(line)
        sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
        try:
            result = Trial(control, job).run() if job["kind"] == "tests" else run_program(control, job)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            sys.stderr = sys.__stderr__
        # Nothing is cleaned: a sandbox in which a file was ever made is thrown away.
        results.write(json.dumps({"result": result, "spent": scratch_state() != clean}).encode() + b"\n")
        results.flush()
        if job["kind"] == "tests" and IMPURE.search(job["tests"] + "\n" + job["prelude"]):
            return
    os._exit(1)
