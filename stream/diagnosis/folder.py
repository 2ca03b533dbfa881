"""The embedded shape's folder and its SQLite file. Neither is created here."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from hearout.stream.diagnosis import Finding
from hearout.stream.stores.format import require_readable
from hearout.stream.stores.sqlite import FILE
from hearout.stream.stores.sqlite_file import Connection

_SPARE = 500_000_000


def check(folder: Path) -> Iterator[Finding]:
    path = folder.absolute() / FILE
    nearest = next(each for each in path.parents if os.access(each, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        yield Finding("problem", f"{nearest} is not a folder that you can write to. Choose another --data.")
        return
    size = path.stat().st_size if path.exists() else 0
    yield from _file(path, size) if size else [Finding("ok", f"`hearout serve` will create {path}.")]
    # Wiping deleted text rewrites the whole file.
    if (free := shutil.disk_usage(nearest).free) < (needed := _SPARE + 2 * size):
        yield Finding(
            "warning",
            f"The store's disk has {free / 1e6:,.0f} MB free, and should have {needed / 1e6:,.0f}. "
            "Make room, or set --retention-days.",
        )


def _file(path: Path, size: int) -> Iterator[Finding]:
    if not os.access(path, os.R_OK | os.W_OK):
        yield Finding("problem", f"You can't write to {path}. Run hearout as its owner.")
        return
    with closing(Connection(path, "BEGIN")) as connection:
        [(found,)] = connection.run("PRAGMA user_version")
        require_readable(found, path)
        [(sound,)] = connection.run("SELECT min(quick_check = 'ok') FROM pragma_quick_check")
    if sound:
        yield Finding("ok", f"{path} is sound, and takes {size / 1e6:,.1f} MB.")
    else:
        yield Finding("problem", f"{path} is damaged. Restore a backup.")
    if os.name == "posix" and path.stat().st_mode & 0o044:
        yield Finding("warning", f"Other users can read {path}. Run `chmod 600` on it.")
