"""What the organiser has said already, and how to ask for the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sharedtask.core.errors import Problem, SharedTaskError
lazy from sharedtask.tasks.kinds.registry import kind_named


@dataclass(frozen=True)
class Question:
    """A doubt that only the organiser can settle. `advice` names the option that does so beforehand.

    With `several`, any number of the `choices` may be right. An `optional` one need not be answered to score runs.
    `code` is that of the problem which it becomes if nobody answers.
    """

    file: str
    doubt: str
    choices: Sequence[str]
    advice: str
    several: bool = False
    optional: bool = False
    code: str = field(default="unanswered-question", kw_only=True)


Ask = Callable[[Question], list[int]]
"""Gives the positions of the right choices."""


def stop(question: Question) -> list[int]:
    """The way to ask where nobody is listening."""
    if question.optional:
        return []
    problem = Problem(question.doubt, question.advice, question.file, examples=question.choices, code=question.code)
    raise SharedTaskError(problem)


@dataclass(frozen=True)
class Subtask:
    """One task's share of the files of a competition.

    `where` picks its rows by a column such as the language. `others` are the columns of the other subtasks.
    `part` is the gold's column of parts, in which this task's rows may all say the same.
    """

    where: dict[str, tuple[str, ...]] = field(default_factory=dict)
    others: tuple[str, ...] = ()
    part: str = ""


@dataclass(frozen=True)
class InitOptions:
    """The options of `init`. None and the empty string leave a matter open."""

    kind: str = ""
    label_columns: Sequence[str] = ()
    id_column: str = ""
    ids: bool = True
    text_column: str = ""
    context_column: str = ""
    header: bool | None = None
    encoding: str = ""
    multilabel: bool | None = None
    labels: Sequence[str] = ()
    positives: Sequence[str] = ()
    metric_needs_labels: bool = False
    metric: str = ""
    ask: Ask = stop
    subtask: Subtask | None = None

    @property
    def column_names(self) -> list[str]:
        """Every column that the organiser has named, for whatever role."""
        names = [*self.label_columns, self.id_column, self.text_column, self.context_column]
        return [name for name in names if name]

    @property
    def wants_labels(self) -> bool:
        """Whether an option was given that only a task with a list of labels can use."""
        if self.labels or self.positives:
            return True
        return self.multilabel is not None or self.metric_needs_labels

    def allows(self, name: str) -> bool:
        """Whether a kind that was recognised, and whose answers are no labels, goes with the other options."""
        if not name or self.positives or self.multilabel is not None:
            return False
        kind = kind_named(name)
        if self.labels and "labels" not in kind.keys:
            return False
        return not self.metric_needs_labels or kind.own_metric(self.metric) is not None

    def pick(self, question: Question) -> int:
        """The position of the right choice, for a question that has only one."""
        return self.ask(question)[0]
