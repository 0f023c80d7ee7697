import pytest
import roost

torch = pytest.importorskip("torch")
import roost.torch  # noqa: E402


def variable(array, device):
    return torch.tensor(array, device=device, requires_grad=True)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
@pytest.mark.parametrize("shape", [(4,), (4, 2)])
def test_gradients_match_finite_differences(plate, device, rng, form, shape):
    A = plate(2, wind=1).asformat(form)
    solver = roost.torch.DifferentiableSolver(A, device, tolerance=1e-14)
    inputs = variable(A.data, device), variable(rng.random(shape), device)
    # Each solve starts from earlier answers, so two backward passes differ by rounding.
    assert torch.autograd.gradcheck(solver, inputs, nondet_tol=1e-10, fast_mode=True)
    assert torch.autograd.gradgradcheck(solver, inputs, nondet_tol=1e-10, fast_mode=True)


def test_a_stored_triangle_gets_the_gradient_of_both_halves(device):
    values, b = variable([4.0, -1.0, 3.0], device).double(), variable([1.0, 2.0], device).double()
    lower = roost.coo(2, [1, 2, 2], [1, 1, 2], values, base=1, triangle=True)
    solver = roost.torch.DifferentiableSolver(lower, device, tolerance=1e-14)
    assert torch.autograd.gradcheck(solver, (values, b), nondet_tol=1e-10)


@pytest.mark.parametrize("layout", [torch.sparse_csr, torch.sparse_coo])
def test_one_call_matches_the_dense_solve(plate, device, rng, layout):
    dense, b = variable(plate(5, wind=1).toarray(), device), variable(rng.random(25), device)
    A = dense.detach().to_sparse(layout=layout).requires_grad_()
    ours = torch.autograd.grad(roost.torch.solve(A, b, device).square().sum(), (A, b))
    expected = torch.autograd.grad(torch.linalg.solve(dense, b).square().sum(), (dense, b))
    torch.testing.assert_close(ours[0].to_dense(), expected[0] * (dense != 0), rtol=1e-6, atol=0)
    torch.testing.assert_close(ours[1], expected[1], rtol=1e-6, atol=0)


def test_backward_uses_the_values_of_its_own_forward(plate, device):
    A = plate(5, wind=1)
    solver = roost.torch.DifferentiableSolver(A, device)
    values, b = variable(A.data, device), variable([1.0] * 25, device)
    (alone,) = torch.autograd.grad(solver(values, b).sum(), values)
    x = solver(values, b)
    solver(3 * values, b)
    torch.testing.assert_close(torch.autograd.grad(x.sum(), values)[0], alone, rtol=1e-5, atol=0)
