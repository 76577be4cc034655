"""A run that shows the format and gives nothing away."""

import numpy as np

from sharedtask.submissions.run import Run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def random_run(task: Task, split: Split) -> Run:
    """Uniformly random labels and scores, drawn without a look at the gold."""
    scores = np.random.default_rng(1).random((len(split), len(task.labels))).round(3)
    if task.kind != "binary":
        return Run("sample run", scores > 0.5 if task.multilabel else scores.argmax(axis=1), scores)
    [positive] = task.score_columns
    return Run("sample run", np.where(scores[:, 0] > 0.5, positive, 1 - positive), scores[:, :1])
