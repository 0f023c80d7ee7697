import numpy as np
import pytest
import roost
import scipy.sparse
import scipy.sparse.csgraph
import scipy.stats


@pytest.mark.parametrize("side", ["left", "right"])
def test_search_is_numpys_for_each_pair_of_types(device, rng, side):
    types = ["int8", "int32", "int64", "uint32", "uint64", "float16", "float32", ">f8"]
    for key_type in types:
        keys = np.sort(rng.uniform(0, 100, 600).astype(key_type))[::2]
        index = roost.SearchIndex(keys, device)
        for query_type in types:
            queries = rng.uniform(0, 120, (40, 60)).astype(query_type).T
            expected = np.searchsorted(keys, queries, side)
            np.testing.assert_array_equal(roost.search(keys, queries, side, device=device), expected, strict=True)
            np.testing.assert_array_equal(index.search(queries, side), expected, strict=True)


def test_search_takes_lists_scalars_and_an_output(device):
    assert roost.search([1, 3, 5], 3, "right", device=device) == 2
    assert roost.search([], [1.5], device=device).tolist() == [0]
    assert roost.search([1.0, 2.0], [np.nan], device=device).tolist() == [2]
    out = np.empty(2, np.int32)
    assert roost.search([1, 3, 5], [0, 9], out=out, device=device) is out
    assert out.tolist() == [0, 3]


def test_search_refuses_bad_input(device):
    with pytest.raises(roost.InputError, match=r"keys\[1\] is 1, but keys\[0\] is 2"):
        roost.search([2, 1], [1], device=device)
    with pytest.raises(roost.InputError, match="left, right"):
        roost.search([1], [1], "up", device=device)
    with pytest.raises(TypeError, match="complex"):
        roost.search([1], [1j], device=device)
    for out in (np.empty(2), np.empty(4, int)[::2], [0, 0]):
        with pytest.raises((TypeError, roost.InputError), match="out must"):
            roost.search([1], [1, 2], out=out, device=device)


def test_draws_follow_the_changed_weights(device):
    sampler = roost.Sampler([5, 5, 0, 1], seed=1, device=device)
    sampler.set([0, 1], 2)
    sampler.add([2, 2], [1.5, 1.5])
    sampler.append(2)
    assert sampler.weights().tolist() == [2, 2, 3, 1, 2]
    assert (len(sampler), sampler.total) == (5, 10)
    counts = np.bincount(sampler.draw(1e5))
    assert scipy.stats.chisquare(counts, sampler.weights() * 1e4).pvalue > 1e-4
    assert sorted(sampler.draw(5, distinct=True)) == [0, 1, 2, 3, 4]
    assert sampler.draw((2, 3)).shape == (2, 3)
    assert isinstance(sampler.draw(), int)


def test_a_seed_gives_the_same_draws_everywhere(device, rng):
    weights = rng.pareto(1, 1000)
    first = roost.Sampler(weights, device="cpu")
    expected = first.draw(5000)
    for devices in (device, [device, "cpu", device]):
        out = np.empty(5000, np.int32)
        np.testing.assert_array_equal(roost.Sampler(weights, first.seed, devices).draw(out=out), expected)
    assert roost.Sampler(weights, device="cpu").seed != first.seed


def test_a_sampler_refuses_bad_input(device):
    with pytest.raises(roost.InputError, match=r"weights\[1\] is -1"):
        roost.Sampler([1, -1], device=device)
    with pytest.raises(roost.InputError, match="seed is -1"):
        roost.Sampler([1], -1, device)
    sampler = roost.Sampler([1, 0], device=device)
    with pytest.raises(roost.InputError, match="only 1 weights are positive"):
        sampler.draw(2, distinct=True)
    with pytest.raises(roost.InputError, match="2 weights"):
        sampler.draw(10**14, distinct=True)
    with pytest.raises(roost.InputError, match="broadcast"):
        sampler.set([0, 1], [1, 2, 3])
    with pytest.raises(TypeError, match="integers"):
        sampler.add([0.5], 1)


def test_a_graph_gives_its_edges_degrees_and_laplacian(device):
    graph = roost.preferential_attachment(500, 3, seed=2, device=device)
    edges = graph.edges()
    assert edges.shape == (graph.size, 2) == (6 + 496 * 3, 2)
    np.testing.assert_array_equal(graph.degrees(), np.bincount(edges.ravel()))
    half = scipy.sparse.coo_array((np.ones(graph.size), edges.T), shape=(500, 500))
    L = scipy.sparse.csgraph.laplacian(half + half.T)
    x = roost.Solver(graph.laplacian()).solve(L @ np.arange(500.0))
    np.testing.assert_allclose(x - x[0], np.arange(500.0), atol=1e-4)

    several = roost.preferential_attachment(500, 3, seed=2, device=[device, "cpu"])
    np.testing.assert_array_equal(several.edges(), edges)
    grown_on = roost.preferential_attachment(600, 2, start=graph, device=device)
    np.testing.assert_array_equal(grown_on.edges()[: graph.size], edges)


def test_the_options_reach_the_generators(device):
    star = roost.preferential_attachment(50, 1, start=[(0, 1)], fitness=np.arange(50) == 1, device=device)
    assert star.degrees()[1] == 49
    repeats = roost.preferential_attachment(3, 4, start_nodes=1, offset=1, simple=False, device=device)
    assert repeats.edges()[:4].tolist() == [[1, 0]] * 4
    assert roost.preferential_attachment(300, 1, 1, exponent=8, device=device).degrees().max() > 280
    assert roost.chung_lu([9, 0, 9, 9], device=device).degrees().tolist() == [2, 0, 2, 2]
    with pytest.raises(roost.InputError, match="a row of two"):
        roost.preferential_attachment(9, 1, start=[0, 1], device=device)


@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_results_are_of_the_callers_kind(device, library):
    module = pytest.importorskip(library)
    if library != "torch" and device == "cpu":
        pytest.skip("its arrays are on the GPU")
    make = {"torch": lambda a: module.tensor(a, device=device), "cupy": lambda a: module.array(a)}.get(
        library, lambda a: module.numpy.array(a)
    )
    weights = make([0.0, 2.0, 0.0])
    sampler = roost.Sampler(weights, device=[device, "cpu"])
    sampler.set(make([1, 2]), make([0, 1]))
    graph = roost.preferential_attachment(3, 2, device=device)
    for result, expected in [
        (sampler.draw(3), [2, 2, 2]),
        (sampler.weights(), [0, 0, 1]),
        (roost.search(make([1, 3]), make([[2.5], [4.0]]), device=device), [[1], [2]]),
        (graph.edges(like=weights), [[1, 0], [2, 0], [2, 1]]),
    ]:
        assert type(result) is type(weights)
        assert result.device == weights.device
        assert result.tolist() == expected
