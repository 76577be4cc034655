"""The answer to "which column holds what". It is settled before any value is read, and never changes."""

from typing import NamedTuple

from sharedtask.core.wording import Note


class Layout(NamedTuple):
    """Columns by position. `names` and `roles` cover them all, with the declared names where there is no header.

    `flags` and `scores` follow the task's labels. `unexplained` lists the columns of a run that nothing accounts for.
    `declared` means that the table had a declared form, and `notes` says what was guessed otherwise.
    """

    names: tuple[str, ...]
    roles: tuple[str, ...]
    id: int | None = None
    label: int | None = None
    flags: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()
    text: int | None = None
    unexplained: tuple[int, ...] = ()
    declared: bool = False
    notes: tuple[Note, ...] = ()

    @property
    def answers(self) -> tuple[int, ...]:
        """The column of labels, or those of flags."""
        if self.label is None:
            return self.flags
        return (self.label,)

    def role_of(self, column: int | None) -> str:
        """The role that a column's name gives it; empty if there is no such column."""
        if column is None:
            return ""
        return self.roles[column]
