"""What the organiser has said already, and how to ask for the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sharedtask.core.errors import Problem, SharedTaskError


@dataclass(frozen=True)
class Question:
    """A doubt that only the organiser can settle. `advice` names the option that does so beforehand.

    With `several`, any number of the `choices` may be right. An `optional` one need not be answered to score runs.
    """

    file: str
    doubt: str
    choices: Sequence[str]
    advice: str
    several: bool = False
    optional: bool = False


Ask = Callable[[Question], list[int]]
"""Gives the positions of the right choices."""


def stop(question: Question) -> list[int]:
    """The way to ask where nobody is listening."""
    if question.optional:
        return []
    raise SharedTaskError(Problem(question.doubt, question.advice, question.file, examples=question.choices))


@dataclass(frozen=True)
class Choices:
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
    positive: str = ""
    metric_needs_labels: bool = False
    ask: Ask = stop

    @property
    def column_names(self) -> list[str]:
        return list(filter(None, [*self.label_columns, self.id_column, self.text_column, self.context_column]))

    @property
    def wants_labels(self) -> bool:
        """Whether an option was given that only a task with a list of labels can use."""
        return any([self.labels, self.positive, self.multilabel is not None, self.metric_needs_labels])

    def pick(self, question: Question) -> int:
        return self.ask(question)[0]
