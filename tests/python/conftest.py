import numpy as np
import pytest
import roost
import scipy.sparse


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    gpu = roost.devices()[1]
    if request.param == "cuda" and not gpu.usable:
        pytest.skip(gpu.description)
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def plate(rng):
    """Makes a 5-point matrix on a square with a random diagonal, unsymmetric if there is a wind."""

    def make(side, wind=0.0):
        line = scipy.sparse.diags_array([-1 - wind, 2 + wind, -1.0], offsets=[-1, 0, 1], shape=(side, side))
        loss = scipy.sparse.diags_array(rng.uniform(0, 0.1, side**2))
        A = scipy.sparse.csr_array(scipy.sparse.kronsum(line, line) + loss)
        A.eliminate_zeros()
        A.sum_duplicates()
        return A

    return make
