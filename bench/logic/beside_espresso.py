"""Minimises PLA files with Roost and with PyEDA's espresso, and prints their terms and times. Needs pyeda."""

import argparse
import csv
import statistics
import time
from pathlib import Path

import roost
from pyeda.boolalg import espresso
from pyeda.boolalg.minimization import CONFIG


def timed(call):
    """The result and the milliseconds, as the best of three calls or of 5 ms of them, if the call is quick."""
    times = []
    while (len(times) < 3 or sum(times) < 5) and sum(times) < 300:
        start = time.perf_counter()
        result = call()
        times.append(1000 * (time.perf_counter() - start))
    return result, min(times)


def espresso_call(function):
    """PyEDA's reader does not take wrapped terms, so it gets the terms that Roost read."""
    rows = {}
    lists = [(function.on, 1), (function.dont_care, 2)] + [(function.off, 0)] * (function.rest is None)
    for cubes, value in lists:
        for row in cubes.to_numpy().tolist():
            inputs = tuple(digit + 1 for digit in row[: function.inputs])
            outputs = rows.setdefault(
                (inputs, None if function.rest is None else len(rows)), [2 * (function.rest is None)] * function.outputs
            )
            outputs[:] = [value if served else old for served, old in zip(row[function.inputs :], outputs, strict=True)]
    cover = [(inputs, tuple(outputs)) for (inputs, _), outputs in rows.items()]
    kind = espresso.FTYPE | (espresso.RTYPE if function.rest is None else espresso.DTYPE)
    espresso.set_config(**CONFIG)
    return lambda: espresso.espresso(function.inputs, function.outputs, cover, intype=kind)


def listed_counts(path):
    """The known minimum and Espresso's count, if an index.tsv beside the file has them."""
    index = path.with_name("index.tsv")
    rows = csv.DictReader(index.read_text().splitlines(), delimiter="\t") if index.exists() else []
    return next(((r["known_minimum"], r["espresso_terms"]) for r in rows if r["file"] == path.name), ("", ""))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--time-limit", type=float, default=10)
    args = parser.parse_args()

    line = "{:<30}{:>7}{:>7}{:>10}{:>8}{:>10}{:>9}{:>10}"
    print(line.format("file", "terms", "bound", "ms", "PyEDA", "ms", "minimum", "espresso"))
    ratios, misses = [], []
    for path in args.files:
        function = roost.LogicFunction.read_pla(path)
        result, ms = timed(lambda f=function: roost.minimize(f, time_limit=args.time_limit))
        terms, peer = len(result.cover), ("", "")
        if not any(function.inverted) and function.rest is not True:  # PyEDA takes neither
            cover, peer_ms = timed(espresso_call(function))
            peer = len(cover), f"{peer_ms:.3f}"
            ratios += [peer_ms / ms] * result.proved
        minimum, most = listed_counts(path)
        print(line.format(path.name, terms, result.lower_bound, f"{ms:.3f}", *peer, minimum, most), flush=True)
        if (minimum and not (result.proved and terms == int(minimum))) or (most and terms > int(most)):
            misses.append(path.name)
    if ratios:
        print(
            f"PyEDA's time over Roost's, geometric mean of {len(ratios)} files: {statistics.geometric_mean(ratios):.2f}"
        )
    if misses:
        raise SystemExit(f"short of the listed counts: {' '.join(misses)}")


if __name__ == "__main__":
    main()
