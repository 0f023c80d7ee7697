"""Draws the README's chart from the GPU's table in docs/performance.md. Needs Matplotlib."""

import argparse
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

DOCS = Path(__file__).resolve().parents[1] / "docs"
WORKLOADS = ["heat3d", "heat2d", "mesh3d", "flow3d"]


def figures(page: str, label: str) -> np.ndarray:
    """The first number in each cell of the first row with this label."""
    row = next(line for line in page.replace("*", "").splitlines() if line.startswith(f"| {label} |"))
    return np.array(re.findall(r"\| ([\d.]+)", row), float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=DOCS / "images" / "speed.svg")
    output, page = parser.parse_args().output, (DOCS / "performance.md").read_text()
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "roost", "font.family": "sans-serif"})
    figure, panels = plt.subplots(1, 2, figsize=(9, 2.9), sharex=True, layout="constrained")
    for panel, (label, peer) in zip(panels, [("step", "AmgX"), ("first answer", "hypre")], strict=True):
        ours, theirs, places = figures(page, label), figures(page, f"{peer}'s {label}"), np.arange(len(WORKLOADS))
        gains = [f"{ms:.0f}  ({other / ms:.1f}× as fast)" for ms, other in zip(ours, theirs, strict=True)]
        panel.bar_label(panel.barh(places - 0.2, ours, 0.4, color="#c8551b", label="Roost"), gains, padding=3)
        panel.bar_label(panel.barh(places + 0.2, theirs, 0.4, color="#a9b1b8", label=peer), padding=3)
        panel.set(title=f"{label.capitalize()} on an H100, ms", yticks=places, yticklabels=WORKLOADS, xticks=[])
        panel.invert_yaxis()
        panel.margins(x=0.12)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
        panel.legend(loc="center right", frameon=False)
    figure.savefig(output, metadata={"Date": None, "Creator": None} if output.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
