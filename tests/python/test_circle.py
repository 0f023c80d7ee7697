import numpy as np
import pytest
import roost
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import least_squares
from test_libraries import move, on_host  # noqa: F401


def ring(rng, *shape, noise=0.01):
    angle, radius = rng.uniform(0, 2 * np.pi, shape), rng.normal(5, noise, shape)
    return np.stack([3 + radius * np.cos(angle), -2 + radius * np.sin(angle)], -1)


def test_agrees_with_scipy_however_the_points_are_given(rng, device):
    points, weights = ring(rng, 50), rng.uniform(1, 2, 50)
    x, y = points.T
    best = least_squares(lambda c: np.sqrt(weights) * (np.hypot(x - c[0], y - c[1]) - c[2]), [3, -2, 5]).x
    for given in ([points], [x, y], [points.tolist()], [np.asfortranarray(points)], [points.astype(">f8")]):
        fit = roost.fit_circle(*given, weights=weights, device=device)
        assert (fit.status, fit.points, fit.outliers) == ("ok", 50, None)
        assert_allclose([*fit.center, fit.radius], best, rtol=1e-8)
    distances = np.hypot(x - best[0], y - best[1]) - best[2]
    assert_allclose([fit.min_distance, fit.max_distance], [distances.min(), distances.max()], atol=1e-7)
    assert_allclose(fit.rms, np.sqrt(np.average(distances**2, weights=weights)))
    in_space = roost.fit_circle(x, np.full(50, 7), y, weights=weights, device=device)
    assert_allclose([*in_space.center, *in_space.normal], [best[0], 7, best[1], 0, 1, 0])


def test_many_points_in_fortrans_order(rng, device):
    points = ring(rng, 5000, noise=0)
    fit = roost.fit_circle(np.asfortranarray(points), device=device)
    assert_allclose([*fit.center, fit.radius, fit.points], [3, -2, 5, 5000])


def test_standard_errors_match_the_scatter_of_repeated_fits(rng, device):
    flat = ring(rng, 4000, 20)
    fits = roost.fit_circles(flat[..., 0], flat[..., 1], rng.normal(0, 0.03, (4000, 20)), device=device)
    assert_allclose(np.sqrt((fits.center_error**2).mean(0)), fits.center.std(0), rtol=0.05)
    assert_allclose(np.sqrt((fits.radius_error**2).mean()), fits.radius.std(), rtol=0.05)


def test_a_batch_has_a_status_for_each_set(device):
    points = [[0, 0], [2, 0], [0, 2], [1, 1], [2, 2], [3, 3], [9, 9]]
    fits = roost.fit_circles(points, starts=[0, 3, 6, 7], device=device)
    assert fits.status.tolist() == [fit.status for fit in fits] == ["ok", "collinear", "too_few_points"]
    assert (fits.ok.tolist(), fits.points.tolist()) == ([True, False, False], [3, 0, 0])
    assert_allclose(fits.center, [[1, 1], [0, 0], [0, 0]])
    assert roost.fit_circle(np.empty((0, 2)), method="robust", device=device).status == "too_few_points"
    assert len(roost.fit_circles(np.empty((0, 5, 2)), device=device)) == 0


def test_each_library_gets_its_own_arrays(rng, move):  # noqa: F811
    points = ring(rng, 3, 40)
    points[:, :10] *= 0.01
    given = move(points)
    fits = roost.fit_circles(given, method="robust")
    assert type(fits.outliers) is type(given)
    assert_array_equal(on_host(fits.outliers), np.tile(np.arange(40) < 10, (3, 1)))
    assert_allclose(on_host(fits.radius), 5, rtol=1e-2)
    assert (on_host(fits.points).tolist(), fits.status.tolist()) == ([30] * 3, ["ok"] * 3)
    assert_allclose(roost.fit_circle(given[1, 10:, 0], given[1, 10:, 1]).center, fits[1].center)


def test_points_in_pieces(rng, device):
    points = ring(rng, 1000)
    sums = roost.CircleAccumulator(device)
    assert sums.circle().status == "too_few_points"
    for piece in np.array_split(points, 7):
        sums.add(piece)
    a, b, c = np.linalg.lstsq(np.c_[2 * points, np.ones(1000)], (points**2).sum(1))[0]
    circle = sums.circle("kasa")
    assert_allclose([*circle.center, circle.radius, circle.points], [a, b, np.sqrt(c + a * a + b * b), 1000])


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (np.ones((2, 9)), {}, r"shape \(2, 9\)"),
        (np.ones((5, 2)), {"weights": np.ones(4)}, r"weights has shape \(4,\)"),
        (np.ones((5, 2)), {"method": "best"}, "one of geometric"),
        (np.ones((5, 2)), {"outlier_distance": 1}, "robust"),
        (np.ones((5, 2), complex), {}, "real numbers"),
    ],
)
def test_bad_arguments_are_named(points, options, message):
    with pytest.raises((roost.InputError, TypeError), match=message):
        roost.fit_circle(points, **options)
