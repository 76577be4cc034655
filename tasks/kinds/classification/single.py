"""Tasks in which an item has one label. An answer is its position in the task's list, or MISSING."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, listing
from sharedtask.core.wording import Note
from sharedtask.reading.columns import distinct_cells
from sharedtask.tasks.kinds.cells import AnswerCells, Remarks
from sharedtask.tasks.kinds.classification.common import Classification, vote_weights
from sharedtask.tasks.kinds.classification.counts import OneLabelCounts
from sharedtask.tasks.kinds.classification.distances import IN_A_HIERARCHY, IN_ORDER
from sharedtask.tasks.kinds.classification.doubts import doubt_for_the_positive, doubt_without_labels, positive_remedy
from sharedtask.tasks.kinds.classification.faults import about_blanks, about_unknown_labels
from sharedtask.tasks.kinds.classification.labels import Labels
from sharedtask.tasks.kinds.classification.metrics import FOR_ANY_TASK, FOR_ONE_LABEL, OF_THE_POSITIVE
from sharedtask.tasks.kinds.classification.samples import labelled_texts
from sharedtask.tasks.kinds.measuring import ScoreDoubt
from sharedtask.tasks.kinds.statistics import Metric, Statistics
from sharedtask.tasks.kinds.vocabulary import MISSING
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format

NO_ANSWER = "(no answer)"


class Multiclass(Classification):
    """One of two labels or more."""

    answer = "a label"
    metrics = FOR_ANY_TASK | FOR_ONE_LABEL | IN_A_HIERARCHY | IN_ORDER
    keys = (*Classification.keys, "scoring.distance")
    fewest_labels = 2
    counts = OneLabelCounts

    @property
    def usual_secondary(self) -> Sequence[str]:
        return self._of_the_tasks_sort(("accuracy", "macro_f1", "weighted_f1", "mcc"))

    # Reading and writing.

    def read(self, cell: str) -> str:
        if not self._labels.is_label(cell):
            raise ValueError(cell)
        return self.task.labels[self._labels.code(cell)]

    def from_values(self, values: Sequence[Any]) -> Array:
        code_of = self._code_of
        return np.array([code_of[label] for label in values], dtype=np.int16)

    def values(self, answers: Array) -> list[Any]:
        names = (*self.task.labels, "")  # MISSING is the last of these.
        return [names[code] for code in answers.tolist()]

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array:
        distinct, rows = distinct_cells(cells.table.columns[cells.column])
        codes = {cell: cells.vocabulary.code(cell) for cell in distinct}
        answers: Array = np.array(list(codes.values()), dtype=np.int16)[rows]
        if remarks.is_run:
            remarks.notes += self._respellings(codes)
        if MISSING not in codes.values():
            return answers
        is_blank = np.array([not cell.strip() for cell in distinct])[rows]
        remarks.complain(is_blank, about_blanks(self.task.labels, remarks.is_run))
        unknown = [cell for cell, code in codes.items() if code == MISSING and cell.strip()]
        known = [cell for cell, code in codes.items() if code != MISSING]
        complaint = about_unknown_labels(unknown, known, self.task.labels, remarks.is_run)
        remarks.complain((answers == MISSING) & ~is_blank, complaint, cells.column)
        return answers

    def _respellings(self, codes: Mapping[str, int]) -> list[Note]:
        """A note on the cells that are not the official spelling of the label that they were read as."""
        task = self.task
        official = set(task.labels)
        for form in task.run_formats:
            official.update(form.spellings.values())
        respelled = []
        for cell, code in sorted(codes.items()):
            is_official = cell in official and self.spells(cell, task.labels[code])
            if code != MISSING and not is_official:
                respelled.append(f"{cell!r} as {task.labels[code]}")
        if not respelled:
            return []
        return [Note(f"read {listing(respelled)}", code="respelled-labels")]

    def write(self, answers: Array, form: Format) -> list[Any]:
        return [form.spellings.get(name, name) for name in self.values(answers)]

    def forgives(self, answers: Array) -> bool:
        """A run with no good prediction at all is another scheme, not a poor run."""
        return self.task.format.invalid == "miss" and bool((answers != MISSING).any())

    def empty_answers(self, items: Split) -> Array:
        return np.full(len(items), MISSING, dtype=np.int16)

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        answers: Array = self._random_scores(items, generator).argmax(axis=1)
        return answers

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        labels, texts = labelled_texts(name, items, len(self.task.labels), several=False)
        return np.array(labels, dtype=np.int16).ravel(), texts

    # Comparing and measuring.

    def codes(self, answers: Array) -> Array:
        return np.unique(answers, return_inverse=True)[1].ravel()

    def support(self, answers: Array) -> Array:
        return np.bincount(answers, minlength=len(self.task.labels))

    def has_label(self, answers: Array, code: int) -> Array:
        has_it: Array = answers == code
        return has_it

    def convenient_order(self, gold: Array) -> Array:
        """Items of one class together make the resampled counts sparse."""
        return np.argsort(gold, kind="stable")

    def confusion(self, statistics: Statistics) -> dict[str, dict[str, int]]:
        assert isinstance(statistics, OneLabelCounts)
        cells, cell_of_item = statistics.outcomes
        names = (*self.task.labels, NO_ANSWER)
        sizes = np.bincount(cell_of_item).tolist()
        matrix: dict[str, dict[str, int]] = {label: {} for label in self.task.labels}
        for gold, predicted, size in zip(cells.gold.tolist(), cells.predicted.tolist(), sizes, strict=True):
            matrix[names[gold]][names[predicted]] = size
        return matrix

    def vote(self, runs: Sequence[Array]) -> Array:
        items = np.arange(len(runs[0]))
        votes = np.zeros((len(items), len(self.task.labels) + 1))
        for weight, run in zip(vote_weights(len(runs)), runs, strict=True):
            votes[items, run] += weight
        for_labels = votes[:, :MISSING]
        return np.where(for_labels.any(axis=1), for_labels.argmax(axis=1), MISSING)


class Binary(Multiclass):
    """One of two labels. One may be the `positive`, and a run's scores are that one's."""

    metrics = FOR_ANY_TASK | FOR_ONE_LABEL | IN_A_HIERARCHY | OF_THE_POSITIVE

    @property
    def usual_secondary(self) -> Sequence[str]:
        return ("accuracy", "macro_f1", "f1", "mcc")

    def _size_problems(self) -> Iterator[Problem]:
        if len(self.task.labels) != 2:
            cause = "labels must hold two labels in a binary task"
            yield Problem(cause, 'For more, set kind = "multiclass"', code="number-of-labels")

    def _positive_problems(self) -> Iterator[Problem]:
        if self.task.positive and self.task.positive not in self.task.labels:
            yield self._not_a_label("positive is", self.task.positive)

    @property
    def description(self) -> str:
        if self.task.positive:
            return f"binary; the positive label is {self.task.positive}"
        return "binary"

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Labels:
        return Labels(self.task, mapping, flag_order, booleans=True)

    @property
    def _positive(self) -> int:
        """The positive label's position: by default, the second."""
        return self._code_of.get(self.task.positive, 1)

    @property
    def score_columns(self) -> list[int]:
        return [self._positive]

    def score_names(self, form: Format) -> list[str]:
        return [form.score or "score"]

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        is_positive = self.sample_scores(items, generator)[:, 0] > 0.5
        return np.where(is_positive, self._positive, 1 - self._positive)

    def sample_scores(self, items: int, generator: "np.random.Generator") -> Array:
        return self._random_scores(items, generator)[:, :1]

    @classmethod
    def needs_positive(cls, metric: str) -> bool:
        return metric in OF_THE_POSITIVE or metric == "roc_auc"

    def unmet_need(self, name: str) -> Problem | None:
        if self.needs_positive(name) and not self.task.positive:
            remedy = f"Add positive = one of {', '.join(self.task.labels)}"
            return Problem(f"{name!r} needs the key positive", remedy, code="missing-positive")
        return super().unmet_need(name)

    def metric_named(self, name: str) -> Metric:
        if name in OF_THE_POSITIVE:
            return replace(self.metrics[name], rows=(self._positive,))
        return super().metric_named(name)

    def doubt_about_scores(self, labels: Array | None, scores: Array, column: str) -> ScoreDoubt | None:
        positive = self.task.positive
        if not positive:
            return None
        if labels is None:
            return doubt_without_labels(scores, column, positive_remedy(positive))
        return doubt_for_the_positive(labels == self._positive, scores[:, 0], column, positive)

    @property
    def scores_advice(self) -> str:
        return f"Add a column named score, with the score of {self.task.positive}"
