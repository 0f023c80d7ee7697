"""The peak memory of the busiest rank under `roost solve` and `roost demo`, with the same rows on each. Needs GNU time.

The system that is solved is a bar of 50 by 50 cells that grows in length, so the borders of a rank stay the same too.
The demo's parts are boxes, which have neighbours on all sides from 12 ranks on in a square, and from 40 in a cube.
The defaults take about 16 GB.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse


def peak_mb(ranks: int, command: list[str], folder: Path) -> float:
    log = folder / "peaks"
    log.write_text("")
    launcher = ["mpirun", "-n", str(ranks), "time", "--format=%M", "--append", f"--output={log}"]
    subprocess.run([*launcher, *command, "--device", "cpu"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return max(map(int, log.read_text().split())) * 1024 / 1e6


def write_bar(rows: int, folder: Path) -> None:
    def line(n: int) -> scipy.sparse.dia_array:
        return scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))

    A = scipy.sparse.kronsum(scipy.sparse.kronsum(line(50), line(50)), line(max(rows // 2500, 1)))
    scipy.io.mmwrite(folder / "A.mtx", A, symmetry="symmetric")
    scipy.io.mmwrite(folder / "changes.mtx", scipy.sparse.coo_array(7 * scipy.sparse.eye_array(A.shape[0])))
    np.save(folder / "b.npy", np.ones(A.shape[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default="build/roost")
    parser.add_argument("--rows", type=int, default=250_000, help="on each rank")
    parser.add_argument("--ranks", type=int, nargs="+", default=[2, 8, 27, 48])
    args = parser.parse_args()
    program = str(args.program.resolve())
    print("ranks   solve  heat2d  heat3d (MB)")
    with tempfile.TemporaryDirectory() as name:
        for ranks in args.ranks:
            rows = ranks * args.rows
            write_bar(rows, Path(name))
            commands = [
                "solve A.mtx b.npy --update changes.mtx -o x.npy",
                f"demo heat2d --steps 1 --side {round(rows ** (1 / 2))}",
                f"demo heat3d --steps 1 --side {round(rows ** (1 / 3))}",
            ]
            peaks = (peak_mb(ranks, [program, *command.split()], Path(name)) for command in commands)
            print(f"{ranks:5}", *(f"{peak:7.0f}" for peak in peaks), flush=True)


if __name__ == "__main__":
    main()
