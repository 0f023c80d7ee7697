import runpy
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("matplotlib")


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / name))


def test_the_moving_inclusion_matches_a_new_assembly():
    skfem = pytest.importorskip("skfem")
    from skfem.helpers import dot, grad

    form = skfem.BilinearForm(lambda u, v, w: w.k * dot(grad(u), grad(v)))
    for mesh, conductivity, temperature, _ in example("moving_inclusion.py")["simulate"](60, 4):
        basis, x = skfem.Basis(mesh, skfem.ElementTriP1()), mesh.p[0]
        K = form.assemble(basis, k=basis.with_element(skfem.ElementTriP0()).interpolate(conductivity))
        expected = skfem.solve(*skfem.condense(K, x=1 - x, D=np.flatnonzero((x == 0) | (x == 1))))
        np.testing.assert_allclose(temperature, expected, atol=1e-5)


def test_the_optimised_plate_is_cooler_with_the_same_material():
    (_, first, _), *_, (density, last, _) = example("topology_optimisation.py")["optimise"](60, 25)
    assert last < first / 3
    assert density.mean() == pytest.approx(0.4, abs=1e-3)
