"""The judge's hold on one candidate process: its pipes, its limits and its end."""

from __future__ import annotations

import _socket
import signal
import struct
import types
from typing import Any

from confine import memory_file


def unpatched(name: str) -> Any:
    """A module as it is now. A test may patch the real one."""
    return types.SimpleNamespace(**vars(__import__(name)))


json, os, select, time = map(unpatched, ("json", "os", "select", "time"))

CHANNEL = 3
START, KILL = b"s", b"k"
TICK = 0.05
# Time is CPU time, so that load changes no verdict. A candidate that only waits gets this many times as long.
PATIENCE = 2
MAX_MESSAGE = 32 << 20
MAX_FILES = 1000
ENDINGS = ("syntax-error", "runtime-error", "memory-limit")


class Ended(BaseException):
    """The candidate's process is over. Not an `Exception`, so that a test's own handlers let it pass."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status, self.message = status, message


class Fault(BaseException):
    """The sandbox failed, and neither the reply nor the tests are to blame."""


def ask_zygote(control: _socket.socket, request: bytes, files: bytes = b"") -> int:
    try:
        control.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, files)] if files else [])
        return int(struct.unpack("i", control.recv(4))[0])
    except (OSError, struct.error):
        raise Fault("the sandbox's first process is gone") from None


def empty_scratch() -> None:
    """A file could tell the reply that it has run before."""
    __import__("shutil").rmtree("/tmp", ignore_errors=True)


class Candidate:
    def __init__(self, control: _socket.socket, stdin: str, seconds: float, max_output: int) -> None:
        self.control, self.max_output = control, max_output
        source = memory_file()
        os.pwrite(source, stdin.encode("utf-8", "replace"), 0)
        (self.stdout, stdout), (self.stderr, stderr) = os.pipe(), os.pipe()
        self.channel, theirs = _socket.socketpair()
        files = struct.pack("4i", source, stdout, stderr, theirs.fileno())
        self.pid = ask_zygote(control, START, files)
        for number in (source, stdout, stderr, theirs.detach()):
            os.close(number)
        self.channel.setblocking(False)
        self.output = {self.stdout: bytearray(), self.stderr: bytearray()}
        self.printed = 0
        self.events = select.poll()
        for number in (self.stdout, self.stderr, self.channel.fileno()):
            self.events.register(number, select.POLLIN)
        self.inbox, self.outbox = bytearray(), memoryview(b"")
        self.exit: int | None = None
        self.total = 0.0
        try:
            self.allow(60)
            self.receive()
            self.allow(seconds)
        except (Ended, OSError) as error:
            raise Fault(f"a candidate's process did not start: {error}") from None

    def cpu(self) -> float:
        return time.clock_gettime(~self.pid << 3 | 2)

    def allow(self, seconds: float) -> None:
        """Starts the clock again."""
        self.seconds, self.waited, self.used = seconds, 0.0, 0.0
        self.began, self.checked = self.cpu(), time.monotonic()

    def spent(self) -> float:
        return max(self.cpu() - self.began, self.waited / PATIENCE)

    def check(self) -> None:
        now = time.monotonic()
        if now - self.checked < TICK:
            return
        used = self.cpu() - self.began
        # Time in which it got some of a busy machine's CPU counts for less than time asleep.
        self.waited += TICK if used - self.used < TICK / 50 else TICK / 5
        self.checked, self.used = now, used
        if used > self.seconds or self.waited > PATIENCE * self.seconds + 1:
            raise self.fail("timeout", f"ran for more than {self.seconds:g} s")
        # Empty files cost the kernel memory, and no size limit counts them.
        scratch = os.statvfs("/tmp")
        if scratch.f_files - scratch.f_ffree > MAX_FILES:
            raise self.fail("memory-limit", f"made more than {MAX_FILES} files")

    def send(self, message: Any) -> None:
        self.outbox = memoryview(json.dumps(message).encode() + b"\n")
        self.flush()

    def flush(self) -> None:
        try:
            self.outbox = self.outbox[self.channel.send(self.outbox) :]
        except BlockingIOError:
            pass
        except OSError:
            self.outbox = memoryview(b"")
        self.events.modify(self.channel, select.POLLIN | (select.POLLOUT if self.outbox else 0))

    def drain(self, number: int) -> bool:
        chunk = os.read(number, 1 << 16)
        self.output[number] += chunk[: max(0, self.max_output - self.printed)]
        self.printed += len(chunk)
        return bool(chunk)

    def receive(self) -> list[Any]:
        searched = 0
        while (end := self.inbox.find(b"\n", searched)) < 0:
            searched = len(self.inbox)
            if searched > MAX_MESSAGE:
                raise self.fail("output-limit", f"returned more than {MAX_MESSAGE >> 20} MiB")
            self.pump()
        line = self.inbox[:end]
        del self.inbox[: end + 1]
        try:
            message = json.loads(line)
        except (ValueError, RecursionError, MemoryError):
            message = None
        if not (isinstance(message, list) and message and isinstance(message[0], str)):
            raise self.garbled()
        if message[0] in ENDINGS:
            raise self.fail(message[0], str(message[-1])[:1000])
        if message[0] == "done":
            raise self.fail("exit", "ended before its tests did")
        return message

    def pump(self) -> None:
        closed = False
        for number, event in self.events.poll(TICK * 1000):
            if number in self.output:
                if not self.drain(number):
                    self.events.unregister(number)
            elif event == select.POLLOUT:
                self.flush()
            else:
                try:
                    chunk = self.channel.recv(1 << 16)
                except OSError:
                    chunk = b""
                self.inbox += chunk
                closed = not chunk
        if closed or self.printed > self.max_output:
            raise self.fail(*self.cause(self.close()))
        self.check()

    @staticmethod
    def cause(status: int) -> tuple[str, str]:
        code = os.waitstatus_to_exitcode(status)
        if code >= 0:
            return ("runtime-error", f"exit({code})") if code else ("exit", "ended before its tests did")
        if -code == signal.SIGSYS:
            return "forbidden-call", "tried to start a process or to use the network"
        return "runtime-error", f"crashed: {signal.strsignal(-code)}"

    def garbled(self) -> Ended:
        return self.fail("runtime-error", "wrote to the judge's channel")

    def fail(self, status: str, message: str) -> Ended:
        self.close()
        if self.printed > self.max_output:
            return Ended("output-limit", f"printed more than {self.max_output} bytes")
        return Ended(status, message)

    def close(self) -> int:
        """Ends the process, takes the rest of what it printed, and gives its wait status."""
        if self.exit is None:
            self.total = self.spent()
            self.exit = ask_zygote(self.control, KILL)
            for number in self.output:
                while self.drain(number):
                    pass
                os.close(number)
            self.channel.close()
        return self.exit

    def take(self, number: int) -> str:
        text = self.output[number].decode("utf-8", "replace")
        self.output[number].clear()
        return text
