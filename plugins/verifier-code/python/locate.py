"""Runs outside the sandbox, and says which of the host's files this interpreter needs."""

import json
import os
import site
import sys
import sysconfig

import ctypes  # noqa: F401  # isort: skip  # The sandbox needs it, so its absence should show here.

if __name__ == "__main__":
    program = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    bases = sorted({sys.base_prefix, sys.base_exec_prefix})
    found = {
        "version": list(sys.version_info[:2]),
        "program": program,
        "home": [sys.base_prefix, sys.base_exec_prefix],
        "libraries": [sysconfig.get_path("stdlib"), *(os.path.join(base, "lib") for base in bases)],
        "packages": site.getsitepackages(),
        "userPackages": site.getusersitepackages(),
        "otherPackages": site.getsitepackages(bases),
    }
    print(json.dumps(found))
