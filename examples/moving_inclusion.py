"""Heat crosses a square plate while a disc that conducts 100 times as well moves through it.

scikit-fem assembles the element matrices once. Roost keeps each element's contribution at its own positions, so a step
sends only the elements that the disc entered or left, and no rounding builds up.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import roost
import skfem
from skfem.models.poisson import laplace


def simulate(side, steps):
    """Yields the mesh, each element's conductivity, the temperature and the report, for each step."""
    mesh = skfem.MeshTri.init_tensor(*2 * [np.linspace(0, 1, side + 1)])
    elements = laplace.elemental(skfem.Basis(mesh, skfem.ElementTriP1()))
    row, column = elements.indices
    stiffness = elements.data.reshape(9, -1)  # a column for each element
    positions = np.arange(stiffness.size).reshape(stiffness.shape)

    # Penalties hold the left edge at 1 and the right edge at 0. They come last, after the elements' positions.
    x = mesh.p[0]
    held = np.flatnonzero((x == 0) | (x == 1))
    penalty = 1e30
    values = np.r_[elements.data, np.full(held.size, penalty)]
    solver = roost.Solver(roost.coo(x.size, np.r_[row, held], np.r_[column, held], values))
    b = penalty * (x == 0)

    centres = mesh.p[:, mesh.t].mean(axis=1).T
    conductivity = np.ones(mesh.nelements)
    for along in np.linspace(0.25, 0.75, steps):
        new = np.where(np.linalg.norm(centres - along, axis=1) < 0.12, 100.0, 1.0)
        changed = np.flatnonzero(new != conductivity)
        conductivity = new
        solver.matrix.set(positions[:, changed], stiffness[:, changed] * conductivity[changed])
        yield mesh, conductivity, solver.solve(b), solver.report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=200, help="cells along each edge")
    parser.add_argument("--output", default="moving_inclusion.png")
    args = parser.parse_args()

    figure, panels = plt.subplots(1, 3, figsize=(9.6, 3.1), layout="constrained")
    for step, (mesh, _, temperature, report) in enumerate(simulate(args.side, 9)):
        print(f"step {step}: {report.changed} values changed, {report.preparation}, {report.iterations} iterations")
        if step % 4 == 0:
            panel = panels[step // 4]
            bands = panel.tricontourf(*mesh.p, mesh.t.T, temperature.clip(0, 1), np.linspace(0, 1, 21), cmap="inferno")
            panel.set(title=f"step {step}", aspect="equal", xticks=[], yticks=[])
    figure.colorbar(bands, label="temperature", ticks=[0, 0.5, 1])
    figure.savefig(args.output, dpi=90)


if __name__ == "__main__":
    main()
