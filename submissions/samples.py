"""A run that shows the format and gives nothing away."""

import numpy as np

from sharedtask.submissions.run import Run
from sharedtask.tasks.data.ordering import is_reordered_in_kit
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

SEED = 1


def random_run(task: Task, split: Split) -> Run:
    """Random labels and scores, drawn without a look at the gold."""
    kind = kind_of(task)
    labels = kind.sample_for(split, np.random.default_rng(SEED))
    scores = kind.sample_scores(len(split), np.random.default_rng(SEED))
    return Run("sample run", labels, scores)


def is_the_sample(task: Task, split: Split, run: Run) -> bool:
    """Whether a run is the kit's random one, as it was handed out."""
    if run.labels is None:
        return False
    labels = run.labels
    if is_reordered_in_kit(task, split):
        labels = labels[split.index.order]
        split = split.take(split.index.order)
    sample = random_run(task, split).labels
    return sample is not None and np.array_equal(labels, sample)
