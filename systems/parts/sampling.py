"""Oversampling. Inside an imbalanced-learn pipeline it runs when fitting, and never when predicting."""

import warnings
from typing import Any

import numpy as np
from imblearn import FunctionSampler
from imblearn.over_sampling import ADASYN, SMOTE

from sharedtask.core.arrays import Array

SAMPLERS = {"smote": (SMOTE, "k_neighbors"), "adasyn": (ADASYN, "n_neighbors")}


def oversampler(method: str, seed: int) -> Any:
    if method not in SAMPLERS:
        return "passthrough"
    return FunctionSampler(func=oversample, kw_args={"method": method, "seed": seed})


def oversample(features: Any, labels: Array, method: str, seed: int) -> tuple[Any, Array]:
    """Grow each class to the size of the largest, one at a time, so that a tiny class cannot stop the others."""
    sampler, neighbours = SAMPLERS[method]
    classes, sizes = np.unique(labels, return_counts=True)
    for label, size in zip(classes, sizes.tolist(), strict=True):
        if size == sizes.max():
            continue
        options = {"sampling_strategy": {label: int(sizes.max())}, neighbours: min(5, size - 1)}
        try:
            features, labels = sampler(random_state=seed, **options).fit_resample(features, labels)
        except (ValueError, RuntimeError):  # It has one item, or ADASYN finds none near another class.
            warnings.warn(f"{method.upper()} could add nothing to a class of {size:,}", stacklevel=1)
    return features, labels
