"""What a kind of task must say, and what it may. `docs/contributing.md` shows how to add one."""

import json
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.reading.columns import distinct_cells
from sharedtask.tasks.kinds.files import Files
from sharedtask.tasks.kinds.measuring import Measuring
from sharedtask.tasks.kinds.notation import Notation
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Scoring, Task

FILLERS = ("today", "small", "bright", "quiet", "often", "window", "yellow", "morning", "seven", "gentle", "paper")
WORDS_IN_A_SAMPLE = 5
FEW_GRADES = 11
BANDS = 4
NUMBER = r"(?<![\d.])(?:(?<!\w)-)?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?"


class Kind(Notation, Files, Measuring):
    """A kind, bound to one task. It gives `answer`, `metrics`, `read`, `sample` and `statistics`.

    All else has a default that suits answers which come from no list. A kind imports nothing heavier than NumPy,
    so that a Codabench bundle can carry it.
    """

    has_labels: ClassVar[bool] = False
    """Whether a task of this kind lists its `labels`."""
    classifies: ClassVar[bool] = False
    """Whether an answer is one of them, or a set of them."""
    several: ClassVar[bool] = False
    """Whether it is a set."""
    keys: ClassVar[Collection[str]] = ()
    """Which it takes of the keys that are only for some kinds."""
    follows_from_texts: ClassVar[bool] = False
    """Whether an answer is made of its item's text, so that finding it there is no leak."""

    def __init__(self, task: Task) -> None:
        self.task = task

    # The task file.

    def foreign_keys(self) -> Iterator[Problem]:
        """A problem for each key that is only for other kinds."""
        task = self.task
        given = {
            "labels": task.labels,
            "positive": task.positive,
            "scored_labels": task.scored_labels,
            "aliases": task.aliases,
            "hierarchy": task.hierarchy,
            "format.score": any(form.score for form in task.run_formats),
            'format.invalid = "miss"': any(form.invalid == "miss" for form in task.run_formats),
            "format.missing": any(form.missing == "empty" for form in task.run_formats),
            "format.offsets": any(form.offsets for form in task.run_formats),
            "a list of gold files": any(spec.more_gold for spec in task.splits.values()),
        }
        given |= {f"scoring.{key}": True for key in as_table(task.scoring) if key != "plugins"}
        for key, is_given in given.items():
            if is_given and key not in self.keys:
                cause = f"{key} is not for a {task.kind} task, whose answer is {self.answer}"
                remedy = "Remove it. format.label names the column of answers" if "label" in key else "Remove it"
                yield Problem(cause, remedy, code="key-of-another-kind")

    def problems(self) -> Iterator[Problem]:
        """What is wrong with the values of the keys that it takes."""
        return iter(())

    @property
    def description(self) -> str:
        """The kind, in the table of rules."""
        return f"{self.task.kind}; an answer is {self.answer}"

    def shipped_scoring(self, items: Split) -> Scoring:
        """The choices for a kit or a bundle, which has neither the gold file nor the plug-ins."""
        return replace(self.task.scoring, plugins=tuple(self.plugin_names))

    # Made-up data.

    @abstractmethod
    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        """Random answers."""

    def sample_for(self, items: Split, generator: "np.random.Generator") -> Array:
        """Random answers that fit these items, drawn without a look at their gold."""
        return self.sample(len(items), generator)

    def guesses(self, gold: Array, generator: "np.random.Generator") -> Array:
        """The answers of a simulated run that knows only what answers are like."""
        shuffled: Array = gold[generator.permutation(len(gold))]
        return shuffled

    def sample_scores(self, items: int, generator: "np.random.Generator") -> Array | None:
        """The scores that go with the `sample` from an equal generator, if a run may have scores."""
        return None

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        """The gold and the harmless texts of the synthetic split of this name."""
        generator = np.random.default_rng(list(name.encode()))
        gold = self.sample(items, generator)
        words = generator.choice(FILLERS, (items, WORDS_IN_A_SAMPLE))
        return gold, [" ".join(row) for row in words.tolist()]

    def sample_split(self, split: Split) -> Split:
        """The synthetic split, with whatever this kind's items have beside their texts."""
        return split

    trivial_baseline: ClassVar[str] = "majority"

    def trivial_answer(self, known: Array) -> Array:
        """An array of the one answer that the `trivial_baseline` always gives, having seen these."""
        codes = self.codes(known)
        commonest = np.bincount(codes).argmax()
        answer: Array = known[codes == commonest][:1]
        return answer

    def trivial_answers(self, known: Array, items: Split) -> Array:
        """The run of the `trivial_baseline`."""
        return self.trivial_answer(known).repeat(len(items), axis=0)

    def spoken(self, value: Any) -> str:
        """One of `values`, in a sentence."""
        return str(value)

    # Comparing answers.

    def fingerprint(self, gold: Array) -> bytes:
        """What the gold's hash is made from. Once a kind is released, this may never change."""
        return json.dumps(self.values(gold)).encode()

    def same(self, one: Array, other: Array) -> Array:
        """For each item, whether both give it the same whole answer."""
        equal: Array = (one == other).reshape(len(one), -1).all(axis=1)
        return equal

    def codes(self, answers: Array) -> Array:
        """A number from 0 for each distinct answer."""
        written = [json.dumps(value) for value in self.values(answers)]
        _, codes = distinct_cells(written)
        return codes

    @property
    def counted_labels(self) -> tuple[str, ...]:
        """The task's labels, if each has a score of its own."""
        return self.task.labels

    def support(self, answers: Array) -> Array:
        """How many items have each of the `counted_labels`."""
        sizes = [self.has_label(answers, code).sum() for code in range(len(self.counted_labels))]
        return np.array(sizes, dtype=int)

    def has_label(self, answers: Array, code: int) -> Array:
        """For each item, whether it has the label at this position of the task's."""
        return np.zeros(len(answers), dtype=bool)

    # The leak audit.

    def giveaway(self, split: Split) -> tuple[str, str] | None:
        """A leak that only this kind can see: whether it is through "ids" or "texts", and how."""
        return None

    def magnitudes(self, answers: Array) -> Array | None:
        """Each answer's place on a scale, if answers can be near each other. By default, its first number."""
        if self.classifies or not np.issubdtype(answers.dtype, np.number):
            return None
        first: Array = answers.reshape(len(answers), -1)[:, 0]
        return first

    def classes(self, answers: Array) -> Array:
        """A number from 0 for each class of like answers. Ids, texts and the order of rows must not tell it.

        On a scale, that is each grade if there are few, and otherwise bands of about equal size.
        """
        magnitudes = self.magnitudes(answers)
        if magnitudes is None:
            return self.codes(answers)
        grades, grade = np.unique(magnitudes, return_inverse=True)
        if len(grades) <= FEW_GRADES:
            return grade
        edges = np.quantile(magnitudes, np.arange(1, BANDS) / BANDS)
        return np.unique(np.searchsorted(edges, magnitudes), return_inverse=True)[1]

    def traits(self, answers: Array) -> Sequence[Array]:
        """Other ways to divide the answers, which they must not tell either."""
        magnitudes = self.magnitudes(answers)
        if magnitudes is None:
            return ()
        return [(magnitudes > np.median(magnitudes)).astype(int)]

    @property
    def answer_pattern(self) -> str:
        """A regular expression without groups, for what may spell an answer inside a text or an id."""
        return rf"{NUMBER}|[^\W\d_]+"

    def spells(self, text: str, value: Any) -> bool:
        """Whether a match of `answer_pattern` gives away this one of `values`, or one piece of it."""
        if isinstance(value, list):
            return any(piece in map(str, value) for piece in text.split(","))
        return self.is_answer(text) and bool(self.read(text) == value)
