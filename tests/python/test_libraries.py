"""CuPy, PyTorch and JAX, each tested where it is installed."""

import numpy as np
import pytest
import roost
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.linalg import spsolve


@pytest.fixture
def gpu():
    info = roost.devices()[1]
    if not info.usable:
        pytest.skip(info.description)


@pytest.fixture(params=["cupy", "torch", "jax", "jax32"])
def move(request, device):
    """Makes an array of one library on the device."""
    library = pytest.importorskip(request.param.removesuffix("32"))
    if request.param == "torch":
        yield lambda array: library.tensor(array, device=device)
    elif request.param == "cupy":
        if device == "cpu":
            pytest.skip("CuPy has no arrays on the CPU")
        yield library.asarray
    else:
        with library.enable_x64(request.param == "jax"):
            yield lambda array: library.device_put(array, library.devices(device)[0])


def on_host(array):
    return np.array(array.tolist())


def test_results_are_of_the_kind_given(plate, device, move, rng):
    A, b = plate(12, wind=1), rng.random((144, 4))
    solver = roost.Solver(A, device)
    for given in (move(b[:, 0].copy()), move(b)[:, 1], move(b), move(b.astype(np.float32))):
        x = solver.solve(given)
        assert (type(x), x.dtype, x.shape, x.device) == (type(given), given.dtype, given.shape, given.device)
        assert_allclose(on_host(x), spsolve(A, on_host(given)), rtol=1e-5)
    whole_numbers = np.arange(144, dtype=np.int16)
    assert_allclose(on_host(solver.matrix @ move(whole_numbers)), A @ whole_numbers, rtol=1e-6)


def test_updates_take_the_arrays(plate, device, move):
    A = plate(3)
    matrix = roost.Matrix(roost.csr(9, move(A.indptr), move(A.indices), move(np.zeros(A.nnz))), device)
    matrix.set(move(np.arange(6, dtype=np.int16))[::2], move(np.array([1, 2, 3])))
    matrix.set(move(np.empty(0, int)), move(np.empty(0)))
    matrix[move(np.array([8])), 8] = move(np.array(4.0))
    expected = np.zeros(A.nnz)
    expected[[0, 2, 4, -1]] = 1, 2, 3, 4
    assert_array_equal(matrix.values(), expected)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_takes_pytorch_sparse(plate, device, form):
    torch = pytest.importorskip("torch")
    dense = plate(4, wind=1).toarray()
    A = torch.tensor(dense, device=device).to_sparse(layout=getattr(torch, f"sparse_{form}"))
    matrix = roost.Matrix(A.requires_grad_(), device)
    assert_array_equal(matrix.to_scipy().toarray(), dense)
    assert_array_equal(matrix.values(), on_host(A.values()))


def test_pytorch_repeats_keep_their_positions(device):
    torch = pytest.importorskip("torch")
    matrix = roost.Matrix(torch.sparse_coo_tensor([[1, 0, 1], [1, 0, 1]], [1.0, 2.0, 3.0], device=device), device)
    matrix.set([2], [10])
    assert_array_equal(matrix.to_scipy().toarray(), [[2, 0], [0, 11]])
    with pytest.raises(TypeError, match="to_sparse_csr"):
        roost.Matrix(torch.eye(2), device)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_takes_cupy_sparse(gpu, plate, form):
    sparse = pytest.importorskip("cupyx.scipy.sparse")
    A = plate(4, wind=1).asformat(form)
    matrix = roost.Matrix(getattr(sparse, f"{form}_matrix")(A))
    assert matrix.device.name == "cuda:0"
    assert_array_equal(matrix.to_scipy().toarray(), A.toarray())
    assert_array_equal(matrix.values(), A.data)


def test_a_gpu_array_is_refused_on_the_cpu(gpu, plate):
    cupy = pytest.importorskip("cupy")
    with pytest.raises(roost.InputError, match="b is on cuda:0, but the matrix is on cpu"):
        roost.Solver(plate(2), "cpu").solve(cupy.ones(4))


@pytest.mark.parametrize("own_stream", [False, True])
def test_waits_for_pytorchs_current_stream(gpu, plate, own_stream):
    torch = pytest.importorskip("torch")
    A = plate(4)
    matrix = roost.Matrix(A, roost.Device("cuda", stream=torch.cuda.Stream() if own_stream else None))
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.zeros(16, dtype=torch.float64, device="cuda")
        for value in (1, 2):  # the first round loads kernels, which waits for the GPU
            torch.cuda._sleep(100_000_000)
            x.fill_(value)
            assert_allclose(on_host(matrix @ x), A @ np.full(16, value))


@pytest.mark.parametrize("own_stream", [False, True])
def test_waits_for_cupys_current_stream(gpu, plate, own_stream):
    cupy = pytest.importorskip("cupy")
    late = "long long start = clock64(); while (clock64() - start < 100000000) {} x = value"
    fill_late = cupy.ElementwiseKernel("float64 value", "float64 x", late)
    A = plate(4)
    matrix = roost.Matrix(A, roost.Device("cuda", stream=cupy.cuda.Stream(non_blocking=True) if own_stream else None))
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.zeros(16)
        for value in (1.0, 2.0):  # the first round loads kernels, which waits for the GPU
            fill_late(value, x)
            assert_allclose(on_host(matrix @ x), A @ np.full(16, value))


def test_tracing_by_jax_is_refused_with_a_remedy(plate):
    jax = pytest.importorskip("jax")
    with pytest.raises(TypeError, match="pure_callback"):
        jax.jit(roost.Solver(plate(2), "cpu").solve)(np.ones(4))
