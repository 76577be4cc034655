"""The metrics of rankings, as trec_eval defines them. Each is a mean over queries, and each may be cut at a rank."""

import math
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.statistics import FRACTION, Metric, Totals, quotient, ratio
from sharedtask.tasks.task import Scoring

Scored = tuple[tuple[str, ...], tuple[float, ...]]
"""An answer: some candidates in the order of their file, and the score of each. The gold's scores are relevance."""
TITLES = {
    "map": "MAP",
    "mrr": "MRR",
    "ndcg": "nDCG",
    "precision": "precision",
    "recall": "recall",
    "success": "success",
}
NAME = re.compile(rf"({'|'.join(TITLES)})(?:@([1-9][0-9]{{0,6}}))?")


def _mean(name: str, totals: Totals) -> Array:
    return ratio(totals[name][0], totals["counted"][0])


def ranking_metric(name: str) -> Metric | None:
    """The metric with a name such as map or ndcg@10."""
    match = NAME.fullmatch(name)
    if match is None:
        return None
    title = TITLES[match[1]] + name.removeprefix(match[1])
    return Metric(title, partial(_mean, name), (name, "counted"), FRACTION)


METRICS = {name: metric for name in TITLES if (metric := ranking_metric(name))}


def in_rank_order(answer: Scored, ties: str) -> list[str]:
    """trec_eval holds scores as float32, and of two equal ones puts the later id first."""
    candidates, scores = answer
    if ties == "trec":
        with np.errstate(over="ignore"):
            rounded = np.array(scores, dtype=np.float32).tolist()
        return [candidate for _, candidate in sorted(zip(rounded, candidates, strict=True), reverse=True)]
    order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    return list(map(candidates.__getitem__, order))


class _Graded:
    """The candidates that have a grade above 0, query by query and in rank order."""

    def __init__(self, grades_by_query: list[list[float]], scoring: Scoring) -> None:
        self._queries = len(grades_by_query)
        sizes = list(map(len, grades_by_query))
        grades = np.fromiter(chain.from_iterable(grades_by_query), dtype=float, count=sum(sizes))
        places = np.flatnonzero(grades > 0)
        edges = np.cumsum([0, *sizes])
        self.query = np.searchsorted(edges, places, side="right") - 1
        self.rank = places - edges[self.query] + 1
        grade = grades[places]
        self.is_relevant = grade >= scoring.relevant_from
        gain = grade if scoring.gain == "linear" else 2**grade - 1
        self.discounted_gain = gain / np.log2(self.rank + 1)

    def summed(self, values: Array, depth: float = math.inf) -> Array:
        """For each query, down to this rank."""
        return np.bincount(self.query, values * (self.rank <= depth), self._queries).astype(float)

    @property
    def relevant_so_far(self) -> Array:
        """For each candidate, how many of its query's are relevant down to it."""
        of_each_query = self.summed(self.is_relevant)
        before_its_query = np.cumsum(of_each_query) - of_each_query
        so_far: Array = np.cumsum(self.is_relevant) - before_its_query[self.query]
        return so_far


class Hits:
    """Where a run put what the gold grades. A candidate that the gold does not list is not relevant."""

    def __init__(self, gold: Sequence[Scored], run: Sequence[Scored], scoring: Scoring) -> None:
        found = []
        for (judged, grades), answer in zip(gold, run, strict=True):
            grade_of = dict(zip(judged, grades, strict=True))
            found.append(list(map(grade_of.get, in_rank_order(answer, scoring.ties), repeat(0.0))))
        self._found = _Graded(found, scoring)
        self._best = _Graded([sorted(grades, reverse=True) for _, grades in gold], scoring)
        self.retrieved = np.array([len(candidates) for candidates, _ in run])
        self.relevant = self._best.summed(self._best.is_relevant)
        self.counted = (self.relevant > 0) | (scoring.nothing_relevant == "zero")

    def values(self, name: str) -> Array:
        """A metric for each query, and 0 for one that is not counted."""
        measure, _, cut = name.partition("@")
        values: Array = self._values(measure, int(cut) if cut else math.inf) * self.counted
        return values

    def _values(self, measure: str, depth: float) -> Array:
        found = self._found
        if measure == "ndcg":
            ideal = self._best.summed(self._best.discounted_gain, depth)
            return quotient(found.summed(found.discounted_gain, depth), ideal)
        if measure == "map":
            precisions = found.is_relevant * found.relevant_so_far / found.rank
            return ratio(found.summed(precisions, depth), self.relevant)
        if measure == "mrr":
            is_first = found.is_relevant & (found.relevant_so_far == 1)
            return found.summed(is_first / found.rank, depth)
        hits = found.summed(found.is_relevant, depth)
        if measure == "recall":
            return ratio(hits, self.relevant)
        if measure == "success":
            return np.minimum(hits, 1)
        return ratio(hits, self.retrieved) if depth == math.inf else hits / depth
