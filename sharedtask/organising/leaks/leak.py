"""One way in which a split's labels would get out."""

from collections.abc import Sequence
from dataclasses import dataclass

from sharedtask.core.errors import Problem


@dataclass(frozen=True)
class Leak:
    """`through` is what gives the labels of `split` away, as `accepted_leaks` calls it."""

    split: str
    through: str
    cause: str
    remedy: str
    ids: Sequence[str] = ()

    @property
    def problem(self) -> Problem:
        """The leak as a reason to refuse an export, with the way to accept it."""
        accepting = f'If that is meant, add accepted_leaks = ["{self.through}"] under [splits.{self.split}]'
        cause = f"the {self.split} split would give its labels away: {self.cause}"
        return Problem(cause, f"{self.remedy}. {accepting}", examples=self.ids, code="leaked-labels")
