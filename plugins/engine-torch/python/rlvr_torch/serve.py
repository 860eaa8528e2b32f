"""Connects to the run, and answers its calls until it hangs up. PyTorch loads only after the connection is made."""

import argparse
import contextlib
import hmac
import logging
import os
import queue
import secrets
import signal
import socket
import sys
import threading
import time
import traceback
from typing import Any, BinaryIO

from . import wire
from .errors import InputError, log

HANDSHAKE_SECONDS = 60
HANDSHAKE_BYTES = 4096
QUIET = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


def connect(address: str, wait: float) -> socket.socket:
    host, _, port = address.rpartition(":")
    deadline = time.monotonic() + wait
    while True:
        try:
            link = socket.create_connection((host.strip("[]"), int(port)), HANDSHAKE_SECONDS)
            break
        except OSError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.5)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # A machine that loses power closes nothing.
    link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in {"TCP_KEEPIDLE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 6}.items():
        if hasattr(socket, name):
            link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return link


def introduce(link: socket.socket, stream: BinaryIO, token: str) -> None:
    """Each end proves that it has the token, which never crosses the network."""

    def proof(role: str, challenge: str) -> str:
        return hmac.new(token.encode(), f"{role} {challenge}".encode(), "sha256").hexdigest()

    theirs, ours = wire.read(stream, HANDSHAKE_BYTES)["challenge"], secrets.token_hex(16)
    place = {"rank": int(os.environ.get("RANK", 0)), "ranks": int(os.environ.get("WORLD_SIZE", 1))}
    hello = {"proof": proof("worker", theirs), "challenge": ours, "host": socket.gethostname(), "pid": os.getpid()}
    link.sendall(wire.encode(hello | place))
    answer = wire.read(stream, HANDSHAKE_BYTES)
    if "refused" in answer:
        raise ConnectionError(answer["refused"])
    if not hmac.compare_digest(answer["proof"], proof("run", ours)):
        raise ConnectionError("it does not have this worker's RLVR_TOKEN")
    link.settimeout(None)


def listen(stream: BinaryIO, calls: "queue.SimpleQueue[Any]") -> None:
    """Runs in a thread, so that the worker ends with the run even in the middle of a kernel or a collective."""
    code = 1
    try:
        while (call := wire.read(stream))["method"] != "close":
            calls.put(call)
        code = 0
    except (EOFError, OSError):
        print("rlvr worker: the run has gone.", file=sys.stderr, flush=True)
    finally:
        os._exit(code)


def failure(error: Exception) -> dict[str, str]:
    if isinstance(error, InputError):
        return {"kind": "input", "message": str(error)}
    message = f"{type(error).__name__}: {error}"
    signs = ("MemoryError", "out of memory", "can't allocate memory", "bad_alloc", "ALLOC_FAILED")
    if any(sign in message for sign in signs):
        return {"kind": "memory", "message": message}
    with contextlib.suppress(OSError):  # The terminal may have closed.
        traceback.print_exc()
    return {"kind": "fault", "message": message}


class Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.texts: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.texts.append(record.getMessage())


class Dispatcher:
    """Turns a call into its answer, with the warnings that it caused."""

    def __init__(self) -> None:
        self.engine: Any = None
        self.warnings = Warnings()
        # The second says when a model's fast kernels are missing, as Qwen3.5's are without flash-linear-attention.
        for logger in (log, logging.getLogger("transformers.integrations.hub_kernels")):
            logger.setLevel(logging.WARNING)
            logger.addHandler(self.warnings)

    def answer(self, method: str, args: dict[str, Any]) -> dict[str, Any]:
        try:
            outcome = {"value": self.open(args) if method == "open" else getattr(self.engine, method)(**args)}
        except Exception as error:
            outcome = {"failure": failure(error)}
        warnings, self.warnings.texts = self.warnings.texts, []
        return outcome | {"warnings": warnings}

    def open(self, args: dict[str, Any]) -> Any:
        os.environ.update(QUIET)
        try:
            from .engine import Engine
        except ImportError as error:
            wanted = os.path.join(os.path.dirname(os.path.dirname(__file__)), "requirements.txt")
            raise InputError(
                f"{sys.executable} cannot run the worker ({error}). Install what it needs with "
                f"`{sys.executable} -m pip install -r {wanted}`, or unset engine.python and RLVR_PYTHON."
            ) from error
        self.engine = Engine(**args)
        return self.engine.facts()


def main() -> None:
    parser = argparse.ArgumentParser(description="One rank of rlvr's PyTorch engine. RLVR_TOKEN holds the run's token.")
    parser.add_argument("--connect", required=True, metavar="HOST:PORT", help="the run's engine.listen")
    parser.add_argument("--wait", type=float, default=600, help="seconds to wait for the run to listen")
    options = parser.parse_args()
    token = os.environ.get("RLVR_TOKEN") or parser.error("set RLVR_TOKEN to the run's token")
    try:
        link = connect(options.connect, options.wait)
        stream = link.makefile("rb")
        introduce(link, stream, token)
    except (EOFError, OSError, ValueError) as error:
        sys.exit(f"rlvr worker: cannot join the run at {options.connect}: {str(error) or 'it hung up'}.")

    # A stop signal may reach every process at once, and the run needs its workers to save a checkpoint.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(stream, calls), daemon=True).start()
    dispatcher = Dispatcher()
    while True:
        link.sendall(wire.encode(dispatcher.answer(**calls.get())))
