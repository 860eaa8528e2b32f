"""What a process may do once it is inside bubblewrap: its system calls and its resources."""

from __future__ import annotations

import ctypes
import errno
import os
import resource
import struct

from syscalls import ARCHITECTURES, COMMON, SPECIAL

ALLOW, KILL, NOTIFY, FAIL = 0x7FFF0000, 0x80000000, 0x7FC00000, 0x00050000
CLONE_THREAD = 0x10000
NOTIFY_RECEIVE, NOTIFY_SEND = 0xC0502100, 0xC0182101
# F_SETOWN and FIOSETOWN are left out, because they would send signals to another process.
FCNTLS = [0, 1, 2, 3, 4, 5, 6, 7, 1030]
IOCTLS = [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451, NOTIFY_RECEIVE, NOTIFY_SEND]
MAX_THREADS = 256
MAX_OPEN_FILES = 64
STACK_BYTES = 64 << 20

AUDIT_ARCH, COLUMN = ARCHITECTURES[os.uname().machine]
NUMBER = {name: numbers[COLUMN] for name, numbers in {**COMMON, **SPECIAL}.items() if numbers[COLUMN] >= 0}
libc = ctypes.CDLL(None, use_errno=True)
syscall, prctl, ioctl = libc.syscall, libc.prctl, libc.ioctl


def op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def give(action: int) -> bytes:
    return op(0x06, action)


def load(offset: int) -> bytes:
    return op(0x20, offset)


def when(value: int, then: bytes) -> bytes:
    return op(0x15, value, 0, len(then) // 8) + then


def calls(names: str, then: bytes) -> bytes:
    return b"".join(when(NUMBER[name], then) for name in names.split() if name in NUMBER)


def only(argument: int, values: list[int], otherwise: int) -> bytes:
    return load(16 + 8 * argument) + b"".join(when(value, give(ALLOW)) for value in values) + give(otherwise)


def on_clone(thread: int, process: int) -> bytes:
    return calls("clone", load(16) + op(0x45, CLONE_THREAD, 0, 1) + give(thread) + give(process))


class Program(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("code", ctypes.c_char_p)]


def program(code: bytes) -> Program:
    return Program(len(code) // 8, code)


def install(rules: Program, flags: int = 0) -> int:
    result = syscall(NUMBER["seccomp"], 1, flags, ctypes.byref(rules))
    if result < 0:
        raise OSError(ctypes.get_errno(), "the kernel refused a seccomp filter")
    return result


def outer_rules(threads: int) -> Program:
    """A list of what is allowed. Nothing on it reaches another process, or outlives this one except in /tmp."""
    return program(
        load(4)
        + op(0x15, AUDIT_ARCH, 1, 0)
        + give(KILL)
        + load(0)
        + calls(" ".join(COMMON) + " seccomp memfd_create sendmsg kill", give(ALLOW))
        + on_clone(threads, ALLOW)
        + calls("fork vfork execve execveat", give(KILL))
        # The C library tries a local socket when it looks a user up, so that one only fails.
        + calls("socket", load(16) + when(1, give(FAIL | errno.EPERM)) + give(KILL))
        # Copying a file needs these to succeed, but they do nothing, since /dev/null is the host's own.
        + calls("chmod fchmod fchmodat utimensat listxattr", give(FAIL))
        + calls("socketpair", only(0, [1], FAIL | errno.EPERM))
        + calls("prlimit64", only(0, [0], FAIL | errno.EPERM))
        + calls("fcntl", only(1, FCNTLS, FAIL | errno.EINVAL))
        + calls("ioctl", only(1, IOCTLS, FAIL | errno.ENOTTY))
        + give(FAIL | errno.ENOSYS)
    )


def inner_rules(refused: str) -> Program:
    return program(load(0) + on_clone(ALLOW, KILL) + calls(refused, give(FAIL | errno.EPERM)) + give(ALLOW))


JUDGE_RULES = inner_rules("seccomp kill")
CANDIDATE_RULES = inner_rules("seccomp kill memfd_create sendmsg")


def confine_family() -> int | None:
    """Binds this process and all that it forks. Gives the file on which their threads ask to start."""
    # PR_SET_DUMPABLE: no core file, and no reading of each other's memory.
    prctl(4, 0, 0, 0, 0)
    cap(resource.RLIMIT_CORE, 0)
    cap(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    # The C library has read the old limit, so threads keep their small stacks.
    cap(resource.RLIMIT_STACK, STACK_BYTES)
    # RLIMIT_NPROC does not bind root, so threads are counted. A kernel that cannot ask (before 5.5) allows none.
    if tuple(int(part.partition("-")[0]) for part in os.uname().release.split(".")[:2]) >= (5, 5):
        try:
            return install(outer_rules(NOTIFY), flags=8)
        except OSError:
            pass
    install(outer_rules(FAIL | errno.EAGAIN))
    return None


def answer_thread(listener: int, allowed: bool) -> None:
    request = ctypes.create_string_buffer(80)
    if ioctl(listener, ctypes.c_ulong(NOTIFY_RECEIVE), request) == 0:
        answer = struct.pack("qiI", 0, 0, 1) if allowed else struct.pack("qiI", 0, -errno.EAGAIN, 0)
        ioctl(listener, ctypes.c_ulong(NOTIFY_SEND), request.raw[:8] + answer)


def memory_file() -> int:
    """Builds of Python for an old C library, as conda's 3.9 is, have no `os.memfd_create`."""
    return syscall(NUMBER["memfd_create"], b"stdin", 0)


def cap(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def confine_process(rules: Program, memory: int) -> None:
    cap(resource.RLIMIT_AS, memory)
    install(rules)
