"""Shapes a heat sink: places a good conductor in 40% of an evenly heated plate so that the plate stays coolest.

The method is SIMP with a density filter and the optimality-criteria update. Each iteration hands Roost the whole value
array, and Roost finds the values that changed.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import roost
from scipy.ndimage import gaussian_filter

SHARE, POWER, POOR_CONDUCTIVITY, MOVE_LIMIT, FILTER_WIDTH = 0.4, 3, 1e-3, 0.2, 1.0
# Conduction in a square bilinear element, with its corners counted around it.
ELEMENT = np.array([[4, -1, -2, -1], [-1, 4, -1, -2], [-2, -1, 4, -1], [-1, -2, -1, 4]]) / 6


def updated(design, gain):
    """Moves material to where it gains most. Bisection finds the price at which the share of material holds."""
    low, high = 0.0, gain.max() / SHARE**2
    for _ in range(40):
        price = (low + high) / 2
        new = (design * np.sqrt(gain / price)).clip(design - MOVE_LIMIT, design + MOVE_LIMIT).clip(1e-3, 1)
        low, high = (price, high) if new.mean() > SHARE else (low, price)
    return new


def optimise(side, iterations):
    """Yields the density, the mean temperature and the report, for each iteration."""
    node = np.arange((side + 1) ** 2).reshape(side + 1, side + 1)
    corners = np.stack([node[:-1, :-1], node[:-1, 1:], node[1:, 1:], node[1:, :-1]], axis=-1).reshape(-1, 4)
    sink = node[-1, side * 9 // 20 : side * 11 // 20 + 1]  # held at 0 by a penalty
    row, column = np.r_[corners.repeat(4), sink], np.r_[np.tile(corners, 4).ravel(), sink]
    solver = roost.Solver(roost.coo(node.size, row, column, np.zeros(row.size)))
    heat = np.full(node.size, 1 / node.size)

    design = np.full((side, side), SHARE)
    for _ in range(iterations):
        density = gaussian_filter(design, FILTER_WIDTH)
        conductivity = POOR_CONDUCTIVITY + (1 - POOR_CONDUCTIVITY) * density**POWER
        solver.matrix.assign(np.r_[np.outer(conductivity, ELEMENT).ravel(), np.full(sink.size, 1e30)])
        temperature = solver.solve(heat)
        yield density, temperature.mean(), solver.report

        local = temperature[corners]
        energy = ((local @ ELEMENT) * local).sum(axis=1).reshape(side, side).clip(0)
        design = updated(design, gaussian_filter(density ** (POWER - 1) * energy, FILTER_WIDTH))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=200, help="elements along each edge")
    parser.add_argument("--iterations", type=int, default=80)
    parser.add_argument("--output", default="topology_optimisation.png")
    args = parser.parse_args()

    figure, (shape, curve) = plt.subplots(1, 2, figsize=(8, 3.8), layout="constrained")
    means = []
    for density, mean, report in optimise(args.side, args.iterations):
        means.append(mean)
        print(f"mean temperature {mean:.4f}: {report.changed} values changed, {report.iterations} iterations")
        final = density
    shape.imshow(final, cmap="gray_r", vmin=0, vmax=1)
    shape.set(title="conductor; the sink is at the bottom", xticks=[], yticks=[])
    curve.plot(means)
    curve.set(xlabel="iteration", ylabel="mean temperature", ylim=0)
    figure.savefig(args.output, dpi=90)


if __name__ == "__main__":
    main()
