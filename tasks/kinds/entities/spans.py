"""Tasks in which an answer is some characters of the item's text, with labels if the task has any."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array, objects
from sharedtask.core.errors import Problem
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Misfit, Remarks
from sharedtask.tasks.kinds.entities.common import OF_ENTITIES, Marking
from sharedtask.tasks.kinds.entities.counts import Entities
from sharedtask.tasks.kinds.entities.offsets import BadSpans, SpanLists, are_offsets, joined, listed_in, spans_in
from sharedtask.tasks.kinds.files import File
from sharedtask.tasks.kinds.nested import ListsOnLines, is_nested, nested
from sharedtask.tasks.kinds.statistics import FRACTION, Combined, ItemValues, Metric, Statistics, Totals, mean_of, ratio
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format

USUAL_NAMES = dict.fromkeys(["spans", "span", "offsets", "entities"], "label")
BYTES_FOR_A_CHARACTER = 12
SHORTEST_WORD = 3
FEWEST_PAIRS = 3
PAST_THE_TEXT = Complaint(
    "offset-past-text",
    "row",
    "with an offset past the end of the text",
    "Count code points from 0 in the text as it was given, not bytes or UTF-16 units",
    is_miss=True,
)
ONE_PAIR = Complaint(
    "ambiguous-pair",
    "row",
    "with two numbers that could be two offsets or one span's start and end",
    "Write a span as [[start, end]], and two single characters as [[3, 4], [8, 9]]",
)


def _pooled_f1(totals: Totals) -> Array:
    return ratio(2 * totals["shared"][0], totals["marked"][0])


def _pooled_iou(totals: Totals) -> Array:
    return ratio(totals["shared"][0], totals["marked"][0] - totals["shared"][0])


OF_CHARACTERS = {
    "char_f1": Metric("character F1", mean_of("char_f1"), ("char_f1", "items"), FRACTION),
    "char_iou": Metric("character IoU", mean_of("char_iou"), ("char_iou", "items"), FRACTION),
}
POOLED = {"char_f1": _pooled_f1, "char_iou": _pooled_iou}
EXTREMES = {"char_f1": [0, 1], "char_iou": [0, 1], "shared": [0, 1], "marked": [1, 2]}


class Spans(Marking):
    """An answer is `Entities` whose bounds count code points."""

    answer = "a list of spans"
    metrics = OF_CHARACTERS | OF_ENTITIES
    has_labels = False
    keys = (
        *("labels", "scored_labels", "aliases", 'format.invalid = "miss"', "format.missing", "format.offsets"),
        *("scoring.overlap", "scoring.both_empty", "scoring.average"),
    )
    fewest_labels = 0

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not 0 <= self.task.scoring.both_empty <= 1:
            yield Problem("scoring.both_empty must be from 0 to 1", code="bad-scoring")
        if len(self.task.labels) > 1 and any(form.offsets for form in self.task.run_formats):
            yield Problem("format.offsets has no room for labels", "Remove it", code="key-of-another-kind")

    # Reading and writing.

    @property
    def usual_names(self) -> Mapping[str, str]:
        return USUAL_NAMES

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> SpanLists:
        super().vocabulary(None, flag_order)
        return SpanLists(self.task, mapping)

    @cached_property
    def _lists(self) -> SpanLists:
        return self.vocabulary()

    def table(self, source: Source, file: File, name: str) -> Table:
        """Offsets count every character of the organisers' texts."""
        return read_table(source, file.hints._replace(verbatim=not file.is_run), name, own=ListsOnLines())

    def read(self, cell: str) -> list[Any]:
        return [list(span) for span in spans_in(listed_in(cell))]

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        assert isinstance(cells.vocabulary, SpanLists)
        column = cells.table.columns[cells.column]
        answers = np.empty(len(column), dtype=object)
        bad_rows = defaultdict(list)
        pairs = []
        for row, cell in enumerate(column):
            try:
                entries = listed_in(cell) if cell.strip() else []
                answers[row] = cells.vocabulary.entities(entries)
            except BadSpans as bad:
                bad_rows[bad.complaint].append(row)
                continue
            if len(entries) == 2 and len(answers[row]) == 2 and are_offsets(entries):
                pairs.append(row)
        if pairs and 2 * len(pairs) > np.count_nonzero(answers):
            bad_rows[ONE_PAIR] = pairs
        for complaint, rows in bad_rows.items():
            remarks.complain(np.isin(np.arange(len(column)), rows), complaint, cells.column)
        return None if bad_rows else answers

    def from_values(self, values: Sequence[Any]) -> Array:
        return objects(list(map(self._lists.entities, values)))

    def values(self, answers: Array) -> list[Any]:
        if not self.task.labels:
            return [[[start, end] for start, end, _ in spans] for spans in answers]
        return [[[start, end, self.task.labels[code]] for start, end, code in spans] for spans in answers]

    def write(self, answers: Array, form: Format) -> list[Any]:
        lists = self.values(answers)
        if form.offsets and not self.task.labels:
            lists = [[offset for start, end in spans for offset in range(start, end)] for spans in lists]
        return lists if form.is_json else [json.dumps(spans, ensure_ascii=False) for spans in lists]

    @classmethod
    def labels_in(cls, cells: Collection[str]) -> tuple[str, ...]:
        spellings: dict[str, str] = {}
        for cell in cells:
            with suppress(BadSpans):
                for _, _, label in spans_in(listed_in(cell)):
                    spellings.setdefault(label.casefold(), label)
        return tuple(sorted(filter(None, spellings.values())))

    @classmethod
    def written_like(cls, cells: Collection[str], form: Format) -> Format:
        return replace(
            form, offsets=any(are_offsets(nested(cell)) for cell in cells if cell.startswith("[") and is_nested(cell))
        )

    @classmethod
    def recognises(cls, cells: Collection[str]) -> bool:
        """A list of numbers may as well be labels, unless nearly all of them run on as the letters of words do."""
        try:
            lists = [entries for entries in map(listed_in, cells) if entries]
            spans = [span for entries in lists for span in spans_in(entries)]
        except BadSpans:
            return False
        if not any(map(are_offsets, lists)):
            return bool(spans)
        words = [span for span in spans if span[1] - span[0] >= SHORTEST_WORD]
        return len(words) >= FEWEST_PAIRS and len(words) > 0.8 * len(spans)

    def misfits(self, answers: Array, items: Split, *, is_run: bool) -> Iterator[Misfit]:
        if items.texts is not None:
            ends = [max((end for _, end, _ in spans), default=0) for spans in answers]
            yield Misfit(np.greater(ends, list(map(len, items.texts))), PAST_THE_TEXT)

    def empty_answers(self, items: Split) -> Array:
        return objects([()] * len(items))

    def bytes_for_answers(self, items: Split) -> int:
        return BYTES_FOR_A_CHARACTER * sum(map(len, items.texts or ()))

    def items_suffix(self, items: Split) -> str:
        return ".jsonl"

    # Measuring.

    def entities(self, answers: Array) -> Sequence[Entities]:
        return list(answers)

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> Statistics:
        counts = np.array([self._characters(*pair) for pair in zip(gold, labels, strict=True)])
        shared, marked = counts.T
        is_empty = marked == 0
        fields = {
            "char_f1": np.where(is_empty, self.task.scoring.both_empty, ratio(2 * shared, marked)),
            "char_iou": np.where(is_empty, self.task.scoring.both_empty, ratio(shared, marked - shared)),
            "shared": shared,
            "marked": marked,
        }
        characters = ItemValues(fields, {field: np.array(values) for field, values in EXTREMES.items()})
        if not self.task.labels:
            return characters
        return Combined(self.entity_counts(gold, labels), characters, extra_decides=self.task.metric in OF_CHARACTERS)

    def _characters(self, gold: Entities, run: Entities) -> tuple[int, int]:
        """How many both mark, and how many each marks, added up. A character counts once for each of its labels."""
        if self.task.labels:
            gold = joined(gold)
            run = joined(run)
        marked = _size(gold) + _size(run)
        if gold == run:
            return marked // 2, marked
        if not gold or not run:
            return 0, marked
        return marked - _size(joined(gold + run)), marked

    def metric_named(self, name: str) -> Metric:
        if name in POOLED and self.task.scoring.average == "pooled":
            return replace(self.metrics[name], formula=POOLED[name], fields=("shared", "marked"))
        return super().metric_named(name)

    def unmet_need(self, name: str) -> Problem | None:
        if name in OF_ENTITIES and not self.task.labels:
            return Problem(f"{name!r} needs the key labels", "List one label or more", code="missing-labels")
        return None

    def label_scores(self, statistics: Statistics) -> dict[str, dict[str, float]]:
        return super().label_scores(statistics) if self.task.labels else {}

    @property
    def usual_secondary(self) -> Sequence[str]:
        return ("char_f1", "char_iou", "micro_f1", "macro_f1", "overlap_f1")

    @property
    def alternatives(self) -> Sequence[str]:
        return self.usual_secondary

    @property
    def signature(self) -> dict[str, str]:
        if self.task.metric in OF_CHARACTERS:
            return self.choices("average", "both_empty")
        if self.task.metric == "overlap_f1":
            return self.choices("overlap")
        return super().signature

    @property
    def method(self) -> str:
        if self.task.metric not in OF_CHARACTERS:
            return super().method
        if self.task.scoring.average == "pooled":
            return ", pooled over the characters of all the items"
        return f", as a mean over items; one with nothing marked on either side scores {self.task.scoring.both_empty:g}"

    # Made-up data.

    def _marking(self, words: list[str], entities: Entities) -> Entities:
        return _in_characters(" ".join(words), entities)

    def sample_for(self, items: Split, generator: "np.random.Generator") -> Array:
        texts = items.texts or [""] * len(items)
        answers = [_in_characters(text, self._random_entities(len(text.split()), generator.random)) for text in texts]
        return objects(answers)


def _size(spans: Entities) -> int:
    return sum(end - start for start, end, _ in spans)


def _in_characters(text: str, of_words: Entities) -> Entities:
    words = [match.span() for match in re.finditer(r"\S+", text)]
    return tuple((words[start][0], words[end - 1][1], code) for start, end, code in of_words)
