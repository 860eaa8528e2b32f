"""What goes wrong, and how the run hears of it."""

import logging

# serve.py passes its warnings on to the run.
log = logging.getLogger("rlvr")


class InputError(Exception):
    """A wrong option or model. The plugin shows the message alone."""


def gist(error: Exception) -> str:
    first_line = next(iter(str(error).strip().splitlines()), "")
    return f"{type(error).__name__}: {first_line}"
