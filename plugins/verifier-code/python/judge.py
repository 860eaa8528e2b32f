"""Takes jobs from the host, a line of JSON each, and runs a task's tests against a candidate in another process."""

from __future__ import annotations

import _socket
import builtins
import io
import json
import math
import os
import random
import re
import reprlib
import signal
import sys
from typing import Any

from candidate import Candidate, Ended, Fault
from remote import Reply
from suite import MARK, read_starter, read_suite

# Tests with any of these may change the interpreter, so their judge serves no further job.
IMPURE = re.compile(
    r"\b(?:eval|exec|open|[sd]e[tl]attr|globals|vars|del|sys|os)\b|__(?!same__|init__|name__|main__)\w+__"
    r"|(?<!self)\.\w+\s*[-+*/|&]?=(?!=)"
    r"|^\s*(?:import|from) (?!(?:math|typing|copy|string|random|re|itertools|collections|functools)\b(?! *,))",
    re.M,
)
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
}
brief = reprlib.Repr()
brief.maxlist = brief.maxtuple = brief.maxdict = brief.maxset = 12
brief.maxlevel, brief.maxstring, brief.maxother = 3, 100, 100


class Stop(BaseException):
    """No further test is to run."""


class Names(dict):
    """The tests' built-ins. A name that they and the prompt lack is a library's, or else the reply's."""

    reply: Reply

    def __missing__(self, name: str) -> Any:
        if name in MODULES:
            self[name] = __import__(name)
        elif name == "np":
            self[name] = __import__("numpy")
        elif name in MEMBERS:
            self[name] = getattr(__import__(MEMBERS[name]), name)
        elif name.startswith(("assert", "__")):
            raise KeyError(name)
        else:
            self[name] = self.reply.name(name)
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


def run_method(kind: type, name: str) -> None:
    """Runs one method of a test class, with the fixtures that unittest and pytest know."""
    case = kind(name) if hasattr(kind, "failureException") else kind()
    for step in ("setUpClass", "setUp", "setup_method", name, "tearDown", "teardown_method"):
        if hasattr(case, step):
            getattr(case, step)()


class Trial:
    """One reply against one task's tests. It is also the context manager around each test."""

    def __init__(self, control: _socket.socket, job: dict[str, Any]) -> None:
        self.control, self.job = control, job
        self.scope: dict[str, Any] = {"__name__": "__main__"}
        self.reply = Reply(self.launch, self.scope, lambda name: name in job["classes"])
        self.results: list[dict[str, str]] = []
        self.left = job["totalSeconds"]
        self.current = 0

    def allowance(self) -> float:
        # A test that is busy for this long on what the reply returned ends the judge, and the host takes over.
        signal.setitimer(signal.ITIMER_PROF, 2 * self.job["seconds"] + 1)
        return min(self.job["seconds"], self.left)

    def launch(self) -> Candidate:
        process = Candidate(self.control, "", self.allowance(), self.job["maxOutput"])
        program = {key: self.job[key] for key in ("programs", "prelude")}
        process.send({**program, "main": False, "shared": list(self.reply.records)})
        return process

    def __call__(self, index: int) -> Trial:
        self.current = index
        return self

    def __enter__(self) -> None:
        self.reply.last = []
        if self.reply.process and not self.reply.ended:
            self.left -= self.reply.process.spent()
            self.reply.process.allow(self.allowance())

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        if isinstance(error, (Stop, Fault)) or (error and self.is_rows_fault(error)):
            return False
        result, ended = self.results[self.current], self.reply.ended
        if result["status"] in ("skipped", "passed"):
            result.update(self.describe(error))
        if ended:
            self.left -= self.job["seconds"] if ended.status == "timeout" else 0
            self.reply.process = self.reply.ended = None
        if self.left <= 0 or (ended and not self.job["keepGoing"]) or (error and self.job["stopEarly"]):
            raise Stop
        return True

    def is_rows_fault(self, error: BaseException) -> bool:
        # What the reply raises arrives as a subclass, so it cannot pose as a module that the tests lack.
        return self.reply.asked == 0 or type(error) is ModuleNotFoundError

    def describe(self, error: BaseException | None) -> dict[str, str]:
        ended, last = self.reply.ended, self.reply.last
        if ended:
            return {"status": ended.status, "message": ended.message}
        if error is None:
            return {"status": "passed"}
        if isinstance(error, AssertionError) and type(error).__module__ != "remote":
            return {"status": "wrong-answer", "message": f"got {brief.repr(last[0])}" if last else str(error)[:200]}
        return {"status": "runtime-error", "message": f"{type(error).__name__}: {error}"[:1000]}

    def prepare(self) -> None:
        job, names = self.job, Names(vars(builtins))
        names.reply = self.reply
        names.update({MARK: self, "__same__": same_as_any, "__method__": run_method})
        self.scope["__builtins__"] = names
        starter = read_starter(job["prelude"], job["entry"]) if job["prelude"] else None
        if starter:
            exec(starter.helpers, self.scope)
            for value in self.scope.values():
                if isinstance(value, type):
                    self.reply.is_record(value)
        for name in {*job["targets"], *(starter.stubs if starter else [])}:
            self.scope.pop(name, None)
            names[name] = self.reply.function(name)

    def run(self) -> dict[str, Any]:
        job = self.job
        self.allowance()
        try:
            suite = read_suite(job["tests"], job["entry"])
            self.prepare()
        except Exception as error:
            return {"problem": f"{type(error).__name__}: {error}"}
        self.results = [{"name": name, "status": "skipped"} for name in suite.names]
        if not self.results:
            return {"tests": []}
        random.seed(1)
        try:
            self.reply.start()
            exec(suite.code, self.scope)
            if self.reply.ended:
                raise self.reply.ended
        except Stop:
            pass
        except Ended as ended:
            return {"tests": self.results, "failure": {"status": ended.status, "message": ended.message}}
        except (Exception, SystemExit) as error:
            if self.is_rows_fault(error):
                return {"problem": f"{type(error).__name__}: {error}"}
            return {"tests": self.results, "failure": self.describe(error)}
        finally:
            if self.reply.process:
                self.reply.process.close()
        return {"tests": self.results} if self.reply.asked else {"problem": "they never use the reply's code"}


def run_program(control: _socket.socket, job: dict[str, Any]) -> dict[str, Any]:
    process = Candidate(control, job["stdin"], job["seconds"], job["maxOutput"])
    process.send({"programs": job["programs"], "prelude": "", "main": True, "shared": []})
    try:
        process.receive()
        ended = process.garbled()
    except Ended as error:
        ended = error
    streams = {"stdout": process.take(process.stdout), "stderr": process.take(process.stderr)}
    return {"status": ended.status, "message": ended.message, "seconds": process.total, **streams}


def scratch_state() -> tuple[int, int, int]:
    state = os.stat("/tmp")
    return state.st_ctime_ns, state.st_atime_ns, os.statvfs("/tmp").f_ffree


def main(control: _socket.socket) -> None:
    """Returns once this judge should give way to a fresh one."""
    jobs, results = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    sys.stdin, clean = io.StringIO(), scratch_state()
    for line in jobs:
        job = json.loads(line)
        sys.stdout = sys.stderr = io.StringIO()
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
