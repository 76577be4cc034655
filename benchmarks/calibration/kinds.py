"""Simulated campaigns of the other kinds. Items are drawn from a large pool, and scored as a run's would be."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

import sharedtask
from benchmarks.calibration.simulation import Generator, PooledWorld
from sharedtask.core.arrays import Array, objects
from sharedtask.tasks.kinds.plugins.definition import Plugin
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Statistics
from sharedtask.tasks.task import Task

POOL = 10_000
VERSIONS = 8
"""The pool has this many answers to each item, for each skill. Runs of one skill are dealt them at random."""
GRADES = ("1", "2", "3", "4", "5")
LEAVES = ("none", "a1", "a2", "b1", "b2")
TREE = {"some": ("a", "b"), "a": ("a1", "a2"), "b": ("b1", "b2")}
SHARES = (0.5, 0.25, 0.12, 0.09, 0.04)
TYPES = ("w", "x", "y", "z")
TYPE_SHARES = (0.5, 0.3, 0.15, 0.05)
Maker = Callable[[Generator, Generator, float], tuple[Array, Array]]
"""From a generator for the items, one for a run, and its skill, to the pool's gold and that run's answers."""


def _knows(items: Generator, run: Generator, skill: float) -> Array:
    """Some items are hard for every run."""
    return run.random(POOL) < skill ** items.gamma(2, 0.5, POOL)


def grades(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    gold = items.choice(len(SHARES), POOL, p=SHARES)
    slips = np.rint(run.normal(0, 1.3, POOL)).astype(int)
    return gold, np.where(_knows(items, run, skill), gold, (gold + slips).clip(0, len(SHARES) - 1))


def label_sets(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    gold = items.random((POOL, len(SHARES))) < SHARES
    return gold, np.where(_knows(items, run, skill)[:, None], gold, run.random(gold.shape) < SHARES)


def probabilities(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    truth = items.dirichlet(2 * np.array(SHARES), POOL)
    guess = np.exp(np.log(truth + 0.02) + run.normal(0, 0.7 / skill**2, truth.shape))
    return items.multinomial(6, truth) / 6, guess / guess.sum(axis=1, keepdims=True)


def exact_zeros(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    gold, guess = probabilities(items, run, skill)
    return gold, run.multinomial(10, guess) / 10


def _entities(generator: Generator) -> list[tuple[tuple[int, int, int], ...]]:
    """Most items have none or one, and a few have many."""
    sizes = generator.geometric(0.5, POOL) - 1
    types = iter(generator.choice(len(TYPES), sizes.sum(), p=TYPE_SHARES).tolist())
    lengths = iter(generator.integers(1, 4, sizes.sum()).tolist())
    return [tuple((4 * at, 4 * at + next(lengths), next(types)) for at in range(size)) for size in sizes.tolist()]


def spans(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    gold = objects(_entities(items))
    return gold, np.where(_knows(items, run, skill), gold, objects(_entities(run)))


def sentences(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    gold, answers = spans(items, run, skill)
    return objects([(100, own) for own in gold]), objects([(100, own) for own in answers])


def rankings(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    names = tuple("abcdefghij")
    relevance = items.binomial(2, items.beta(1, 4, (POOL, 1)), (POOL, len(names)))
    scores = relevance * 2 * skill + run.normal(size=relevance.shape)
    return tuple(objects([(names, tuple(row)) for row in side.tolist()]) for side in (relevance, scores))


def strings(items: Generator, run: Generator, skill: float) -> tuple[Array, Array]:
    words = items.zipf(1.5, (POOL, 30)) % 500
    lengths = items.integers(2, 30, POOL).tolist()
    kept = run.random(words.shape) < skill ** items.gamma(1, 0.7, (POOL, 1))
    sides = (words, np.where(kept, words, run.zipf(1.5, words.shape) % 500))
    texts = [
        [" ".join(map(str, row[:size])) for row, size in zip(side.tolist(), lengths, strict=True)] for side in sides
    ]
    return objects(texts[0]), objects(texts[1])


@cache
def _pool(maker: Maker, skill: float) -> tuple[Array, Array]:
    pairs = [maker(np.random.default_rng(0), np.random.default_rng([1, run]), skill) for run in range(VERSIONS)]
    return pairs[0][0], np.stack([answers for _, answers in pairs])


@dataclass(frozen=True)
class KindWorld(PooledWorld):
    items: int
    maker: Maker
    kind: str
    metric: str
    labels: tuple[str, ...] = ()
    hierarchy: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def task(self) -> Task:
        return Task("study", self.kind, self.labels, self.metric, hierarchy=self.hierarchy, secondary=())

    def draw(self, generator: Generator, skills: list[float], scale: int = 1) -> tuple[list[Statistics], None]:
        rows = generator.integers(POOL, size=self.items * scale)
        versions = generator.random((VERSIONS, len(rows))).argsort(axis=0)
        kind = kind_of(self.task)
        runs = []
        for skill, own in zip(skills, versions, strict=False):
            gold, answers = _pool(self.maker, skill)
            runs.append(kind.measured(gold[rows], answers[own, rows], None))
        return runs, None


def _remembering_bleu() -> Plugin:
    """BLEU itself, with each pair's counts worked out once."""
    from sharedtask.tasks.kinds.plugins.translation import bleu

    counts = cache(lambda reference, answer: bleu.of_an_item([reference], answer))
    return sharedtask.summed_metric(
        lambda gold, answer: counts(gold[0], answer), bleu.of_the_sums, bounds=bleu.bounds, vectorised=True
    )


sharedtask.use_plugin(remembered_bleu=_remembering_bleu())
WORLDS = {
    **{
        f"Labels in order, `{name}`, 300 items": KindWorld(300, grades, "multiclass", name, GRADES)
        for name in ("mae", "macro_mae", "qwk")
    },
    "Hierarchy, `icm`, 300 items": KindWorld(300, grades, "multiclass", "icm", LEAVES, TREE),
    "Hierarchy, several labels, `icm`, 300 items": KindWorld(300, label_sets, "multilabel", "icm", LEAVES, TREE),
    "Hierarchy, `hierarchical_f1`, 300 items": KindWorld(
        300, label_sets, "multilabel", "hierarchical_f1", LEAVES, TREE
    ),
    **{
        f"Soft, `{name}`, 200 items": KindWorld(200, probabilities, "soft", name, GRADES)
        for name in ("cross_entropy", "manhattan", "wasserstein", "icm_soft")
    },
    "Soft, `cross_entropy` with exact zeros, 200 items": KindWorld(200, exact_zeros, "soft", "cross_entropy", GRADES),
    **{
        f"Tagging, `{name}`, 300 sentences": KindWorld(300, sentences, "tagging", name, TYPES)
        for name in ("micro_f1", "macro_f1", "overlap_f1")
    },
    **{f"Spans, `{name}`, 200 items": KindWorld(200, spans, "spans", name, TYPES) for name in ("char_f1", "char_iou")},
    **{
        f"Ranking, `{name}`, 50 queries": KindWorld(50, rankings, "ranking", name)
        for name in ("map", "mrr", "ndcg@5", "success@1")
    },
    **{f"Text, `{name}`, 100 items": KindWorld(100, strings, "text", name) for name in ("exact_match", "token_f1")},
    "Plug-in, `bleu`, 100 items": KindWorld(100, strings, "text", "remembered_bleu"),
}
