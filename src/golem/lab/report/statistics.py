"""Intervals and exact tests. None draws a random number, so a report is the same everywhere."""

import math
from collections.abc import Sequence

ALPHA = 0.05
Z = 1.959963984540054
"""The normal quantile of a two-sided 95% interval."""
FEWEST_TELLING_PAIRS = math.ceil(math.log2(2 / ALPHA))
"""With fewer pairs that differ, even a clean sweep is within noise."""
BISECTIONS = 50
ROUNDING = 1e-9

Interval = tuple[float, float]


def wilson(successes: float, trials: int) -> Interval:
    middle = (successes + Z**2 / 2) / (trials + Z**2)
    reach = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return (middle - reach if successes else 0.0), (middle + reach if successes < trials else 1.0)


def sign_test(wins: float, losses: float) -> float:
    """The two-sided exact p. On successes it is McNemar's. Fractions round toward a draw."""
    most = math.floor(max(wins, losses) + ROUNDING)
    fewest = math.ceil(min(wins, losses) - ROUNDING)
    if most <= fewest + 1:
        return 1.0
    return 2 * math.fsum(_chance_of(heads, most + fewest) for heads in range(fewest + 1))


def tango(wins: float, losses: float, pairs: int) -> Interval:
    """Tango's score interval for the difference between two paired proportions.

    With a continuity correction, or it would leave out 0 where the exact test does not.
    """
    return -_tango_bound(losses, wins, pairs), _tango_bound(wins, losses, pairs)


def median_interval(values: Sequence[float]) -> Interval | None:
    """All that the sign test cannot reject. None: too few values to bound it."""
    ordered, trimmed, tail = sorted(values), -1, 0.0
    while (tail := tail + _chance_of(trimmed + 1, len(ordered))) <= ALPHA / 2:
        trimmed += 1
    return None if trimmed < 0 else (ordered[trimmed], ordered[-1 - trimmed])


def holm(p_values: Sequence[float]) -> list[float]:
    """Raised so that the chance of any false finding among them all is at most ALPHA."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[index] = max(floor, min((len(p_values) - rank) * p_values[index], 1.0))
    return corrected


def _chance_of(heads: int, tosses: int) -> float:
    ways = math.lgamma(tosses + 1) - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1)
    return math.exp(ways - tosses * math.log(2))


def _tango_bound(wins: float, losses: float, pairs: int) -> float:
    inside, outside = (wins - losses) / pairs, 1.0
    for _ in range(BISECTIONS):
        gap = (inside + outside) / 2
        # The likeliest chance of a loss, were `gap` the true difference, solves a quadratic.
        linear = (2 * pairs - wins + losses) * gap - wins - losses
        root = math.sqrt(max(linear**2 + 8 * pairs * losses * gap * (1 - gap), 0))
        variance = pairs * ((root - linear) / (2 * pairs) + gap * (1 - gap))
        if pairs * gap - (wins - losses) - 1 <= Z * math.sqrt(max(variance, 0)):
            inside = gap
        else:
            outside = gap
    return inside
