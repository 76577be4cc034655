"""The 95% interval of a score."""

from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.jackknife import Jackknife, critical_value, jackknife, widened
from sharedtask.tasks.kinds.classification.counts import Outcomes
from sharedtask.tasks.kinds.classification.metrics import Scorer


def score_interval(scorer: Scorer, run: Outcomes, groups: Array | None, settings: Settings) -> tuple[float, float]:
    if settings.interval == "percentile":
        from sharedtask.evaluator.stats.resampling import bootstrap_scores

        drawn = bootstrap_scores(scorer, [run], groups, settings.resamples, settings.seed)[0]
        low, high = np.clip(percentiles(drawn), scorer.metric.lowest, 1).tolist()
    else:
        low, high = jackknife_intervals(scorer, [jackknife(scorer, run, groups)], critical_value(len(run), groups))[
            0
        ].tolist()
    return low, high


def percentiles(drawn: Array) -> Array:
    return np.percentile(drawn, [2.5, 97.5], axis=-1).T if drawn.size else np.empty((0, 2))


def jackknife_intervals(scorer: Scorer, knives: Sequence[Jackknife], critical: float) -> Array:
    rows = [(k.score, critical * np.sqrt(np.square(k.deviations).sum()), k.fall, k.rise) for k in knives]
    scores, margins, falls, rises = np.array(rows).T
    return widened(scores, margins, falls, rises, scorer.metric.lowest, 1)
