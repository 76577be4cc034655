"""The one exception, and the problems that it carries."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from sharedtask.core.wording import Worded, joined

SHOWN = 5
LONGEST_EXAMPLE = 40


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong. Programs go by its `code`, never by its words.

    Values from a file go in `examples` alone, so `cause` is always safe to publish.
    """

    cause: str
    remedy: str = ""
    file: str = ""
    lines: Sequence[int] = ()
    examples: Sequence[str] = ()
    code: str = field(kw_only=True)

    @property
    def message(self) -> Worded:
        """The whole of it in one line: where, what, and what to do."""
        examples = listing(map(_quoted, self.examples))
        statement = joined(": ", filter(None, [self._where(), self.cause, examples]))
        if not self.remedy:
            return statement
        return statement + ". " + self.remedy

    def _where(self) -> str:
        places = [self.file]
        if self.lines:
            word = "line" if len(self.lines) == 1 else "lines"
            places.append(f"{word} {listing(map(str, self.lines))}")
        return ", ".join(filter(None, places))

    def for_task(self, task: str) -> "Problem":
        """The same, as one of a file that serves several tasks."""
        return replace(self, file=", ".join(filter(None, [self.file, f"for {task}"])))

    def __str__(self) -> str:
        return str(self.message)

    def to_dict(self) -> dict[str, Any]:
        """What `validate --format json` prints of it."""
        return {
            "cause": self.cause,
            "mend": self.remedy,
            "file": self.file,
            "lines": list(self.lines[:SHOWN]),
            "examples": list(self.examples[:SHOWN]),
        }


def _quoted(example: str) -> str:
    if len(example) > LONGEST_EXAMPLE:
        example = example[:LONGEST_EXAMPLE] + "..."
    return repr(example)


class SharedTaskError(Exception):
    """Every problem found with an input. `usage` is true where the request is at fault, not the data."""

    def __init__(self, *problems: Problem, usage: bool = False) -> None:
        super().__init__(*problems)
        self.problems = problems
        self.usage = usage

    @property
    def message(self) -> Worded:
        """A line for each problem."""
        return joined("\n", (problem.message for problem in self.problems))

    def __str__(self) -> str:
        return str(self.message)


def refuse(cause: str, remedy: str = "", file: str = "", *, code: str, usage: bool = False) -> SharedTaskError:
    """The error for a single problem."""
    return SharedTaskError(Problem(cause, remedy, file, code=code), usage=usage)


def listing(values: Iterable[str], most: int = SHOWN) -> str:
    """The first few values, with commas between them, and dots if there are more."""
    shown = list(islice(values, most + 1))
    if len(shown) > most:
        shown[most] = "..."
    return ", ".join(shown)


def count(number: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural(noun)}"


def plural(noun: str) -> str:
    """Of a regular noun, such as a task's word for a group."""
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + "s"


def suggest(name: str, choices: Iterable[str]) -> str:
    """The remedy for a mistyped name."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    if not folded:
        return "There are none"
    close = get_close_matches(name.casefold(), folded, n=1)
    if close:
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from: {listing(folded.values(), 30)}"


def choose[T](registry: Mapping[str, T], name: str, what: str) -> T:
    """Look a name up, with a suggestion if it is mistyped."""
    if name not in registry:
        raise refuse(f"unknown {what} {name!r}", suggest(name, registry), code="unknown-name", usage=True)
    return registry[name]


def each_or_all_problems[Item, Done](work: Callable[[Item], Done], items: Iterable[Item]) -> list[Done]:
    """The work's result on each item, or an error with the problems of all. One that recurs is told once."""
    results = []
    problems: list[Problem] = []
    for item in items:
        try:
            results.append(work(item))
        except SharedTaskError as error:
            if error.usage:
                raise
            problems += [problem for problem in error.problems if problem not in problems]
    if problems:
        raise SharedTaskError(*problems)
    return results
