"""Reading spans of characters: a list of offsets, or of pairs or objects. An end is outside its span."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sharedtask.core import limits
from sharedtask.core.errors import listing
from sharedtask.tasks.kinds.cells import Complaint
from sharedtask.tasks.kinds.classification.labels import Labels
from sharedtask.tasks.kinds.entities.counts import Entities, Entity
from sharedtask.tasks.kinds.nested import OPENINGS, nested
from sharedtask.tasks.kinds.vocabulary import MISSING, Vocabulary
from sharedtask.tasks.task import Task

LABELS_NAMED = 12
PLAIN_NUMBERS = re.compile(r"\[[\d, ]*\]")
START_KEYS = ("start", "begin", "start_char", "start_offset")
END_KEYS = ("end", "end_char", "end_offset")
LABEL_KEYS = ("label", "type", "entity_group", "entity", "tag", "category", "class", "technique")
NOT_SPANS = Complaint(
    "unreadable-answer",
    "row",
    "without a list of spans",
    "Write [[start, end], ...] or a list of offsets, and [] for none",
)
BAD_OFFSET = Complaint(
    "bad-offset", "row", "with an offset that is not a whole number from 0", "Count code points from 0"
)
BACKWARDS = Complaint(
    "empty-span",
    "row",
    "with a span that does not end after its start",
    "An end is the offset after the last character",
)
PROBABILITIES = Complaint(
    "soft-spans", "row", "with a probability for a span", "Apply a threshold, and list the spans alone"
)
NO_LABEL = Complaint("unlabelled-span", "row", "with a span that has no label", "Write each as [start, end, label]")
Span = tuple[int, int, str]
"""As it was written. Its label is empty if it has none."""


class BadSpans(ValueError):
    """A cell that is no answer, and why."""

    def __init__(self, complaint: Complaint) -> None:
        self.complaint = complaint


def listed_in(cell: str) -> list[Any]:
    """The entries of a cell's list."""
    try:
        entries = nested(cell)
    except ValueError as error:
        raise BadSpans(NOT_SPANS) from error
    if not isinstance(entries, list):
        raise BadSpans(NOT_SPANS)
    return entries


def are_offsets(entries: list[Any]) -> bool:
    """Whether they are single characters."""
    return bool(entries) and not isinstance(entries[0], list | tuple | dict)


def spans_in(entries: list[Any]) -> list[Span]:
    """Offsets that follow each other become one span."""
    if are_offsets(entries):
        return [(start, end, "") for start, end in _runs_of(entries)]
    return list(map(_span, entries))


def _runs_of(entries: list[Any]) -> Iterable[tuple[int, int]]:
    is_plain = set(map(type, entries)) == {int} and min(entries) >= 0 and max(entries) < limits.FILE_BYTES
    if is_plain and entries == list(range(entries[0], entries[0] + len(entries))):  # One word, as most are.
        return [(entries[0], entries[-1] + 1)]
    offsets = set(entries) if is_plain else set(map(_offset, entries))
    starts = sorted(offset for offset in offsets if offset - 1 not in offsets)
    ends = sorted(offset + 1 for offset in offsets if offset + 1 not in offsets)
    return zip(starts, ends, strict=True)


def _offset(value: Any) -> int:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadSpans(BAD_OFFSET) from error
    if isinstance(value, bool) or not number.is_integer() or not 0 <= number <= limits.FILE_BYTES:
        raise BadSpans(BAD_OFFSET)
    return int(number)


def _span(entry: Any) -> Span:
    if isinstance(entry, dict):
        if "prob" in entry or "probability" in entry:
            raise BadSpans(PROBABILITIES)
        entry = [_first_of(entry, keys) for keys in (START_KEYS, END_KEYS, LABEL_KEYS)]
    if not isinstance(entry, list | tuple) or len(entry) not in (2, 3) or "" in entry[:2]:
        raise BadSpans(NOT_SPANS)
    start, end = map(_offset, entry[:2])
    if end <= start:
        raise BadSpans(BACKWARDS)
    return start, end, str(entry[2]) if len(entry) == 3 else ""


def _first_of(entry: dict[Any, Any], keys: tuple[str, ...]) -> Any:
    return next((entry[key] for key in keys if key in entry), "")


def joined(entities: Iterable[Entity]) -> Entities:
    """Those of one label that overlap or touch become one."""
    spans: list[Entity] = []
    for start, end, label in sorted(entities, key=lambda entity: (entity[2], entity[0])):
        if spans and spans[-1][2] == label and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), label)
        else:
            spans.append((start, end, label))
    return tuple(spans)


class SpanLists(Vocabulary):
    """In a task without labels every span has the label 0, and the characters are a set."""

    lists = True

    def __init__(self, task: Task, mapping: Mapping[str, str] | None = None) -> None:
        self._labels = Labels(task, mapping)

    def is_whole_answer(self, cell: str) -> bool:
        if not cell.lstrip().startswith(OPENINGS):
            return False
        if PLAIN_NUMBERS.fullmatch(cell):
            return True
        try:
            spans_in(listed_in(cell))
        except BadSpans as bad:
            return bad.complaint is not NOT_SPANS and '"' not in cell and "'" not in cell
        return True

    def entities(self, entries: list[Any]) -> Entities:
        """The answer that a cell's entries give."""
        spans = spans_in(entries)
        if not self._labels.names and are_offsets(entries):
            return tuple((start, end, 0) for start, end, _ in spans)
        if not self._labels.names:
            return joined((start, end, 0) for start, end, _ in spans)
        return tuple(sorted({(start, end, self._code(label)) for start, end, label in spans}))

    def _code(self, label: str) -> int:
        if not label and len(self._labels.names) == 1:
            return 0
        if not label:
            raise BadSpans(NO_LABEL)
        code = self._labels.code(label)
        if code == MISSING:
            remedy = f"Use {listing(self._labels.names, LABELS_NAMED)}"
            raise BadSpans(Complaint("unknown-labels", "row", "with a label that the task does not have", remedy))
        return code
