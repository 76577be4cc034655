"""What to say about cells that are not answers. Advice that is followed must lead to the right score."""

from typing import NamedTuple

from sharedtask.core.errors import listing
from sharedtask.reading.cells import are_fractions, fold, is_number
from sharedtask.tasks.kinds.classification.lists import Fault
from sharedtask.tasks.layouts.expectation import Expectation

READ_AS_MISSING = {"na", "n/a", "nan", "none", "null"}


class Complaint(NamedTuple):
    """A problem's cause is a count of `noun`, then `rest`. A miss is a bad answer, as against another way to answer."""

    noun: str
    rest: str = ""
    remedy: str = ""
    is_miss: bool = False


PROBABILITIES = Complaint("row", "with a probability or score where a label belongs", "Apply your threshold first")
RANKINGS = Complaint("row", "listing every label in varying orders, as a ranking does", "Apply your threshold first")


def about_blanks(expectation: Expectation) -> Complaint:
    remedy = "Give every item a label"
    lost = [name for name in expectation.task.labels if name.casefold() in READ_AS_MISSING]
    if lost and expectation.is_run:
        remedy += f". pandas reads the label {listing(lost)} as missing unless keep_default_na=False"
    return Complaint("blank label", remedy=remedy, is_miss=True)


def about_unknown_labels(unknown: list[str], known: list[str], expectation: Expectation) -> Complaint:
    """`unknown` and `known` are the distinct cells of a column."""
    names = expectation.task.labels
    unknown = unknown[:200]
    if are_fractions(unknown):
        return PROBABILITIES
    are_numbers = all(map(is_number, unknown))
    if are_numbers and not any(map(is_number, names)):
        remedy = f"Say which is which with {_mapping(unknown, expectation)}; the labels are {listing(names, 20)}"
        return Complaint("row", "with a number where labels are names", remedy, is_miss=bool(known))
    if not expectation.is_run:
        remedy = "Correct the file or the task's labels. A header needs a column named label"
        return Complaint("unknown label", remedy=remedy)
    if are_numbers and _could_be_renumbered([*unknown, *known], len(names)):
        remedy = (
            f"The labels are {listing(names, 20)}. If the run numbers them otherwise, give every number its label "
            f"with {_mapping([*unknown, *known], expectation)}"
        )
        return Complaint("unknown label", remedy=remedy)
    return Complaint("unknown label", remedy=f"Use {listing(names, 20)}, or give --map THEIRS=OURS", is_miss=True)


def _could_be_renumbered(cells: list[str], size: int) -> bool:
    """Whether they count the labels from 0 or from 1. Then even the numbers that are labels may mean other ones."""
    values = set(map(fold, cells))
    return any(values <= set(map(str, range(first, first + size))) for first in (0, 1))


def _mapping(cells: list[str], expectation: Expectation) -> str:
    if not expectation.is_run:
        return "[aliases] in the task file"
    numbers = sorted({int(fold(cell)) for cell in cells})
    return "--map " + listing((f"{number}=LABEL" for number in numbers), 6).replace(" ", "")


def about_flags(unknown: list[str]) -> Complaint:
    if are_fractions(unknown[:200]):
        return PROBABILITIES
    return Complaint("row", "with a flag that is blank or not 0 or 1", "Write 0 or 1 for every label", is_miss=True)


def about_lists(fault: Fault, cells: list[str], expectation: Expectation) -> Complaint:
    if fault is Fault.NULL:
        return Complaint(
            "row", "with a null or absent answer", "Answer every item. [] is the answer for no label", is_miss=True
        )
    if fault is Fault.TWO_READINGS:
        rest = "that could be one label with a separator in its name, or several labels"
        return Complaint("list", rest, 'Quote each name, as in ["a, b", "c"]')
    if fault is Fault.VECTOR_LENGTH:
        rest = f"of flags whose length is not {len(expectation.task.labels)}, the number of labels"
        return Complaint("list", rest, "Write the labels' names")
    if are_fractions(cells[:200]):
        return PROBABILITIES
    if not expectation.is_run:
        return Complaint("unknown label", remedy="Correct the file or the task's labels")
    names = listing(expectation.task.labels, 20)
    remedy = f"Use {names}, or give --map THEIRS=OURS. For a word that means no label, leave OURS out"
    return Complaint("unknown label", remedy=remedy, is_miss=True)
