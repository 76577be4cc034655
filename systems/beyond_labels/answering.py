"""The two systems, by the kind of task."""

from collections.abc import Callable

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.systems.beyond_labels import candidates, tokens, whole_texts
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.split import Split

Method = Callable[[Kind, Split, Split], Array]
"""From a training split to the answers for some items, which come without their gold."""


def trivial(kind: Kind, training: Split, items: Split) -> Array:
    """The kind's own trivial baseline."""
    return kind.trivial_answers(np.asarray(training.labels), items)


LINEAR: dict[str, Method] = {
    "regression": whole_texts.ridge,
    "soft": whole_texts.soft_logistic,
    "tagging": tokens.tagger,
    "spans": tokens.span_tagger,
    "ranking": candidates.reranker,
    "text": whole_texts.nearest_answer,
}


def method_of(system: str, kind: str) -> Method | None:
    """How the system answers a task of this kind. None if it is only for labels."""
    if system == "trivial":
        return trivial
    if system == "linear":
        return LINEAR.get(kind)
    return None
