"""The quantile of Student's t. Importing SciPy for it would double the time that `score` takes."""

import math
from functools import cache

import numpy as np

SIMPSON = np.r_[1, np.tile([4, 2], 256)[:-1], 1] / 1536


@cache
def t_quantile(probability: float, df: float) -> float:
    """For a probability above one half. With t = sqrt(df) sinh(u), the density of u is a smooth cosh(u) ** -df."""
    df = max(df, 0.1)  # Below this the quantile is beyond 1e12, and any interval is the metric's whole range.
    scale = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(math.pi)
    u = 0.0
    for _ in range(100):  # Newton's method on a concave function, so it climbs to the root without overshooting.
        density = scale * np.exp(-df / 2 * np.log1p(np.sinh(np.linspace(0, u, len(SIMPSON))) ** 2))
        step = (probability - 0.5 - u * float(SIMPSON @ density)) / float(density[-1])
        u += step
        if abs(step) < 1e-11 * u:
            break
    return math.sqrt(df) * math.sinh(u)
