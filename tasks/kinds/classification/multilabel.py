"""Tasks in which an item has any number of the labels. An answer is a row with a flag for each."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.core.wording import Note
from sharedtask.reading.cells import flag
from sharedtask.reading.columns import distinct_cells
from sharedtask.tasks.kinds.cells import AnswerCells, Remarks
from sharedtask.tasks.kinds.classification.common import Classification, vote_weights
from sharedtask.tasks.kinds.classification.counts import LabelSetCounts
from sharedtask.tasks.kinds.classification.distances import IN_A_HIERARCHY
from sharedtask.tasks.kinds.classification.faults import RANKINGS, about_flags, about_lists
from sharedtask.tasks.kinds.classification.labels import LabelLists
from sharedtask.tasks.kinds.classification.lists import Fault, Listed, list_text
from sharedtask.tasks.kinds.classification.metrics import FOR_ANY_TASK, FOR_LABEL_SETS
from sharedtask.tasks.kinds.classification.samples import labelled_texts
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format

AUDITED_LABELS = 30
"""The leak audit looks at this many of the commonest labels one by one."""


class Multilabel(Classification):
    """A file has a column of flags for each label, or one column of lists."""

    answer = "a list of labels"
    metrics = FOR_ANY_TASK | FOR_LABEL_SETS | IN_A_HIERARCHY
    several = True
    fewest_labels = 1
    counts = LabelSetCounts

    @property
    def usual_secondary(self) -> Sequence[str]:
        return self._of_the_tasks_sort(("macro_f1", "micro_f1", "samples_f1", "hamming_loss", "exact_match"))

    def _size_problems(self) -> Iterator[Problem]:
        yield from super()._size_problems()
        if set(self.task.labels) == {"0", "1"}:
            cause = "labels 0 and 1 cannot be told from flags in a multi-label task"
            yield Problem(cause, "Give them names", code="labels-like-flags")

    # Reading and writing.

    @property
    def flag_columns(self) -> tuple[str, ...]:
        return self.task.labels

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> LabelLists:
        return LabelLists(self.task, mapping, flag_order)

    def read(self, cell: str) -> list[str]:
        assert isinstance(self._labels, LabelLists)
        listed = self._labels.listed(cell)
        if listed.fault or listed.vector:
            raise ValueError(cell)
        return [self.task.labels[code] for code in sorted(set(listed.codes))]

    def from_values(self, values: Sequence[Any]) -> Array:
        code_of = self._code_of
        return self._flags_of([[code_of[label] for label in names] for names in values])

    def _flags_of(self, lists: Sequence[Sequence[int]]) -> Array:
        flags = np.zeros((len(lists), len(self.task.labels)), dtype=bool)
        for row, codes in enumerate(lists):
            flags[row, list(codes)] = True
        return flags

    def values(self, answers: Array) -> list[Any]:
        return [list(compress(self.task.labels, row)) for row in answers.tolist()]

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array:
        if cells.flags:
            return _parse_flags(cells, remarks)
        return self._parse_lists(cells, remarks)

    def _parse_lists(self, cells: AnswerCells, remarks: Remarks) -> Array:
        labels = cells.vocabulary
        assert isinstance(labels, LabelLists)
        distinct, rows = distinct_cells(cells.table.columns[cells.column])
        has_tabs = any("\t" in cell.strip() for cell in distinct)  # Then they separate the labels in every cell.
        lists = [labels.listed(cell + "\t" if has_tabs else cell) for cell in distinct]
        flags = self._flags_of([_codes_in(listed, labels.flag_order) for listed in lists])
        has_vectors = any(listed.vector for listed in lists)
        if has_vectors:
            remarks.unordered_flags = not labels.flag_order and len(labels.names) > 1
        elif flags.all() and len({listed.codes for listed in lists}) > 1:
            remarks.complain(np.ones(len(rows), dtype=bool), RANKINGS)
        for fault in Fault:
            is_faulty = [listed.fault is fault for listed in lists]
            if any(is_faulty):
                complaint = about_lists(fault, list(compress(distinct, is_faulty)), labels.names, remarks.is_run)
                remarks.complain(np.array(is_faulty)[rows], complaint, cells.column)
        answers: Array = flags[rows]
        return answers

    def write(self, answers: Array, form: Format) -> list[Any]:
        if form.flag_order:
            places = [self._code_of[name] for name in form.flag_order]
            vectors: list[Any] = answers[:, places].astype(int).tolist()
            return vectors if form.is_json else list(map(str, vectors))
        lists = self.values(answers)
        if form.is_json:
            return lists
        empty = "[]" if len(form.columns) == 1 else ""  # A blank line is too easily lost.
        return [list_text(names, self.task.labels) or empty for names in lists]

    def forgives(self, answers: Array) -> bool:
        """A run with no good prediction at all is another scheme, not a poor run."""
        return self.task.format.invalid == "miss" and bool(answers.any())

    def empty_answers(self, items: Split) -> Array:
        return np.zeros((len(items), len(self.task.labels)), dtype=bool)

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        return self._random_scores(items, generator) > 0.5

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        labels, texts = labelled_texts(name, items, len(self.task.labels), several=True)
        return self._flags_of(labels), texts

    def trivial_answer(self, known: Array) -> Array:
        answer: Array = known.mean(axis=0, keepdims=True) > 0.5
        return answer

    def spoken(self, value: Any) -> str:
        return ", ".join(value) or "no label"

    # Comparing and measuring.

    def codes(self, answers: Array) -> Array:
        packed = np.ascontiguousarray(np.packbits(answers, axis=1))
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        codes: Array = np.unique(keys, return_inverse=True)[1].ravel()
        return codes

    def traits(self, answers: Array) -> Sequence[Array]:
        commonest = np.argsort(-self.support(answers), kind="stable")[:AUDITED_LABELS]
        return [answers[:, code].astype(int) for code in commonest]

    def support(self, answers: Array) -> Array:
        sizes: Array = answers.sum(axis=0)
        return sizes

    def has_label(self, answers: Array, code: int) -> Array:
        return answers[:, code]

    def spells(self, text: str, value: Any) -> bool:
        return self.task.aliases.get(text, text) in value

    def vote(self, runs: Sequence[Array]) -> Array:
        weights = vote_weights(len(runs))
        votes = np.zeros(runs[0].shape)
        for weight, run in zip(weights, runs, strict=True):
            votes[run] += weight
        return votes > sum(weights) / 2


def _codes_in(listed: Listed, flag_order: Sequence[int]) -> Sequence[int]:
    if listed.vector and flag_order:
        return [flag_order[place] for place in listed.codes]
    return listed.codes


def _parse_flags(cells: AnswerCells, remarks: Remarks) -> Array:
    table = cells.table
    answers = np.zeros((len(table), len(cells.flags)), dtype=bool)
    is_bad = np.zeros(len(table), dtype=bool)
    bad_columns = []
    spellings: dict[str, bool | None] = {}
    for code, column in enumerate(cells.flags):
        distinct, rows = distinct_cells(table.columns[column])
        flags = list(map(flag, distinct))
        spellings.update(zip(distinct, flags, strict=True))
        answers[:, code] = np.array([value is True for value in flags], dtype=bool)[rows]
        if None in flags:
            is_bad |= np.array([value is None for value in flags])[rows]
            bad_columns.append(column)
    if bad_columns:
        unknown = [cell for cell, value in spellings.items() if value is None]
        remarks.complain(is_bad, about_flags(unknown), bad_columns[0])
    elif spellings.keys() - {"0", "1"}:
        remarks.notes.append(Note("read other spellings of the flags as 0 and 1", code="respelled-flags"))
    return answers
