"""The kind of task and its labels, from the cells of the label column."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import FEW_LABELS
from sharedtask.organising.guessing.kinds import is_without_labels, kind_accepting, kind_recognising
from sharedtask.organising.guessing.lists import are_lists, could_be_list, listed_labels, vector_length
from sharedtask.organising.guessing.questions import InitOptions
from sharedtask.reading.cells import fold, is_whole
from sharedtask.tasks.kinds.registry import kind_named

JOINT_OF_WORDS = re.compile(r"(?<=\w)[ _-]+(?=[^\W\d])")
"""Spaces, underscores and hyphens inside a name. Before a digit they may be a sign, or part of a range."""


@dataclass(frozen=True)
class LabelSet:
    """A task's labels, and whether an item may have `several`.

    With `vectors`, a cell holds a flag for each label in turn. `named_kind` is one that was given or recognised.
    """

    names: tuple[str, ...]
    several: bool
    vectors: bool = False
    named_kind: str = ""

    @property
    def kind(self) -> str:
        """The name of the kind of task that these labels make."""
        if self.named_kind:
            return self.named_kind
        if self.several:
            return "multilabel"
        if len(self.names) == 2:
            return "binary"
        return "multiclass"


def label_set(file: str, cells: Counter[str], options: InitOptions) -> LabelSet:
    """The labels of a task with one label column, whose values `cells` counts."""
    if is_without_labels(options.kind):
        return _mentioned_in(cells, options.kind, options)
    recognised = kind_recognising(cells)
    if options.allows(recognised):
        return _mentioned_in(cells, recognised, options)
    if options.multilabel is not False:
        length = vector_length(cells)
        if length:
            return LabelSet(names_of_flags(file, length, options), several=True, vectors=True)
    if options.labels:
        return _as_named(file, cells, options)
    if recognised and kind_named(recognised).could_be_a_score:
        cause = "its label column holds scores, not labels"
        raise refuse(cause, "Apply a threshold first", file, code="scores-as-labels")

    several = are_lists(file, cells, options)
    counts = listed_labels(file, cells) if several else cells
    names = _commonest_spellings(counts)
    _check_number_of_labels(file, names, cells.total(), several)
    _refuse_near_twins(file, names)
    return LabelSet(tuple(sorted(names, key=_numbers_first)), several)


def _mentioned_in(cells: Counter[str], kind: str, options: InitOptions) -> LabelSet:
    """For a kind whose answers are no labels, though they may hold some."""
    return LabelSet(tuple(options.labels) or kind_named(kind).labels_in(cells), several=False, named_kind=kind)


def names_of_flags(file: str, length: int, options: InitOptions) -> tuple[str, ...]:
    """The labels of flags that the file gives no names."""
    if not options.labels:
        return tuple(f"label_{number}" for number in range(1, length + 1))
    if len(options.labels) != length:
        cause = f"has {length} flags for each item, and " + option("labels") + f" names {len(options.labels)}"
        raise refuse(cause, file=file, code="number-of-labels")
    return tuple(options.labels)


def _as_named(file: str, cells: Counter[str], options: InitOptions) -> LabelSet:
    """The organiser's own labels. A cell that is none of them must be a list."""
    named = set(map(fold, options.labels))
    others = [cell for cell in cells if fold(cell) not in named]
    several = options.multilabel
    if several is None:
        several = any(map(could_be_list, others))
    if others and not several:
        cause = "has labels that " + option("labels") + " does not name"
        remedy = "Name every label as the file spells it"
        raise SharedTaskError(Problem(cause, remedy, file, examples=others, code="unlisted-labels"))
    return LabelSet(tuple(options.labels), several)


def _commonest_spellings(counts: Counter[str]) -> list[str]:
    """Each label once, however many ways it is spelled in."""
    spellings: dict[str, str] = {}
    for name, _ in counts.most_common():
        folded = fold(name)
        spelling = name
        if is_whole(name) and "." in name:
            spelling = folded  # The label 1, which pandas has written as 1.0.
        spellings.setdefault(folded, spelling)
    return list(spellings.values())


def _check_number_of_labels(file: str, names: list[str], items: int, several: bool) -> None:
    """Too few or too many suggest that the column holds something else."""
    labels = len(names)
    fewest = 1 if several else 2
    believable = max(FEW_LABELS, items // 2)
    most = min(limits.LABELS, believable)
    if not fewest <= labels <= most:
        cause = f"its label column has {labels:,} distinct values"
        remedy = "Check it, name another with " + option("label_column") + ", or list them with " + option("labels")
        if kind := kind_accepting(names):
            remedy = "If they are no labels, give " + option("kind", kind) + ". " + remedy
        raise refuse(cause, remedy, file, code="number-of-labels")


def _refuse_near_twins(file: str, names: list[str]) -> None:
    """A full stop, quote marks or another hyphen more likely make a slip than a label."""
    first_by_letters: dict[str, str] = {}
    for name in names:
        unpunctuated = fold(name).strip("'\"*").rstrip(".,;")
        letters = JOINT_OF_WORDS.sub("", unpunctuated)
        first = first_by_letters.setdefault(letters, name)
        if first != name:
            remedy = "Spell it one way, or keep both by naming every label with " + option("labels")
            raise refuse(f"{first!r} and {name!r} could be one label or two", remedy, file, code="ambiguous-label")


def _numbers_first(name: str) -> tuple[float, str]:
    if is_whole(name):
        return int(fold(name)), name.casefold()
    return math.inf, name.casefold()
