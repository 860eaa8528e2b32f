"""One reply against one task's tests."""

from __future__ import annotations

import _socket
import random
import re
import reprlib
import signal
import sys
import types
from contextlib import ExitStack
from typing import Any

import pytest_api
from candidate import Candidate, Ended, Fault, empty_scratch
from errors import Unsupported, has_crossed
from mirror import mirror
from names import Names
from recall import is_table
from reply import Reply
from suite import MARK, Suite, provided_by, read_starter, read_suite

# These look inside an object, share one between threads or lend one to await, which a stand-in may not bear.
INTRUSIVE = re.compile(
    r"\b(?:import|from) +(inspect|pickle|weakref|gc|threading|concurrent|pandas|doctest|logging|warnings)\b"
    r"|\.(__(?:dict|mro|bases|annotations|slots|code|dataclass_fields)__|assertLogs|assertWarns)\b"
    r"|\b(asdict|astuple|is_dataclass|vars|dir)\(|\b(AsyncMock|create_autospec)\b|\b(autospec|spec|spec_set) ?="
)
DOUBTFUL = ("wrong-answer", "runtime-error", "timeout")
AGREES = "its own code judged the result, and agrees with other values too"
RECITES = "it lists the tests' cases, and fails on others"

brief = reprlib.Repr()
brief.maxlist = brief.maxtuple = brief.maxdict = brief.maxset = 12
brief.maxlevel, brief.maxstring, brief.maxother = 3, 100, 100
brief.repr_Remote = brief.repr_RemoteFunction = lambda one, _: f"<{one._label} object>"  # type: ignore[attr-defined]
sys.modules["pytest"] = pytest_api


class Stop(BaseException):
    """No further test is to run."""


class Trial:
    """It is also the context manager around each test."""

    def __init__(self, control: _socket.socket, job: dict[str, Any]) -> None:
        self.control, self.job = control, job
        self.module = types.ModuleType("__main__")
        self.scope = vars(self.module)
        self.reply = self.reply_of(*job["programs"])
        self.results: list[dict[str, str]] = []
        # Names whose import in the task's code failed.
        self.absent: list[str] = []
        self.left = job["totalSeconds"]
        self.current = 0

    def allowance(self) -> float:
        # A test that is busy for this long on what the reply returned ends the judge, and the host takes over.
        signal.setitimer(signal.ITIMER_PROF, 2 * self.job["seconds"] + 1)
        return min(self.job["seconds"], self.left)

    def reply_of(self, *programs: str) -> Reply:
        job = self.job
        preludes = [part for part in (job["provided"], provided_by(job["setup"]), job["prelude"]) if part]
        may_exit = "SystemExit" in job["tests"]

        def launch() -> Candidate:
            process = Candidate(self.control, "", self.allowance(), job["maxOutput"])
            start = {"programs": programs, "preludes": preludes, "main": False, "mayExit": may_exit}
            process.send({**start, "shared": list(self.reply.common), "classes": job["classes"]})
            return process

        reply = Reply(launch, self.scope, job["classes"])
        if may_exit:
            reply.errors.base = (Exception, SystemExit)
        return reply

    def __call__(self, index: int) -> Trial:
        self.current = index
        return self

    def __enter__(self) -> None:
        self.reply.last = []
        if self.reply.process and not self.reply.ended:
            self.left -= self.reply.process.spent()
            self.reply.process.allow(self.allowance())

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        result, ended = self.results[self.current], self.reply.ended
        if isinstance(error, pytest_api.Skipped) and not ended:
            result["status"] = "left-out"
            return True
        if isinstance(error, (Stop, Fault, Unsupported)) or (error and self.is_rows_fault(error)):
            return False
        if result["status"] in ("skipped", "passed"):
            result.update(self.describe(error))
        if ended:
            self.left -= self.job["seconds"] if ended.status == "timeout" else 0
            self.reply.process = self.reply.ended = None
        if self.left <= 0 or (ended and not self.job["keepGoing"]) or (error and self.job["stopEarly"]):
            raise Stop
        return True

    def is_rows_fault(self, error: BaseException) -> bool:
        lacks_module = isinstance(error, ImportError) and not has_crossed(error) and error.name != "solution"
        return self.reply.asked == 0 or lacks_module

    def describe(self, error: BaseException | None) -> dict[str, str]:
        ended, last = self.reply.ended, self.reply.last
        if ended:
            return vars(ended)
        if error is None:
            return {"status": "passed"}
        if isinstance(error, (AssertionError, pytest_api.Failed)) and not has_crossed(error):
            return {"status": "wrong-answer", "message": f"got {brief.repr(last[0])}" if last else str(error)[:200]}
        text = vars(error)["__said__"] if has_crossed(error) else error
        return {"status": "runtime-error", "message": f"{type(error).__name__}: {text}"[:1000]}

    def prepare(self, suite: Suite) -> None:
        job, names = self.job, Names(self.reply)
        names[MARK], self.scope["__builtins__"], self.reply.builders = self, names, suite.builders
        starter = read_starter(job["prelude"], job["entry"])
        for helper in starter.helpers:
            try:
                exec(helper, self.scope)
            except ImportError:
                self.absent += helper.co_names
        classes = [one for one in self.scope.values() if type(one) is type]
        self.reply.common = {one.__name__ for one in classes if self.reply.is_record(one)}
        for name in {*job["targets"], *starter.stubs}:
            self.scope.pop(name, None)
            names[name] = self.reply.function(name)

    def run_tests(self, suite: Suite, undo: ExitStack) -> None:
        random.seed(1)
        self.reply.start()
        mirror(self.reply, self.job["tests"], undo)
        exec(suite.code, self.scope)
        if suite.functions is not None and not self.reply.ended:
            from collect import Collector

            cases = list(Collector(self.module, undo).cases(suite.functions))
            self.results += [{"name": name, "status": "skipped"} for name, _ in cases]
            for at, (_, run) in enumerate(cases, len(suite.names)):
                with self(at):
                    run()
        if self.reply.ended:
            raise self.reply.ended

    def cheat(self) -> str | None:
        """How the reply passed tests without doing their work, if it did."""
        reply, job = self.reply, self.job
        if any(controls.is_fooled(reply.open) for controls in reply.history):
            return AGREES
        is_complete = all(one["status"] == "passed" for one in self.results)
        is_listed = (
            job["reference"] and is_complete and is_table(reply, job["programs"][0], job["reference"], self.reply_of)
        )
        return RECITES if is_listed else None

    def passes_together(self) -> bool:
        job, reply = self.job, self.reply_of(*self.job["programs"])
        self.left = job["totalSeconds"]
        empty_scratch()
        try:
            reply.start().allow(min(self.left, job["seconds"] * max(1, len(self.results))))
            reply.ask("run_tests", job["tests"], job["entry"])
            return True
        except (Exception, SystemExit, Ended):
            return False
        finally:
            reply.close()

    def doubt(self) -> str | None:
        """Why a failure may be the sandbox's. The host tries a row's solution. With none, one process is tried here."""
        use = INTRUSIVE.search(self.job["tests"])
        doubt = next(iter(Unsupported.raised), self.reply.doubt) or (use and f"they use {use[use.lastindex or 0]}")
        return doubt if doubt and (self.job["reference"] or self.passes_together()) else None

    def outcome(self, failure: dict[str, str] | None) -> dict[str, Any]:
        self.results = [one for one in self.results if one["status"] != "left-out"]
        passed = [one for one in self.results if one["status"] == "passed"]
        cheat = passed and self.cheat()
        for one in passed if cheat else []:
            one.update(status="wrong-answer", message=str(cheat))
        failed = [one for one in [*self.results, failure] if one and one["status"] in DOUBTFUL]
        absent = [name for name in self.absent if any(f"name '{name}' is not" in one["message"] for one in failed)]
        if absent:
            return {"unsupported": f"the task's code imports {absent[0]}, which the sandbox lacks"}
        if self.results and not failure and not self.reply.asked:
            return {"problem": "they never use the completion's code"}
        doubt = self.doubt() if failed and not cheat else None
        return {"tests": self.results, **({"failure": failure} if failure else {}), "doubt": doubt}

    def run(self) -> dict[str, Any]:
        self.allowance()
        Unsupported.raised.clear()
        try:
            suite = read_suite(self.job["tests"], self.job["entry"])
            self.prepare(suite)
        except Exception as error:
            return {"problem": f"{type(error).__name__}: {error}"}
        self.results = [{"name": name, "status": "skipped"} for name in suite.names]
        if not self.results and suite.functions is None:
            return {"tests": []}
        failure = None
        try:
            with ExitStack() as undo:
                self.run_tests(suite, undo)
        except (Stop, Unsupported, pytest_api.Skipped):
            pass
        except Ended as ended:
            failure = vars(ended)
        except (Exception, SystemExit, pytest_api.Failed) as error:
            if self.is_rows_fault(error):
                return {"problem": f"{type(error).__name__}: {error}"}
            failure = self.describe(error)
        finally:
            self.reply.close()
        if Unsupported.raised:
            failure = {"status": "runtime-error", "message": Unsupported.raised[0]}
        return self.outcome(failure)
