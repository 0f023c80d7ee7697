import numpy as np
import pytest
import roost
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture
def A(plate):
    return plate(5, wind=1)


@pytest.fixture
def matrix(A, device):
    return roost.Matrix(A, device)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("flavour", [scipy.sparse.csr_array, scipy.sparse.csr_matrix])
def test_takes_every_scipy_format(form, flavour, device, rng):
    dense = rng.integers(0, 3, (6, 9))
    matrix = roost.Matrix(flavour(dense).asformat(form), device)
    assert matrix.shape == (6, 9)
    assert_array_equal(matrix.to_scipy().toarray(), dense)
    assert_array_equal(matrix @ np.arange(9), dense @ np.arange(9))


def test_takes_plain_arrays(device):
    lower = roost.Matrix(roost.coo(2, [1, 2, 2], [1, 1, 1], [5, 1, 2], base=1, triangle=True), device)
    assert (lower.size, lower.entries) == (3, 3)
    assert_array_equal(lower.to_scipy().toarray(), [[5, 3], [3, 0]])
    assert_array_equal(roost.Matrix(roost.csr((1, 3), [0, 1], [2], [7]), device) @ [1, 2, 3], [21])
    assert_array_equal(roost.Matrix(roost.csc((3, 1), [0, 1], [2], [7]), device) @ [2], [0, 0, 14])


@pytest.mark.parametrize(
    ("positions", "indices"),
    [
        ([7, 2, 40], [7, 2, 40]),
        (np.arange(20, dtype=np.uint8)[::-5], [19, 14, 9, 4]),
        (np.array([3, 1], ">i4"), [3, 1]),
        (slice(4, 9), range(4, 9)),
        (slice(-7, None, 3), [-7, -4, -1]),
        ([slice(0, 2), slice(30, 33)], [0, 1, 30, 31, 32]),
        (roost.Runs(first=1, length=2, stride=10, runs=3), [1, 2, 11, 12, 21, 22]),
        ([], []),
    ],
)
def test_updates_by_position(A, matrix, positions, indices, rng):
    indices, expected = list(indices), A.data.copy()
    values = rng.random(len(indices))
    matrix.set(positions, values)
    expected[indices] = values
    assert_array_equal(matrix.values(), expected)
    matrix.add(positions, 2)
    expected[indices] += 2
    assert_array_equal(matrix.values(), expected)
    assert_array_equal(matrix.values([4, 2]), expected[[4, 2]])


def test_updates_from_a_whole_array(A, matrix, rng):
    whole, expected = rng.random(A.nnz), A.data.copy()
    matrix.set_from(whole, [3, 8])
    matrix.add_from(whole, [8, 9])
    expected[[3, 8, 9]] = whole[3], 2 * whole[8], expected[9] + whole[9]
    assert_array_equal(matrix.values(), expected)
    matrix.assign(whole)
    assert_array_equal(matrix.values(), whole)


def test_indexes_like_numpy(A, matrix):
    dense = A.toarray()
    for target in (matrix, dense):
        target[3, 3] = 9
        target[[0, 1], [1, 0]] = [7, 8]
        target[6, [5, 6, 7]] = 0.5
        target[np.ix_([10, 11], [10, 11])] += [1, 2]
    matrix.add_at([4, 4], [4, 4], [1, 2])
    np.add.at(dense, ([4, 4], [4, 4]), [1, 2])
    assert_allclose(matrix.to_scipy().toarray(), dense, rtol=1e-15)
    assert (matrix[3, 3], matrix[0, 24]) == (9, 0)
    assert_array_equal(matrix.values(matrix.locate([0, 1], [1, 0])), [7, 8])


def test_updates_blocks(A, matrix, rng):
    dense, nodes, blocks = A.toarray(), np.array([[0, 1], [1, 2]]), rng.random((2, 2, 2))
    matrix.set_blocks(nodes, nodes, 0)
    matrix.add_blocks(nodes, nodes, blocks)
    dense[nodes[:, :, None], nodes[:, None, :]] = 0
    np.add.at(dense, (nodes[:, :, None], nodes[:, None, :]), blocks)
    assert_array_equal(matrix.to_scipy().toarray(), dense)


def test_assigns_a_matrix_with_another_pattern(A, matrix):
    other = scipy.sparse.coo_array(([1.0, 2.0], ([0, 3], [24, 3])), shape=A.shape)
    matrix.assign(other)
    assert_array_equal(matrix.to_scipy().toarray(), other.toarray())


def test_restores_a_checkpoint(A, matrix):
    matrix.checkpoint()
    matrix.add(slice(None), 0.1)
    matrix.restore()
    assert_array_equal(matrix.values(), A.data)


def test_an_unsorted_matrix_has_no_positions(device):
    A = scipy.sparse.csr_array(([1.0, 2.0, 3.0], [1, 0, 1], [0, 2, 3]))
    matrix = roost.Matrix(A, device)
    assert_array_equal(A.data, [1, 2, 3])
    for use in (
        lambda: matrix.set([0], [5]),
        lambda: matrix.add(slice(1), 5),
        lambda: matrix.set_from(A.data, [0]),
        lambda: matrix.assign(A.data),
        lambda: matrix.locate(0, 0),
    ):
        with pytest.raises(roost.InputError, match=r"A\.sum_duplicates\(\)"):
            use()
    matrix[0, 1] = 5
    assert_array_equal(matrix.to_scipy().toarray(), [[2, 5], [0, 3]])
    A.sum_duplicates()
    matrix = roost.Matrix(A, device)
    matrix.set([1], [5])
    assert matrix[0, 1] == 5


@pytest.mark.parametrize(
    ("use", "error", "cause"),
    [
        (lambda A: A.set([0, 1000], [1, 2]), ValueError, "is 1000"),
        (lambda A: A.set([-1], [1]), ValueError, "is -1"),
        (lambda A: A.set([0, 1], [1]), ValueError, "length 1"),
        (lambda A: A.set([0], [np.nan]), ValueError, "finite"),
        (lambda A: A.set([0.5], [1]), TypeError, "positions must hold integers"),
        (lambda A: A.set([True], [1]), TypeError, "flatnonzero"),
        (lambda A: A.set([0], [1j]), TypeError, "real numbers"),
        (lambda A: A.set([0], None), TypeError, "real numbers"),
        (lambda A: A.set([[0, 1, 2], [3, 4, 5]], np.ones((3, 2))), ValueError, r"shape \(3, 2\)"),
        (lambda A: A.set(slice(5, 0, -1), 1), ValueError, "forwards"),
        (lambda A: A.__setitem__((0, 24), 1), ValueError, "pattern"),
        (lambda A: A.__setitem__(([0, 1], [0, 1]), [1, 2, 3]), ValueError, "broadcast"),
        (lambda A: A.__setitem__((0, slice(None)), 1), TypeError, r"A\[rows, cols\]"),
        (lambda A: A.add_blocks([0, 1], [0, 1], 1), ValueError, r"\(k, height\)"),
        (lambda A: A.assign([1, 2]), ValueError, "length 2"),
        (lambda A: A @ np.ones((25, 2)), ValueError, "one dimension"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(A, matrix, use, error, cause):
    with pytest.raises(error, match=cause):
        use(matrix)
    assert_array_equal(matrix.values(), A.data)


def test_refuses_what_it_cannot_be_made_from(A, device):
    with pytest.raises(TypeError, match="csr_array"):
        roost.Matrix(np.eye(3), device)
    with pytest.raises(roost.InputError, match="is 7"):
        roost.Matrix(roost.coo(2, [0], [7], [1]), device)
    with pytest.raises(roost.InputError, match="'gpu'"):
        roost.Matrix(A, "gpu")
    with pytest.raises(roost.DeviceError):
        roost.Matrix(A, "cuda:999")
    with pytest.raises(MemoryError, match="memory_limit"):
        roost.Matrix(A, roost.Device(device, memory_limit=64))
