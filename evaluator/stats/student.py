"""The quantile of Student's t. Importing SciPy for it would double the time that `score` takes."""

import math
from functools import cache

import numpy as np

STEPS = 512
SIMPSON = np.r_[1, np.tile([4, 2], STEPS // 2)[:-1], 1] / (3 * STEPS)
"""The weights of Simpson's rule, which give a function's mean over an interval."""
LEAST_FREEDOM = 0.1
"""Below this the quantile is beyond 1e12, and an interval says nothing anyway."""
MOST_ITERATIONS = 100
PRECISION = 1e-11


@cache
def t_quantile(probability: float, df: float) -> float:
    """For a probability above one half. With t = sqrt(df) sinh(u), the density of u is a smooth cosh(u) ** -df."""
    df = max(df, LEAST_FREEDOM)
    scale = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(math.pi)
    u = 0.0
    # Newton's method on a concave function, so it climbs to the root without overshooting.
    for _ in range(MOST_ITERATIONS):
        points = np.linspace(0, u, len(SIMPSON))
        density = scale * np.exp(-df / 2 * np.log1p(np.sinh(points) ** 2))
        area = u * float(SIMPSON @ density)
        step = (probability - 0.5 - area) / float(density[-1])
        u += step
        if abs(step) < PRECISION * u:
            break
    return math.sqrt(df) * math.sinh(u)
