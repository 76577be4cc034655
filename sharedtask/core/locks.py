"""Locks that hold between threads and between processes, and that the system frees if their holder is killed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock that this file stands for, waiting for it as long as it takes."""
    from filelock import FileLock

    with FileLock(path):
        yield


@contextmanager
def writing() -> Iterator[None]:
    """Held while outputs are moved into place. Whoever holds it knows that any draft it finds was abandoned.

    The content is always ready beforehand, so one lock serves all of a user's outputs, and none lies among them.
    """
    import tempfile

    user = "user"  # Windows has no user ids, but gives each user a temporary folder.
    if hasattr(os, "getuid"):
        user = str(os.getuid())
    with locked(Path(tempfile.gettempdir(), f"sharedtask-{user}.lock")):
        yield
