"""rlvr's verifiers as a reward function for TRL, and as `compute_score` for verl.

Copy this file beside your training script. It needs only the standard library and the `rlvr` command, which it keeps
running as `rlvr verify VERIFIER - --json`. The variable RLVR_COMMAND replaces `rlvr`, as with `npx rlvr`.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import threading
import warnings
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

Row = dict[str, Any]


class _Process:
    """One `rlvr verify`. It answers rows in order, and ends when this process closes its input or dies."""

    def __init__(self, arguments: list[str]) -> None:
        name, *rest = shlex.split(os.environ.get("RLVR_COMMAND", "rlvr"), posix=os.name != "nt")
        program = shutil.which(name)
        if program is None:
            raise RuntimeError(f'The command "{name}" was not found. Install rlvr, or name it in RLVR_COMMAND.')
        command = [program, *rest, "verify", *arguments, "--json"]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.waiting: deque[Future[Row]] = deque()
        self.lock = threading.Lock()
        self.failure: RuntimeError | None = None
        threading.Thread(target=self._read, daemon=True).start()

    def submit(self, row: Row) -> Future[Row]:
        assert self.child.stdin
        line = json.dumps(row, default=_plain).encode() + b"\n"
        verdict: Future[Row] = Future()
        with self.lock:
            if self.failure:
                raise self.failure
            self.waiting.append(verdict)
            try:
                self.child.stdin.write(line)
                self.child.stdin.flush()
            except OSError:
                pass  # The process has ended, and the reader fails what waits.
        return verdict

    def _read(self) -> None:
        assert self.child.stdout
        for line in self.child.stdout:
            self.waiting.popleft().set_result(json.loads(line))
        code = self.child.wait()
        with self.lock:
            self.failure = RuntimeError(f"rlvr verify ended with code {code}. Its message is on stderr, above.")
            for verdict in self.waiting:
                verdict.set_exception(self.failure)


def _plain(value: Any) -> Any:
    """NumPy's arrays and numbers, and tensors, as JSON."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


_processes: dict[tuple[Any, ...], _Process] = {}
_starting = threading.Lock()


def verify(rows: Sequence[Row], verifier: str = "math", flags: Sequence[str] = ()) -> list[Row]:
    """The verdict of each row. A row is a task, in any layout that rlvr reads, with the completion in "response"."""
    # A forked worker must not share its parent's pipes.
    key = (os.getpid(), verifier, *flags)
    with _starting:
        if key not in _processes or _processes[key].failure:
            _processes[key] = _Process([verifier, "-", *flags])
        process = _processes[key]
    verdicts = [process.submit(row) for row in rows]
    return [verdict.result() for verdict in verdicts]


class Reward:
    """A reward function for TRL. It gives None for an unscorable completion, which TRL keeps apart from 0."""

    def __init__(self, verifier: str = "math", flags: Sequence[str] = ()) -> None:
        self.verifier, self.flags = verifier, tuple(flags)
        self.__name__ = "rlvr_" + os.path.basename(verifier)

    def __call__(self, prompts: list[Any], completions: list[Any], **more: Any) -> list[float | None]:
        columns = {
            name: values
            for name, values in more.items()
            if name not in ("completion_ids", "environments") and isinstance(values, list)
        }
        rows = [
            {**{name: values[at] for name, values in columns.items()}, "prompt": prompt, "response": completion}
            for at, (prompt, completion) in enumerate(zip(prompts, map(_text, completions), strict=True))
        ]
        verdicts = verify(rows, self.verifier, self.flags)
        if verdicts and all(verdict["score"] is None for verdict in verdicts):
            warnings.warn(f"rlvr could score no completion of this batch: {verdicts[0]['reason']}", stacklevel=2)
        return [None if verdict["score"] is None else float(verdict["score"]) for verdict in verdicts]


def _text(completion: Any) -> str:
    """A conversation's last message holds the answer."""
    if isinstance(completion, str):
        return completion
    last = completion[-1] if completion else {}
    return (last.get("content") or "") if last.get("role", "assistant") == "assistant" else ""


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: Any,
    extra_info: Row | None = None,
    verifier: str = "math",
    flags: Sequence[str] = (),
    **_: Any,
) -> Row:
    """For verl, which has no value for an unscorable completion. Such a one scores 0, and has `unscorable` at 1."""
    info = dict(extra_info or {})
    prompt = info.pop("prompt", None) or info.pop("question", "")
    row = {**info, "prompt": prompt, "reference": ground_truth, "domain": data_source, "response": solution_str}
    [verdict] = verify([row], verifier, flags)
    return {
        "score": float(verdict["score"] or 0),
        "acc": float(verdict["verdict"] == "accepted"),
        "unscorable": float(verdict["verdict"] == "unscorable"),
    }
