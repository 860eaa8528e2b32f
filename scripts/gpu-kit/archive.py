"""Writes the .tar.xz that is its argument. Standard input holds a JSON object from names in the archive to paths."""

import json
import os
import sys
import tarfile
from pathlib import Path


def add(archive: tarfile.TarFile, name: str, path: Path) -> None:
    if path.name == "__pycache__" or path.name.endswith((".map", ".d.ts", ".d.mts", ".d.cts")):
        return
    if path.is_dir() and not path.is_symlink():
        for child in sorted(path.iterdir()):
            add(archive, f"{name}/{child.name}", child)
        return
    # Not `archive.add`, which would record the owner, and the hard links that pnpm makes to its store.
    entry = tarfile.TarInfo(name)
    if path.is_symlink():
        entry.type, entry.linkname = tarfile.SYMTYPE, Path(os.path.relpath(path.resolve(), path.parent)).as_posix()
        archive.addfile(entry)
    else:
        entry.size, entry.mode = path.stat().st_size, 0o755
        with path.open("rb") as content:
            archive.addfile(entry, content)


if __name__ == "__main__":
    with tarfile.open(sys.argv[1], "w:xz") as archive:
        for name, path in json.load(sys.stdin).items():
            add(archive, name, Path(path))
