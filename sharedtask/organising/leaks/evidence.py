"""How much it takes to call a pattern a leak, and not chance."""

import math

SURPRISE = 14
"""The evidence that a leak needs, in nats: chance would give it about once in a million tries."""
NEARLY_ALWAYS = 0.95


def surprise(hits: int, total: int, chance: float) -> float:
    """The log-likelihood ratio against a binomial chance, or 0 for no more hits than that gives."""
    if hits <= chance * total or chance >= 1:
        return 0.0
    share = hits / total
    evidence = hits * math.log(share / chance)
    if hits < total:
        evidence += (total - hits) * math.log((1 - share) / (1 - chance))
    return evidence


def is_beyond_chance(hits: int, total: int, chance: float) -> bool:
    """Whether so many hits are evidence enough."""
    return surprise(hits, total, chance) >= SURPRISE
