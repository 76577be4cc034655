"""A system with its settings on one task: from a training split to a run."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline

from sharedtask.core.arrays import Array
from sharedtask.core.errors import SharedTaskError, choose, listing, refuse
from sharedtask.core.wording import Note
from sharedtask.submissions.run import Run
from sharedtask.systems.beyond_labels.answering import Method, method_of
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.systems.parts.decisions import Objective
from sharedtask.systems.posts import Post, posts_of
from sharedtask.systems.schedule import Epoch
from sharedtask.systems.settings import Value, spell
from sharedtask.systems.system import Setup, System
from sharedtask.tasks.data.store import data_home
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

SEED_LIMIT = 2**31
"""Half of what scikit-learn takes, which leaves room for the seeds that are counted on from it."""


@dataclass(frozen=True)
class Plan:
    """A system, ready to train for a task. `changes` holds the settings that differ from their defaults."""

    task: Task
    name: str
    changes: Mapping[str, Value]
    objective: Objective
    seed: int = 0

    @classmethod
    def of(cls, task: Task, name: str, settings: Mapping[str, object], objective: Objective, seed: int = 0) -> Self:
        """Checks the request, so that a mistake shows before any data is fetched."""
        if not 0 <= seed < SEED_LIMIT:
            raise refuse(f"the seed must be from 0 to {SEED_LIMIT - 1}", code="bad-seed", usage=True)
        system = choose(SYSTEMS, name, "system")
        return cls(task, name, system.changes(settings), objective, seed)

    @property
    def system(self) -> System:
        """Its entry in the catalog."""
        return SYSTEMS[self.name]

    @property
    def substitution(self) -> str:
        """What stands in for the paper's pretrained resource, in words; empty if nothing does."""
        return self.system.substitution(self.changes)

    @property
    def title(self) -> str:
        """What its runs are called. A system without the paper's pretrained resource never gets the paper's name."""
        title = self.name
        if self.substitution:
            title = f"substitute for {title}"
        if self.changes:
            changed = ", ".join(spell(name, value) for name, value in self.changes.items())
            title = f"{title} ({changed})"
        return title

    def repeats(self, seeds: int) -> list[Self]:
        """The same plan with this seed and those that follow it."""
        if seeds < 1:
            raise refuse("the number of seeds must be 1 or more", code="bad-seed-count", usage=True)
        return [replace(self, seed=self.seed + step) for step in range(seeds)]

    def estimator(self) -> Any:
        """The system as an unfitted scikit-learn classifier."""
        setup = Setup(self.task.languages, self.seed, self.objective, data_home() / "embeddings")
        return self.system.build(setup, self.changes)

    @property
    def method(self) -> Method | None:
        """How it answers a task whose answers are no labels. None for a classifier."""
        if kind_of(self.task).classifies:
            return None
        return method_of(self.name, self.task.kind)

    def fit(self, training: Split) -> Trained | Answering:
        """Train a new estimator on a split's posts and labels."""
        if self.method:
            if training.labels is None:
                raise _no_labels(training)
            return Answering(self, self.method, training)
        posts = posts_of(training)
        labels = learnable_labels(training)
        model = self.estimator()
        notes = self._caveats(labels)
        with warnings_into(notes), self.learning_from(training):
            model.fit(posts, labels)
        return Trained(self, model, tuple(notes))

    @contextmanager
    def learning_from(self, training: Split) -> Iterator[None]:
        """A ValueError is how scikit-learn says that it has too few items or words."""
        try:
            yield
        except ValueError as error:
            reason = _first_line(str(error).strip()).rstrip(".")
            cause = f"{self.name} cannot be trained on the {len(training):,} items of {training.name} ({reason})"
            raise refuse(cause, "Give it more items of each label", code="too-little-training-data") from error

    def _caveats(self, labels: Array) -> list[Note]:
        """What is known to limit the system before it is trained on these labels."""
        notes = []
        if self.substitution:
            notes.append(Note(f"this is not the paper's system: it uses {self.substitution}", code="substitute-system"))
        if absent := absent_labels(self.task, labels):
            notes.append(Note(f"the training items have no {listing(absent)}", code="label-not-in-training"))
        return notes


@dataclass(frozen=True)
class Answering:
    """A system for answers that are no labels, with what it learns from."""

    plan: Plan
    method: Method
    training: Split
    history = ()

    def run(self, split: Split) -> Run:
        """Answers for a split, which the method gets without its gold."""
        notes: list[Note] = []
        with warnings_into(notes), self.plan.learning_from(self.training):
            answers = self.method(kind_of(self.plan.task), self.training, split.unlabelled())
        return Run(self.plan.title, answers, notes=tuple(notes))


@dataclass(frozen=True)
class Trained:
    """A fitted model, with the notes from its training, which each of its runs repeats."""

    plan: Plan
    model: Any
    notes: tuple[Note, ...]

    @property
    def classifier(self) -> Any:
        """The model without the steps that make its features."""
        if isinstance(self.model, Pipeline):
            return self.model[-1]
        return self.model

    @property
    def history(self) -> list[Epoch]:
        """Each epoch's losses; empty unless the classifier is a network."""
        return getattr(self.classifier, "history_", [])

    def run(self, split: Split) -> Run:
        """Predictions for a split. Only its posts reach the model, so never its labels."""
        notes = list(self.notes)
        with warnings_into(notes):
            labels, probabilities = self._predict(posts_of(split))
        task = self.plan.task
        scores = np.zeros((len(split), len(task.labels)))
        scores[:, self.classifier.classes_] = probabilities
        scores = scores[:, kind_of(task).score_columns]
        return Run(self.plan.title, labels.astype(bool if kind_of(task).several else np.int16), scores, tuple(notes))

    def _predict(self, posts: list[Post]) -> tuple[Array, Array]:
        """Runs the features, and a network, once for both the labels and the scores."""
        features = posts
        if isinstance(self.model, Pipeline):
            features = self.model[:-1].transform(posts)
        probabilities = self.classifier.predict_proba(features)
        decide = getattr(self.classifier, "decision_", None)
        if decide is None:
            return self.classifier.predict(features), probabilities
        return decide(probabilities), probabilities


def _no_labels(training: Split) -> SharedTaskError:
    return refuse(f"{training.name} has no labels to train on", code="no-gold")


def learnable_labels(training: Split) -> Array:
    """A split's labels, if it has them and they are not all alike."""
    if training.labels is None:
        raise _no_labels(training)
    if len(np.unique(training.labels, axis=0)) < 2:
        cause = f"every item of {training.name} has the same label"
        raise refuse(cause, "Train on items of two labels or more", code="one-training-label")
    return training.labels


def absent_labels(task: Task, labels: Array) -> list[str]:
    """The task's labels that no item has."""
    sizes = kind_of(task).support(labels)
    return [label for label, size in zip(task.labels, sizes, strict=True) if not size]


@contextmanager
def warnings_into(notes: list[Note]) -> Iterator[None]:
    """The library never prints, so what a model warns of becomes a note on its run, once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        yield
    for warning in caught:
        note = _note_for(warning)
        if note not in notes:
            notes.append(note)


def _note_for(warning: warnings.WarningMessage) -> Note:
    if issubclass(warning.category, ConvergenceWarning):
        return Note("a solver stopped at its limit of iterations", code="not-converged")
    return Note(_first_line(str(warning.message)), code="model-warning")


def _first_line(text: str) -> str:
    return text.partition("\n")[0]
