"""Process 1 of a sandbox: a warm interpreter that forks a judge, and a fresh candidate whenever the judge asks.

It never reads a test, a program or an output, so a fork of it holds nothing of any earlier one.
"""

from __future__ import annotations

import _socket
import gc
import os
import select
import signal
import site
import struct
import sys

import confine
import guest
import judge
from candidate import CHANNEL, KILL

# Most programs import some of these, and an import costs more than a whole verdict.
PRELOADED = "bisect cmath collections copy functools heapq itertools math operator random re string typing"


def become_candidate(files: tuple[int, ...], memory: int) -> None:
    try:
        # The files arrive above the channel's number, because the control socket and the standard streams lie below.
        for number, file in enumerate(files):
            os.dup2(file, number)
        os.closerange(CHANNEL + 1, confine.MAX_OPEN_FILES)
        confine.confine_process(confine.CANDIDATE_RULES, memory)
        gc.enable()
        guest.main()
    finally:
        os._exit(1)


def become_judge(control: _socket.socket, listener: int | None, memory: int) -> None:
    try:
        if listener is not None:
            os.close(listener)
        confine.confine_process(confine.JUDGE_RULES, 2 * memory + (512 << 20))
        gc.enable()
        judge.main(control)
        os._exit(0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitpid(pid, 0)[1]


def serve(control: _socket.socket, listener: int | None, memory: int) -> None:
    """Starts and ends candidates until the judge is gone."""
    events = select.poll()
    events.register(control, select.POLLIN)
    if listener is not None:
        events.register(listener, select.POLLIN)
    pid = threads = 0
    while True:
        if events.poll()[0][0] == listener:
            threads += 1
            confine.answer_thread(listener, threads <= confine.MAX_THREADS)
            continue
        message, attached, _, _ = control.recvmsg(1, _socket.CMSG_SPACE(16))
        if not message:
            if pid:
                end(pid)
            return
        if message == KILL:
            control.send(struct.pack("i", end(pid)))
            pid = 0
            continue
        files = struct.unpack("4i", attached[0][2])
        pid, threads = os.fork(), 0
        if pid == 0:
            become_candidate(files, memory)
        control.send(struct.pack("i", pid))
        for file in files:
            os.close(file)


def main(memory: int, packages: list[str]) -> None:
    # What only some tests need is loaded later, and must hide no module of the library.
    sys.path.append(sys.path.pop(0))
    for folder in packages:
        site.addsitedir(folder)
    site.setquit()
    for name in PRELOADED.split():
        __import__(name)
    # Without a handler, process 1 gets no signal from inside the sandbox.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    listener = confine.confine_family()
    # The collector would touch, and so copy, every page that a fork shares.
    gc.collect()
    gc.disable()
    gc.freeze()
    while True:
        ours, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        pid = os.fork()
        if pid == 0:
            ours.close()
            become_judge(theirs, listener, memory)
        theirs.close()
        serve(ours, listener, memory)
        ours.close()
        status = os.waitpid(pid, 0)[1]
        if status != 0:
            sys.exit(128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else 1)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
