import numpy as np
import pytest
from scipy import stats

from hf_discourse.exploring.inference import (
    Base,
    Difference,
    adjusted,
    log_likelihood,
    log_ratio,
    ratio,
    sharing_dispersion,
)
from hf_discourse.exploring.student import critical_value, two_tails


def estimate(counts, sizes, is_share=False):
    sizes = np.broadcast_to(sizes, len(counts)).astype(float)
    return ratio(np.asarray(counts, float), Base(sizes, is_share))


@pytest.mark.parametrize("freedom", [1, 1.3, 4, 29.5, 400, 2000])
def test_t_is_that_of_scipy(freedom):
    assert critical_value(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)
    for t in (0, 0.5, 2, 9):
        assert two_tails(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-5)


def test_adjusted_p_is_that_of_scipy():
    p = np.random.default_rng(0).random(40) ** 3
    assert adjusted(p) == pytest.approx(stats.false_discovery_control(p)) and adjusted([]) == []


@pytest.mark.parametrize("count", [0, 1, 900, 2000])
def test_a_share_of_independent_relations_has_wilsons_interval(count):
    ours = estimate(np.arange(2000) < count, 1, is_share=True).interval
    theirs = stats.binomtest(count, 2000).proportion_ci(method="wilsoncc")
    assert ours == pytest.approx(theirs, rel=2e-3)


def test_with_equal_lengths_p_is_close_to_welchs_or_the_paired_test():
    random = np.random.default_rng(1)
    a, b = random.normal(5000, 300, 12), random.normal(5400, 500, 20)
    ours = Difference(estimate(a, 1e5), estimate(b, 1e5))
    theirs = stats.ttest_ind(a, b, equal_var=False)
    assert ours.p == pytest.approx(theirs.pvalue, rel=0.2)
    assert np.array(ours.interval) * 1e5 == pytest.approx(theirs.confidence_interval(), abs=10)
    later = a + random.normal(100, 250, 12)
    first, second = estimate(a, 1e5), estimate(later, 1e5)
    paired = Difference(first, second, first.influence @ second.influence)
    assert paired.p == pytest.approx(stats.ttest_rel(a, later).pvalue, rel=0.2)


def test_g2_is_that_of_scipy_and_a_log_ratio_has_the_sign_of_its_difference():
    theirs = stats.power_divergence([30, 10], [40 / 3, 80 / 3], lambda_="log-likelihood")
    assert log_likelihood(30, 1000, 10, 2000) == pytest.approx(theirs.statistic)
    assert log_ratio(0.04, 0.01, 3000) == 2
    assert log_ratio(0, 1 / 10_000, 10_100) == -log_ratio(1 / 10_000, 0, 10_100) < 0


def drawn(random, units, rate, shape):
    """Units of unequal length, each with a rate of its own. A low `shape` bunches the item."""
    sizes = random.lognormal(6.5, 0.6, units).round()
    return estimate(random.poisson(sizes * random.gamma(shape, rate / shape, units)), sizes)


@pytest.mark.parametrize("units", [5, 10, 100])
@pytest.mark.parametrize(
    ("rate", "shape", "larger"), [(0.03, 6, 1), (0.004, 0.8, 1), (0.0002, 0.15, 20)]
)
def test_groups_of_one_population_seldom_differ(units, rate, shape, larger):
    random, wrong = np.random.default_rng(0), np.zeros(3)
    for _ in range(300):
        a, b = sharing_dispersion([drawn(random, n, rate, shape) for n in (units, larger * units)])
        low, high = (difference := Difference(a, b)).interval
        wrong += (difference.p < 0.05, not low <= 0 <= high, np.searchsorted(a.interval, rate) != 1)
    assert wrong[0] == wrong[1] and wrong.max() <= 0.07 * 300


def test_a_doubled_rate_in_20_documents_against_20_is_found():
    random = np.random.default_rng(0)
    pairs = ([drawn(random, 20, rate, 6) for rate in (0.015, 0.03)] for _ in range(100))
    assert sum(Difference(*sharing_dispersion(pair)).p < 0.05 for pair in pairs) >= 90
