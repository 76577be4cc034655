"""How far apart labels are, where they come in order."""

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.reading.cells import is_number
from sharedtask.tasks.task import Task


def _values(task: Task) -> Array | None:
    if not all(map(is_number, task.labels)):
        return None
    return np.array([float(label.replace(",", ".")) for label in task.labels])


def places(task: Task) -> Array:
    """Each label's place on the scale: its position in the task's list, or the number that it is."""
    values = _values(task)
    if task.scoring.distance == "value" and values is not None:
        return values
    return np.arange(len(task.labels), dtype=float)


def unclear_scale(task: Task, metric: str) -> Problem | None:
    """Labels such as 1, 2 and 5 are on two scales. The cause follows the name of a key."""
    if not task.ordered:
        remedy = "List them from the lowest to the highest, and remove ordered = false"
        return Problem(f"{metric!r} needs the labels in order", remedy, code="unordered-labels")
    values = _values(task)
    if values is None:
        if task.scoring.distance == "value":
            cause = f'{metric!r} needs labels that are numbers, since scoring.distance is "value"'
            return Problem(cause, code="ambiguous-scale")
        return None
    steps = set(np.diff(values).tolist())
    if task.scoring.distance or steps <= {1} or steps == {-1}:
        return None
    cause = f"{metric!r} could go by the labels' values or by their positions in the list"
    return Problem(cause, 'Set distance = "value" or "position" under [scoring]', code="ambiguous-scale")


def scale_signature(task: Task) -> dict[str, str]:
    """The order of the labels is in the gold's hash already."""
    return {"distance": task.scoring.distance or "position"}
