"""torchrun, except that no stop signal ends it. It kills its ranks and ends when its standard input closes.

A scheduler or a closed terminal signals every process at once, and the run needs its ranks to save a checkpoint.
"""

import os
import signal
import sys
import threading
import time

STOP = getattr(signal, "SIGUSR1", signal.SIGTERM)
STOP_SECONDS = 5


def stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), STOP)
    # Python runs no handler while torchrun waits for other machines.
    time.sleep(STOP_SECONDS)
    os._exit(1)


def main() -> None:
    if os.name == "posix":
        # They are blocked and not ignored, since torchrun sets handlers of its own.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    threading.Thread(target=stop_with_parent, daemon=True).start()

    from torch.distributed import run
    from torch.distributed.elastic.multiprocessing.api import SignalException

    def kill_ranks(*_: object) -> None:
        raise SignalException("The run has ended.", sigval=signal.SIGKILL)

    signal.signal(STOP, kill_ranks)
    try:
        run.main()
    except SignalException:
        sys.exit(1)


if __name__ == "__main__":
    main()
