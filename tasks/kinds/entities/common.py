"""What tagging and spans have in common."""

import random
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Sheet
from sharedtask.tasks.kinds.classification.averaging import Averaging
from sharedtask.tasks.kinds.classification.metrics import AVERAGES
from sharedtask.tasks.kinds.classification.samples import any_of, topic
from sharedtask.tasks.kinds.entities.counts import OVERLAP_F1, Entities, Entity, EntityCounts
from sharedtask.tasks.kinds.kind import FILLERS
from sharedtask.tasks.kinds.statistics import Statistics
from sharedtask.tasks.split import Split

OF_ENTITIES = {"micro_f1": AVERAGES["micro_f1"]} | AVERAGES | {"overlap_f1": OVERLAP_F1}
Draw = Callable[[], float]
SHORTEST_SAMPLE = 4
MORE_WORDS = 6
ENTITY_SHARE = 0.15
SECOND_WORD = 0.3
UNMARKED = 0.15
"""The chance that a synthetic entity is an everyday word, so that no system is perfect."""


class Marking(Averaging):
    """Answers that hold entities, whose `labels` are their types."""

    needs_texts = True
    could_be_a_score = False
    follows_from_texts = True
    trivial_baseline = "empty"
    widened_for = "errors too rare to be in the sample"

    @abstractmethod
    def entities(self, answers: Array) -> Sequence[Entities]:
        """Those of each item."""

    @abstractmethod
    def _marking(self, words: list[str], entities: Entities) -> Any:
        """The answer that marks these stretches of the words."""

    def entity_counts(self, gold: Array, labels: Array) -> EntityCounts:
        """The statistics of the metrics OF_ENTITIES."""
        partial = self.task.scoring.overlap == "partial"
        return EntityCounts.of(self.entities(gold), self.entities(labels), len(self.task.labels), partial=partial)

    def details(self, gold: Array, labels: Array, statistics: Statistics) -> Sequence[Sheet]:
        outcomes = dict.fromkeys(["right", "another label", "other bounds", "false", "missed"], 0)
        for theirs, ours in zip(self.entities(gold), self.entities(labels), strict=True):
            if ours == theirs:
                outcomes["right"] += len(ours)
            else:
                for outcome in _outcomes(theirs, ours):
                    outcomes[outcome] += 1
        if not self.task.labels:
            del outcomes["another label"]
        return [Sheet(["outcome", "spans"], list(outcomes.items()), "What became of the spans")]

    # Comparing answers.

    def support(self, answers: Array) -> Array:
        codes = [code for entities in self.entities(answers) for _, _, code in entities]
        size = len(self.task.labels)
        return np.bincount(np.array(codes, dtype=np.intp), minlength=size)[:size]

    def has_label(self, answers: Array, code: int) -> Array:
        return np.array([any(entity[2] == code for entity in entities) for entities in self.entities(answers)])

    def classes(self, answers: Array) -> Array:
        """Whether an item has any entity."""
        return np.unique([bool(entities) for entities in self.entities(answers)], return_inverse=True)[1]

    def spoken(self, value: Any) -> str:
        return "nothing marked"

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        answers, _ = self._made_up(items, generator.random)
        return answers

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        return self._made_up(items, random.Random(name).random)

    def _made_up(self, items: int, draw: Draw) -> tuple[Array, list[str]]:
        answers = np.empty(items, dtype=object)
        texts = []
        for row in range(items):
            words = [any_of(FILLERS, draw) for _ in range(SHORTEST_SAMPLE + int(MORE_WORDS * draw()))]
            entities = self._random_entities(len(words), draw)
            for start, end, code in entities:
                if draw() > UNMARKED:
                    words[start:end] = [topic(code).title(), "Hall"][: end - start]
            answers[row] = self._marking(words, entities)
            texts.append(" ".join(words))
        return answers, texts

    def trivial_answers(self, known: Array, items: Split) -> Array:
        return self.empty_answers(items)

    def _random_entities(self, length: int, draw: Draw) -> Entities:
        """Stretches of so many words, with at least one word between any two."""
        entities = []
        start = 0
        while start < length:
            if draw() < ENTITY_SHARE:
                end = min(start + (2 if draw() < SECOND_WORD else 1), length)
                entities.append((start, end, int(len(self.task.labels) * draw())))
                start = end
            start += 1
        return tuple(entities)


def _outcomes(gold: Entities, run: Entities) -> list[str]:
    """One for each of the run's entities, and one for each of the gold's that none of those touches."""
    exact = set(gold)
    bounds = {entity[:2] for entity in gold}
    outcomes = []
    for entity, touches in zip(run, _touching(run, gold), strict=True):
        if entity in exact:
            outcomes.append("right")
        elif entity[:2] in bounds:
            outcomes.append("another label")
        else:
            outcomes.append("other bounds" if touches else "false")
    return outcomes + ["missed"] * _touching(gold, run).count(False)


def _touching(entities: Sequence[Entity], others: Sequence[Entity]) -> list[bool]:
    """For each of the entities, whether it overlaps any of the others. Both are sorted."""
    touching = []
    first = 0
    for start, end, _ in entities:
        while first < len(others) and others[first][1] <= start:
            first += 1
        touching.append(first < len(others) and others[first][0] < end)
    return touching
