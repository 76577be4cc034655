"""The kind `soft`. An answer is a row with a probability for each label."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Sheet
from sharedtask.core.errors import Problem, count, listing
from sharedtask.core.wording import Note
from sharedtask.reading.cells import is_number
from sharedtask.reading.columns import distinct_cells
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Remarks
from sharedtask.tasks.kinds.classification.samples import labelled_texts
from sharedtask.tasks.kinds.files import Columns, File
from sharedtask.tasks.kinds.hierarchy import Hierarchy
from sharedtask.tasks.kinds.listed import WithLabels
from sharedtask.tasks.kinds.nested import nested
from sharedtask.tasks.kinds.scale import places, scale_signature, unclear_scale
from sharedtask.tasks.kinds.soft.reading import Probabilities, ProbabilityForms, in_one_column, label_in
from sharedtask.tasks.kinds.statistics import DISTANCE, UNBOUNDED, ItemValues, Metric, Statistics, beyond, mean_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

USUAL_NAMES = dict.fromkeys(["soft_label", "soft_labels", "probabilities", "probs", "distribution"], "label")
LABELS_NAMED = 12
AS_WRITTEN = 1e-3
"""A sum this close to 1 is scored as it stands."""
ROUNDING = 0.005
MOST_ROUNDING = 0.05
"""What rounding to two decimals can do to one probability, and the most that it may explain of a sum."""
VOTERS = 5
NOT_A_NUMBER = Complaint(
    "unreadable-score", "row", "with a probability that is blank, NaN or infinite", "Write a number"
)
OUT_OF_RANGE = Complaint(
    "not-a-probability",
    "row",
    "with a probability below 0 or above 1",
    "Give probabilities, not logits, counts or percentages",
)
WRONG_SUM = Complaint("wrong-sum", "row", "with probabilities that do not sum to 1", "Divide each by their sum")
METRICS = {
    "cross_entropy": Metric("cross-entropy", mean_of("cross_entropy"), ("cross_entropy", "items"), DISTANCE, True),
    "manhattan": Metric("Manhattan distance", mean_of("manhattan"), ("manhattan", "items"), DISTANCE, True),
    "wasserstein": Metric("Wasserstein distance", mean_of("wasserstein"), ("wasserstein", "items"), DISTANCE, True),
    "icm_soft": Metric("ICM-soft", mean_of("icm_soft"), ("icm_soft", "items"), UNBOUNDED),
}


class Soft(WithLabels):
    """They sum to 1, unless the task says that an item may have several labels."""

    answer = "a probability for each label"
    metrics = METRICS
    keys = (
        *("labels", "aliases", "hierarchy"),
        *("scoring.epsilon", "scoring.added", "scoring.sum_to_one", "scoring.distance"),
    )
    fewest_labels = 2
    widened_for = "errors too rare to be in the sample"
    trivial_baseline = "mean"

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        scoring = self.task.scoring
        if not (0 <= scoring.epsilon < 0.5 and 0 <= scoring.added < 0.5 and scoring.epsilon + scoring.added > 0):
            yield Problem("scoring.epsilon and scoring.added must be small, and not both 0", code="bad-scoring")

    # Reading.

    @property
    def usual_names(self) -> Mapping[str, str]:
        return dict.fromkeys((label for label in self.task.labels if not is_number(label)), "other") | USUAL_NAMES

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Probabilities:
        super().vocabulary(None, flag_order)
        return Probabilities(self.task, mapping)

    @cached_property
    def _probabilities(self) -> Probabilities:
        return self.vocabulary()

    def table(self, source: Source, file: File, name: str) -> Table:
        return in_one_column(read_table(source, file.hints, name, own=ProbabilityForms(self.task)), file, self.task)

    def read(self, cell: str) -> list[float]:
        return self._probabilities.read(cell)

    def is_answer(self, cell: str) -> bool:
        return self._probabilities.is_whole_answer(cell)

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        assert isinstance(cells.vocabulary, Probabilities)
        distinct, rows = distinct_cells(cells.table.columns[cells.column])
        numbers = np.zeros((len(distinct), len(self.task.labels)))
        is_read = np.zeros(len(distinct), dtype=bool)
        for position, cell in enumerate(distinct):
            with suppress(ValueError):
                numbers[position] = cells.vocabulary.read(cell)
                is_read[position] = True
        answers = numbers[rows] + 0.0
        is_read = is_read[rows]
        is_finite = np.isfinite(answers).all(axis=1)
        answers[~is_finite] = 0
        is_in_range = ((answers >= 0) & (answers <= 1 + AS_WRITTEN)).all(axis=1)
        remarks.complain(~is_read, self.unreadable(), cells.column)
        remarks.complain(~is_finite, NOT_A_NUMBER, cells.column)
        remarks.complain(~is_in_range, OUT_OF_RANGE, cells.column)
        is_sound = is_read & is_finite & is_in_range
        if self.task.scoring.sum_to_one:
            self._settle_sums(answers, is_sound, remarks, cells.column)
        return answers if is_sound.all() else None

    def _settle_sums(self, answers: Array, is_sound: Array, remarks: Remarks, column: int) -> None:
        """A run's rounded probabilities are rescaled, since a sum above 1 would lower its cross-entropy."""
        sums = answers.sum(axis=1)
        off = np.abs(sums - 1)
        is_wrong = off > min(ROUNDING * len(self.task.labels), MOST_ROUNDING) + AS_WRITTEN
        complaint = WRONG_SUM
        if not remarks.is_run:
            complaint = WRONG_SUM._replace(remedy="If they need not, set sum_to_one = false under [scoring]")
        remarks.complain(is_sound & is_wrong, complaint, column)
        is_rounded = is_sound & ~is_wrong & (off > AS_WRITTEN)
        if remarks.is_run and is_rounded.any():
            answers[is_rounded] /= sums[is_rounded, None]
            text = f"rescaled {count(int(is_rounded.sum()), 'row')} of rounded probabilities to sum to 1"
            remarks.notes.append(Note(text, code="rescaled-probabilities"))

    def unreadable(self) -> Complaint:
        labels = listing(self.task.labels, LABELS_NAMED)
        remedy = f"Give a column for each of {labels}, a list in that order, or an object with those keys"
        return Complaint("unreadable-answer", "row", f"without {self.answer}", remedy)

    def from_values(self, values: Sequence[Any]) -> Array:
        if any(own.keys() != self._code_of.keys() for own in values):
            raise ValueError("other labels")
        return np.array([[own[label] for label in self.task.labels] for own in values], dtype=float)

    def values(self, answers: Array) -> list[Any]:
        return [dict(zip(self.task.labels, row, strict=True)) for row in answers.tolist()]

    @classmethod
    def labels_in(cls, cells: Collection[str]) -> tuple[str, ...]:
        labels: dict[str, None] = {}
        for cell in cells:
            with suppress(ValueError):
                entries = nested(cell)
                labels |= dict.fromkeys(map(str, entries if isinstance(entries, dict) else range(len(entries))))
        return tuple(
            sorted(labels, key=float) if all(is_number(name) and "," not in name for name in labels) else labels
        )

    @classmethod
    def recognises(cls, cells: Collection[str]) -> bool:
        """Lists or objects that sum to 1, and are not all flags."""
        if not all(map(cls(Task("", "soft")).is_answer, cells)):
            return False
        vocabulary = Probabilities(Task("", "soft", cls.labels_in(cells)))
        try:
            numbers = np.array(list(map(vocabulary.read, cells)), ndmin=2)
        except ValueError:
            return False
        return are_distributions(numbers)

    # Writing.

    def _codes_of(self, columns: Collection[str]) -> dict[str, int]:
        """The label of each column that is named for one."""
        return {name: found[1] for name in columns if (found := label_in(name, self._probabilities))}

    def is_spread_over(self, columns: Collection[str]) -> bool:
        return len(set(self._codes_of(columns).values())) == len(self.task.labels)

    def official_columns(self, form: Format) -> tuple[str, ...]:
        if form.columns or form.label or form.is_json:
            return super().official_columns(form)
        return (*form.id_columns, *self.task.labels)

    def write(self, answers: Array, form: Format) -> list[Any]:
        if form.is_json:
            return self.values(answers)
        return list(map(str, answers.tolist()))

    def own_columns(self, form: Format, items: Split, answers: Array) -> Columns:
        """Beside a column for each label, one that is called hard or label gets the likeliest."""
        if not self.is_spread_over(form.columns):
            return {}
        columns: Columns = {name: answers[:, code].tolist() for name, code in self._codes_of(form.columns).items()}
        likeliest = [self.task.labels[code] for code in answers.argmax(axis=1).tolist()]
        hard: Columns = {
            name: likeliest for name in form.columns if name.startswith("hard") or name in ("label", form.label)
        }
        return hard | columns

    def items_suffix(self, items: Split) -> str:
        return ".csv" if items.labels is None else ".jsonl"

    # Measuring.

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> ItemValues:
        scoring = self.task.scoring
        guarded = np.clip(labels, scoring.epsilon, 1 - scoring.epsilon) + scoring.added
        scale = places(self.task)
        order = np.argsort(scale)
        carried = np.cumsum((labels - gold)[:, order], axis=1)[:, :-1]
        fields = {
            "cross_entropy": -(gold * np.log(guarded)).sum(axis=1),
            "manhattan": np.abs(labels - gold).sum(axis=1),
            "wasserstein": np.abs(carried) @ np.diff(scale[order]),
        }
        worst = max(beyond(fields["cross_entropy"]), 1)
        extremes = {"cross_entropy": [0, worst], "manhattan": [0, 2], "wasserstein": [0, np.ptp(scale)]}
        if "icm_soft" in self.metric_names:
            from sharedtask.tasks.kinds.soft.information import icm_soft

            fields["icm_soft"] = icm_soft(Hierarchy(self.task), gold, labels)
            extremes["icm_soft"] = [-beyond(fields["icm_soft"]), fields["icm_soft"].max()]
        return ItemValues(fields, {field: np.array(values) for field, values in extremes.items()})

    def unmet_need(self, name: str) -> Problem | None:
        if name in ("cross_entropy", "wasserstein") and not self.task.scoring.sum_to_one:
            return Problem(f"{name!r} needs probabilities that sum to 1", code="bad-scoring")
        if name == "wasserstein":
            return unclear_scale(self.task, name)
        return None

    @property
    def usual_secondary(self) -> Sequence[str]:
        return ("cross_entropy", "manhattan")

    @property
    def alternatives(self) -> Sequence[str]:
        return ("cross_entropy", "manhattan")

    def details(self, gold: Array, labels: Array, statistics: Statistics) -> Sequence[Sheet]:
        columns = [gold.mean(axis=0), labels.mean(axis=0), np.abs(labels - gold).mean(axis=0)]
        rows = [
            [label, *figures] for label, figures in zip(self.task.labels, np.transpose(columns).tolist(), strict=True)
        ]
        return [Sheet(["label", "mean gold", "mean answer", "MAE"], rows, "Probabilities against gold")]

    def suspicions(self, gold: Array, labels: Array) -> Sequence[Note]:
        impossible = int(((labels == 0) & (gold > 0)).any(axis=1).sum())
        if not impossible or self.task.metric != "cross_entropy":
            return ()
        text = f"on {count(impossible, 'item')} it gives 0 to a label that the gold has, so epsilon weighs on its score"
        return [Note(text, code="zero-probabilities")]

    @property
    def signature(self) -> dict[str, str]:
        if self.task.metric == "cross_entropy":
            return self.choices("epsilon", "added")
        if self.task.metric == "wasserstein":
            return scale_signature(self.task)
        if self.task.metric == "icm_soft":
            return Hierarchy(self.task).signature
        return {}

    @property
    def method(self) -> str:
        scoring = self.task.scoring
        if self.task.metric != "cross_entropy":
            return super().method
        guard = f"each probability is kept {scoring.epsilon:g} from 0 and 1, and then {scoring.added:g} is added"
        return f", in nats; {guard}{super().method}"

    # Comparing answers.

    @property
    def counted_labels(self) -> tuple[str, ...]:
        return ()

    def has_label(self, answers: Array, code: int) -> Array:
        is_likeliest: Array = answers.argmax(axis=1) == code
        return is_likeliest

    def fingerprint(self, gold: Array) -> bytes:
        return gold.astype("<f8").tobytes()

    def classes(self, answers: Array) -> Array:
        classes: Array = np.unique(answers.argmax(axis=1), return_inverse=True)[1]
        return classes

    def magnitudes(self, answers: Array) -> Array | None:
        return answers[:, 0] if len(self.task.labels) == 2 else None

    def spells(self, text: str, value: Any) -> bool:
        return bool(self.task.aliases.get(text, text) == max(value, key=value.get))

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        size = len(self.task.labels)
        hundredths = generator.multinomial(100, generator.dirichlet(np.ones(size), items))
        shares: Array = hundredths / 100
        return shares

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        """Most of a few voters give an item the label that its words are about."""
        size = len(self.task.labels)
        labels, texts = labelled_texts(name, items, size, several=True)
        dissent, _ = labelled_texts(f"{name} dissent", items, size, several=True)
        votes = [(own * VOTERS)[: VOTERS - len(other)] + other for own, other in zip(labels, dissent, strict=True)]
        return np.array([np.bincount(own, minlength=size) for own in votes]) / VOTERS, texts

    def trivial_answer(self, known: Array) -> Array:
        mean: Array = known.mean(axis=0, keepdims=True)
        return mean

    def spoken(self, value: Any) -> str:
        return listing(f"{label} {probability:.2f}" for label, probability in value.items())


def are_distributions(numbers: Array) -> bool:
    """Whether each row sums to 1, and some number is neither 0 nor 1."""
    if numbers.shape[1] < 2 or not (numbers >= 0).all():
        return False
    return bool((np.abs(numbers.sum(axis=1) - 1) < MOST_ROUNDING).all() and (numbers % 1).any())
