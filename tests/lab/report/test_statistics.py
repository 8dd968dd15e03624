"""Known values are from statsmodels and SciPy; Tango's, from SciPy's numerical optimiser."""

import itertools
import math

import pytest

from golem.lab.report.statistics import holm, median_interval, sign_test, tango, wilson


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [
        (0, 10, (0, 0.277533)),
        (8, 10, (0.490162, 0.943318)),
        (20, 20, (0.838875, 1)),
        (81, 263, (0.255289, 0.366210)),
    ],
)
def test_wilson(successes, trials, interval):
    assert wilson(successes, trials) == pytest.approx(interval, abs=1e-6)


@pytest.mark.parametrize(
    ("wins", "losses", "p"),
    [(0, 0, 1), (4, 4, 1), (1, 7, 0.0703125), (5, 0, 0.0625), (12, 3, 0.03515625)],
)
def test_mcnemar(wins, losses, p):
    assert sign_test(wins, losses) == pytest.approx(p)


def test_mcnemar_on_many_pairs():
    assert sign_test(560, 500) == pytest.approx(0.0699, abs=1e-4)
    assert sign_test(50_000, 0) == 0


def test_fractions_of_wins_are_rounded_toward_a_draw():
    assert sign_test(6.9, 0.1) == sign_test(6, 1)
    assert sign_test(sum([0.1] * 60), 0) == sign_test(6, 0)


@pytest.mark.parametrize(
    ("counts", "interval"),
    [
        ((1, 7, 21), (-0.5613, 0.0307)),
        ((0, 0, 10), (-0.4042, 0.4042)),
        ((10, 0, 10), (0.3109, 1)),
    ],
)
def test_tango(counts, interval):
    assert tango(*counts) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(("win", "loss"), [(0.3, 0.1), (0.05, 0.05), (0.6, 0.3)])
def test_tangos_interval_holds_the_truth_at_least_95_times_in_100(win, loss):
    pairs, covered = 20, 0
    for wins, losses in itertools.product(range(pairs + 1), repeat=2):
        if (draws := pairs - wins - losses) >= 0:
            low, high = tango(wins, losses, pairs)
            ways = math.comb(pairs, wins) * math.comb(pairs - wins, losses)
            chance = ways * win**wins * loss**losses * (1 - win - loss) ** draws
            covered += chance * (low <= win - loss <= high)
    assert 0.95 <= covered < 1


@pytest.mark.parametrize(
    ("count", "ranks"), [(1, None), (5, None), (6, (1, 6)), (20, (6, 15)), (100, (40, 61))]
)
def test_the_interval_of_a_median(count, ranks):
    assert median_interval(range(count, 0, -1)) == ranks


def test_the_interval_of_a_clean_sweep_leaves_out_0_when_the_test_does():
    for wins in range(1, 11):
        assert (tango(wins, 0, 10)[0] > 0) == (sign_test(wins, 0) < 0.05) == (wins >= 6)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
