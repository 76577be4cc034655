"""What `check` has to say of a split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sharedtask.core.errors import count, listing
from sharedtask.core.wording import Worded, joined
from sharedtask.tasks.split import Split

LEVELS = ("error", "warning", "fact")
"""From the gravest, which is the order of a report."""
IDS_KEPT = 20
IDS_SHOWN = 3


@dataclass(frozen=True)
class Finding:
    """`value` is the number of items concerned, or the figure that a fact states."""

    level: Literal["error", "warning", "fact"]
    check: str
    split: str
    value: float | None
    message: str
    ids: tuple[str, ...] = ()

    def sentence(self) -> Worded:
        """The finding as a report shows it."""
        text = joined(": ", [self.level, self.split, self.message])
        if self.ids:
            text += f" (ids {listing(self.ids, IDS_SHOWN)})"
        return text


def warning_about(check: str, split: Split, rows: Sequence[int], description: str) -> Iterator[Finding]:
    """One warning about the items in these rows, or none if there are no rows. `description` follows "3 items"."""
    if not rows:
        return
    ids = tuple(split.ids[row] for row in rows[:IDS_KEPT])
    yield Finding("warning", check, split.name, len(rows), f"{count(len(rows), 'item')} {description}", ids)
