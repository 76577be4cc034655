"""Progress of long work. The library is silent until a caller enters `show_progress()`."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

QUIET_SECONDS = 1.0
showing: ContextVar[bool] = ContextVar("showing", default=False)


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw a bar on standard error for any step that takes over a second."""
    token = showing.set(True)
    try:
        yield
    finally:
        showing.reset(token)


def track[T](steps: Collection[T], label: str) -> Iterator[T]:
    """Yield each step. tqdm is imported only once the work proves slow, since that takes as long as a small job."""
    remaining = iter(steps)
    start = time.monotonic()
    for done, step in enumerate(remaining, 1):
        yield step
        if not showing.get() or done >= len(steps):
            continue
        if time.monotonic() - start > QUIET_SECONDS:
            from tqdm import tqdm

            yield from tqdm(remaining, label, total=len(steps), initial=done, leave=False, mininterval=0.5)
