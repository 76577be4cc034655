"""ICM for probabilities (Amigó and others), with the conventions of PyEvALL, which EXIST is scored by."""

import math
from statistics import NormalDist

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.hierarchy import TOP, Hierarchy, contrast


def icm_soft(hierarchy: Hierarchy, gold: Array, run: Array) -> Array:
    """For each item. A probability tells more, the fewer of the gold's are likely to exceed it."""
    ours = _of_the_nodes(hierarchy.path, run)
    theirs = _of_the_nodes(hierarchy.path, gold)
    usual = _of_the_nodes(hierarchy.above, gold)
    means = usual.mean(axis=0)
    spreads = np.abs(usual - means).mean(axis=0)

    def information(weights: Array) -> Array:
        """Each node adds what its weight tells of it, less what that tells of its parent."""
        bits = np.zeros(len(weights))
        for node, parent in enumerate(hierarchy.parents.tolist()):
            bits += _bits(weights[:, node], means[node], spreads[node])
            if parent != TOP:
                bits -= _bits(weights[:, node], means[parent], spreads[parent])
        return bits

    return contrast(information(ours), information(theirs), information(np.maximum(ours, theirs)))


def _of_the_nodes(nodes_of_a_label: Array, probabilities: Array) -> Array:
    """A node has the greatest probability of any label under it."""
    return np.column_stack([probabilities[:, under].max(axis=1, initial=0) for under in nodes_of_a_label.T])


def _bits(weights: Array, mean: float, spread: float) -> Array:
    """A weight of 0 tells nothing. One that the gold makes impossible counts as if one item had it."""
    distinct, which = np.unique(weights, return_inverse=True)
    if spread:
        chances = 1 - np.array(list(map(NormalDist(mean, spread).cdf, distinct.tolist())))
    else:
        chances = (distinct <= mean).astype(float)
    bits = np.full(len(distinct), math.log2(len(weights)))
    bits[chances > 0] = -np.log2(chances[chances > 0])
    bits[distinct == 0] = 0
    of_each: Array = bits[which]
    return of_each
