"""Times every feature through each interface, beside the fastest peer that is installed, as a Markdown table.

Times are medians in milliseconds. Build with ROOST_PYTHON, and put build/python on the PYTHONPATH. A GPU needs CuPy and
PyTorch. The optional peers are PyAMG, igraph, NetworKit, circle-fit and PyEDA.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import circles
import comparing
import minimizing
import roost_native
import sampling
import solving
import timing
from case import Case, Site

FEATURES = {module.__name__: module for module in (solving, sampling, circles, comparing, minimizing)}


def print_row(*cells: object) -> None:
    texts = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell or "") for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")


def recipes(args: argparse.Namespace, site: Site) -> list[tuple[Any, ...]]:
    modules = [FEATURES[name] for name in args.features]
    return [recipe for module in modules for recipe in (module.stated if args.stated else module.cases)(site)]


def cases_of(recipe: tuple[Any, ...], args: argparse.Namespace, site: Site) -> Iterator[Case]:
    make, *arguments = recipe
    return make(site, *arguments) if re.search(args.only, f"{make.__name__} {arguments}") else iter(())


def survey(args: argparse.Namespace, site: Site) -> None:
    commands = ["command", "peer with files"] * bool(args.command)
    print_header("job", "C++", "C", "Python", "first call", "fastest peer", "gain", *commands)
    for recipe in recipes(args, site):
        for case in cases_of(recipe, args, site):
            ours, peers = timing.side_by_side(case, site)
            best = min(peers, key=lambda name: peers[name], default=None)
            peer = (
                [f"{float(f'{peers[best]:.3g}'):g} {best}", peers[best] / ours.get("Python", ours["C++"])]
                if best
                else [None, None]
            )
            files = timing.with_files(case, site, args.command, best) if args.command else ()
            print_row(case.title, *map(ours.get, ("C++", "C", "Python", "first call")), *peer, *files)
        site.device.trim()


def growth(args: argparse.Namespace, site: Site) -> None:
    """Through C++ alone, on a fresh device for each size."""
    print_header("job, at ten times the size", "ms", "times as long", "peak MB", "times as much")
    large = Site(args.device, site.folder, 10 * site.scale, args.host)
    for usual, larger in zip(recipes(args, site), recipes(args, large), strict=True):
        if [item for item in usual if not callable(item)] == [item for item in larger if not callable(item)]:
            continue
        figures = []
        for recipe, place in ((usual, site), (larger, large)):
            place.native = roost_native.Device(args.device)
            figures.append(
                [(case.title, timing.alone(case), place.native.peak()) for case in cases_of(recipe, args, place)]
            )
        for (_, before, held), (title, ms, peak) in zip(*figures, strict=True):
            print_row(title, ms, ms / before, peak / 1e6, peak / held if held else None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="survey", description=__doc__)
    parser.add_argument("--features", nargs="+", choices=FEATURES, default=list(FEATURES))
    parser.add_argument("--only", default="", help="a regular expression for a case's function and arguments")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--host", action="store_true", help="keep the arrays in host memory, also for a GPU")
    parser.add_argument("--command", type=Path, help="the roost program, to time it too")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large sizes")
    parser.add_argument("--stated", action="store_true", help="the round sizes that the peers' figures are stated for")
    parser.add_argument("--growth", action="store_true", help="compare the large sizes with ten times as much")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (growth if args.growth else survey)(args, Site(args.device, Path(folder), args.scale, args.host))


main()
