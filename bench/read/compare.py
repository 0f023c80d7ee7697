"""Times Roost and SciPy's mmread on one Matrix Market file of about 1 GB, in the page cache."""

import argparse
import math
import subprocess
import tempfile
import time
from pathlib import Path

import scipy
import scipy.io


def time_roost(program, path):
    seconds, entries, total = subprocess.check_output([program, "read", path]).split()
    return float(seconds), int(entries), float(total)


def time_scipy(path):
    start = time.perf_counter()
    matrix = scipy.io.mmread(path)
    return time.perf_counter() - start, matrix.nnz, matrix.data.sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/roost_read_bench")
    parser.add_argument("--side", default="162", help="of the heat3d workload")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "heat3d.mtx"
        subprocess.run([args.program, "write", path, args.side], check=True)
        runs = [(time_roost(args.program, path), time_scipy(path)) for _ in range(args.repeats)]
        ours, theirs = (min(side) for side in zip(*runs, strict=True))
        if ours[1] != theirs[1] or not math.isclose(ours[2], theirs[2], rel_tol=1e-6):
            raise SystemExit(f"the readers disagree: {ours[1:]} and {theirs[1:]}")
        print(f"{path.stat().st_size / 1e9:.2f} GB, {ours[1]} entries, best of {args.repeats}")
        print(f"Roost {ours[0]:.2f} s, SciPy {scipy.__version__} {theirs[0]:.2f} s")


if __name__ == "__main__":
    main()
