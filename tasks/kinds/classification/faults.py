"""What to say about cells that are not labels. Advice that is followed must lead to the right score."""

from collections.abc import Sequence

from sharedtask.core.errors import listing
from sharedtask.core.wording import Worded, option, unless_uploaded
from sharedtask.reading.cells import are_fractions, fold, is_number
from sharedtask.tasks.kinds.cells import Complaint
from sharedtask.tasks.kinds.classification.lists import Fault

READ_AS_MISSING = {"na", "n/a", "nan", "none", "null"}
CELLS_JUDGED = 200
LABELS_LISTED = 20
NUMBERS_LISTED = 6
THRESHOLD = "Apply your threshold first"
PROBABILITIES = Complaint("scores-as-labels", "row", "with a probability or score where a label belongs", THRESHOLD)
RANKINGS = Complaint("ranked-labels", "row", "listing every label in varying orders, as a ranking does", THRESHOLD)
ANY_MAPPING = Worded("mapping={THEIRS: OURS}", "--map THEIRS=OURS")
MAP_TO_NOTHING = Worded("make OURS empty", "leave OURS out")


def about_blanks(labels: Sequence[str], is_run: bool) -> Complaint:
    """For rows with no label."""
    remedy = "Give every item a label"
    lost = [name for name in labels if name.casefold() in READ_AS_MISSING]
    if lost and is_run:
        remedy += f". pandas reads the label {listing(lost)} as missing unless keep_default_na=False"
    return Complaint("blank-label", "blank label", remedy=remedy, is_miss=True)


def about_unknown_labels(unknown: list[str], known: list[str], labels: Sequence[str], is_run: bool) -> Complaint:
    """`unknown` and `known` are the distinct cells of a column."""
    unknown = unknown[:CELLS_JUDGED]
    if are_fractions(unknown):
        return PROBABILITIES
    listed = listing(labels, LABELS_LISTED)
    are_numbers = all(map(is_number, unknown))
    if are_numbers and not any(map(is_number, labels)):
        means = _mapping_of(unknown) if is_run else "[aliases] in the task file"
        remedy = unless_uploaded("Say which is which with " + means, "Write the names") + f"; the labels are {listed}"
        return Complaint("numbered-labels", "row", "with a number where labels are names", remedy, is_miss=bool(known))
    if not is_run:
        return _unknown("Correct the file or the task's labels. A header needs a column named label")
    cells = [*unknown, *known]
    if are_numbers and _could_be_renumbered(cells, len(labels)):
        advice = "If the run numbers them otherwise, give every number its label with " + _mapping_of(cells)
        return _unknown(f"The labels are {listed}. " + unless_uploaded(advice, "Number every row's as they are"))
    return _unknown(f"Use {listed}" + unless_uploaded(", or give " + ANY_MAPPING), is_miss=True)


def _unknown(remedy: str, *, is_miss: bool = False) -> Complaint:
    return Complaint("unknown-label", "unknown label", remedy=remedy, is_miss=is_miss)


def _could_be_renumbered(cells: list[str], size: int) -> bool:
    """Whether they count the labels from 0 or from 1. Then even the numbers that are labels may mean other ones."""
    values = set(map(fold, cells))
    return any(values <= set(map(str, range(first, first + size))) for first in (0, 1))


def _mapping_of(cells: list[str]) -> Worded:
    """The option that maps these numbers, with the labels left to fill in."""
    numbers = sorted({int(fold(cell)) for cell in cells})
    entries = listing((f"{number}: LABEL" for number in numbers), NUMBERS_LISTED)
    pairs = listing((f"{number}=LABEL" for number in numbers), NUMBERS_LISTED).replace(" ", "")
    return option("mapping") + Worded(f"{{{entries}}}", f" {pairs}")


def about_flags(unknown: list[str]) -> Complaint:
    """For the cells of columns of flags that are not flags."""
    if are_fractions(unknown[:CELLS_JUDGED]):
        return PROBABILITIES
    rest = "with a flag that is blank or not 0 or 1"
    return Complaint("bad-flag", "row", rest, "Write 0 or 1 for every label", is_miss=True)


def about_lists(fault: Fault, cells: list[str], labels: Sequence[str], is_run: bool) -> Complaint:
    """For the cells of a column of lists that have this fault."""
    if fault is Fault.NULL:
        remedy = "Answer every item. [] is the answer for no label"
        return Complaint("null-answer", "row", "with a null or absent answer", remedy, is_miss=True)
    if fault is Fault.TWO_READINGS:
        rest = "that could be one label with a separator in its name, or several labels"
        return Complaint("ambiguous-list", "list", rest, 'Quote each name, as in ["a, b", "c"]')
    if fault is Fault.VECTOR_LENGTH:
        rest = f"of flags whose length is not {len(labels)}, the number of labels"
        return Complaint("vector-length", "list", rest, "Write the labels' names")
    if are_fractions(cells[:CELLS_JUDGED]):
        return PROBABILITIES
    if not is_run:
        return _unknown("Correct the file or the task's labels")
    mapping = ", or give " + ANY_MAPPING + ". For a word that means no label, " + MAP_TO_NOTHING
    advice = f"Use {listing(labels, LABELS_LISTED)}" + unless_uploaded(mapping, ". [] is the answer for no label")
    return _unknown(advice, is_miss=True)
