"""The one exception, and the problems that it carries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
SHOWN = 5


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong. Values from a file go in `examples` alone, so `cause` is always safe to publish."""

    cause: str
    remedy: str = ""
    file: str = ""
    lines: Sequence[int] = ()
    examples: Sequence[str] = ()

    def __str__(self) -> str:
        lines = f"line{'s' * (len(self.lines) > 1)} {listing(map(str, self.lines))}" if self.lines else ""
        where = ", ".join(filter(None, [self.file, lines]))
        examples = listing(repr(value if len(value) <= 40 else value[:40] + "...") for value in self.examples)
        return ": ".join(filter(None, [where, self.cause, examples])) + (f". {self.remedy}" if self.remedy else "")

    def to_dict(self) -> dict[str, Any]:
        found = {"cause": self.cause, "mend": self.remedy, "file": self.file}
        return {**found, "lines": list(self.lines[:SHOWN]), "examples": list(self.examples[:SHOWN])}


class SharedTaskError(Exception):
    """Every problem found with an input. `usage` is true where the request is at fault, not the data."""

    def __init__(self, *problems: Problem, usage: bool = False) -> None:
        super().__init__(*problems)
        self.problems = problems
        self.usage = usage

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refuse(cause: str, remedy: str = "", file: str = "", *, usage: bool = False) -> SharedTaskError:
    """The error for a single problem."""
    return SharedTaskError(Problem(cause, remedy, file), usage=usage)


def listing(values: Iterable[str], most: int = SHOWN) -> str:
    shown = [value for _, value in zip(range(most + 1), values, strict=False)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def suggest(name: str, choices: Iterable[str]) -> str:
    """The mend for a mistyped name."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(name.casefold(), folded, n=1)
    if close:
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from: {listing(folded.values(), 30)}" if folded else "There are none"


def choose(registry: Mapping[str, T], name: str, what: str) -> T:
    """Look a name up, with a suggestion if it is mistyped."""
    if name not in registry:
        raise refuse(f"unknown {what} {name!r}", suggest(name, registry), usage=True)
    return registry[name]
