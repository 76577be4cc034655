"""Oversampling. Inside an imbalanced-learn pipeline it runs when fitting, and never when predicting."""

import warnings
from typing import Any

import numpy as np
from imblearn import FunctionSampler
from imblearn.over_sampling import ADASYN, SMOTE

from sharedtask.core.arrays import Array

SAMPLERS = {"smote": (SMOTE, "k_neighbors"), "adasyn": (ADASYN, "n_neighbors")}
"""Each method's class, and its keyword for the number of neighbours."""
NEIGHBOURS = 5


def oversampler(method: str, seed: int) -> Any:
    """A pipeline step for the method; for "none", one that does nothing."""
    if method not in SAMPLERS:
        return "passthrough"
    return FunctionSampler(func=oversample, kw_args={"method": method, "seed": seed})


def oversample(features: Any, labels: Array, method: str, seed: int) -> tuple[Any, Array]:
    """Grow each class to the size of the largest, one at a time, so that a tiny class cannot stop the others."""
    sampler_class, neighbours_keyword = SAMPLERS[method]
    classes, sizes = np.unique(labels, return_counts=True)
    largest = int(sizes.max())
    for label, size in zip(classes, sizes.tolist(), strict=True):
        if size == largest:
            continue
        options = {"sampling_strategy": {label: largest}, neighbours_keyword: min(NEIGHBOURS, size - 1)}
        try:
            sampler = sampler_class(random_state=seed, **options)
            features, labels = sampler.fit_resample(features, labels)
        except ValueError, RuntimeError:  # It has one item, or ADASYN finds none near another class.
            warnings.warn(f"{method.upper()} could add nothing to a class of {size:,}", stacklevel=1)
    return features, labels
