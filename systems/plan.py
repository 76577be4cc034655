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
from sharedtask.core.errors import choose, listing, refuse
from sharedtask.submissions.run import Run
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.systems.parts.decisions import Objective
from sharedtask.systems.posts import Post, posts_of
from sharedtask.systems.schedule import Epoch
from sharedtask.systems.settings import Value, spell
from sharedtask.systems.system import Setup, System
from sharedtask.tasks.data.store import data_home
from sharedtask.tasks.kinds.classification.labels import support
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

MOST_SEED = 2**31


@dataclass(frozen=True)
class Plan:
    task: Task
    name: str
    changes: Mapping[str, Value]
    objective: Objective
    seed: int = 0

    @classmethod
    def of(cls, task: Task, name: str, settings: Mapping[str, object], objective: Objective, seed: int = 0) -> Self:
        """Checks the request, so that a mistake shows before any data is fetched."""
        if not 0 <= seed < MOST_SEED:
            raise refuse(f"the seed must be from 0 to {MOST_SEED - 1}", usage=True)
        return cls(task, name, choose(SYSTEMS, name, "system").changes(settings), objective, seed)

    @property
    def system(self) -> System:
        return SYSTEMS[self.name]

    @property
    def substitution(self) -> str:
        return self.system.substitution(self.changes)

    @property
    def title(self) -> str:
        """What its runs are called. A system without the paper's pretrained resource never gets the paper's name."""
        changed = ", ".join(spell(name, value) for name, value in self.changes.items())
        return "substitute for " * bool(self.substitution) + self.name + f" ({changed})" * bool(changed)

    def repeats(self, seeds: int) -> list[Self]:
        """The same plan with this seed and those that follow it."""
        if seeds < 1:
            raise refuse("the number of seeds must be 1 or more", usage=True)
        return [replace(self, seed=self.seed + step) for step in range(seeds)]

    def estimator(self) -> Any:
        setup = Setup(self.task.languages, self.seed, self.objective, data_home() / "embeddings")
        return self.system.build(setup, self.changes)

    def fit(self, training: Split) -> "Trained":
        posts, labels, model = posts_of(training), learnable_labels(training), self.estimator()
        notes = [f"this is not the paper's system: it uses {self.substitution}"] * bool(self.substitution)
        if absent := absent_labels(self.task, labels):
            notes.append(f"the training items have no {listing(absent)}")
        with warnings_into(notes):
            try:
                model.fit(posts, labels)
            except ValueError as error:  # How scikit-learn says that it has too few items or words.
                cause = f"{self.name} cannot be trained on the {len(posts):,} items of {training.name}"
                reason = str(error).strip().partition("\n")[0].rstrip(".")
                raise refuse(f"{cause} ({reason})", "Give it more items of each label") from error
        return Trained(self, model, tuple(notes))


@dataclass(frozen=True)
class Trained:
    plan: Plan
    model: Any
    notes: tuple[str, ...]

    @property
    def classifier(self) -> Any:
        return self.model[-1] if isinstance(self.model, Pipeline) else self.model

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
        scores = scores[:, task.score_columns]
        return Run(self.plan.title, labels.astype(bool if task.multilabel else np.int16), scores, tuple(notes))

    def _predict(self, posts: list[Post]) -> tuple[Array, Array]:
        """Runs the features, and a network, once for both the labels and the scores."""
        features = self.model[:-1].transform(posts) if isinstance(self.model, Pipeline) else posts
        probabilities = self.classifier.predict_proba(features)
        decide = getattr(self.classifier, "decision_", None)
        return decide(probabilities) if decide else self.classifier.predict(features), probabilities


def learnable_labels(training: Split) -> Array:
    if training.labels is None:
        raise refuse(f"{training.name} has no labels to train on")
    if len(np.unique(training.labels, axis=0)) < 2:
        raise refuse(f"every item of {training.name} has the same label", "Train on items of two labels or more")
    return training.labels


def absent_labels(task: Task, labels: Array) -> list[str]:
    sizes = support(labels, len(task.labels))
    return [label for label, size in zip(task.labels, sizes, strict=True) if not size]


@contextmanager
def warnings_into(notes: list[str]) -> Iterator[None]:
    """The library never prints, so what a model warns of becomes a note on its run, once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        yield
    for warning in caught:
        stopped = issubclass(warning.category, ConvergenceWarning)
        note = "a solver stopped at its limit of iterations" if stopped else str(warning.message).partition("\n")[0]
        notes += [note] * (note not in notes)
