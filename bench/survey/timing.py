"""How a case is timed."""

import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from case import Case, Job, Site, on_host

BUDGET_MS = 300
"""The time for repeating one call, after a warm-up."""


def timed(job: Job, wait: Job = lambda: None) -> tuple[float, Any]:
    start = time.perf_counter()
    result = job()
    wait()
    return 1e3 * (time.perf_counter() - start), result


def in_turns(jobs: dict[str, Job], rounds: int, wait: Job = lambda: None) -> dict[str, float]:
    """Taking turns lets the machine's other load fall on all alike. A quick job has a run of calls in its turn."""
    run = max(rounds // 10, 1) if rounds > 20 else 1
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds // run):
        for name, job in jobs.items():
            times[name] += [timed(job, wait)[0] for _ in range(run)]
    return {name: statistics.median(values) for name, values in times.items()}


def rounds_for(ms: float, case: Case, least: int) -> int:
    return min(max(int(BUDGET_MS / ms), least), case.most_calls - 1)


def alone(case: Case) -> float:
    return in_turns({"": case.cpp}, rounds_for(timed(case.cpp)[0], case, 2))[""]


def side_by_side(case: Case, site: Site) -> tuple[dict[str, float], dict[str, float]]:
    """The times of Roost's interfaces, which have finished when they return, and those of the peers."""
    jobs = {name: job for name, job in (("Python", case.python), ("C", case.c), ("C++", case.cpp)) if job}
    site.wait()
    warm_ups = {name: timed(job) for name, job in jobs.items()}
    ours = in_turns(jobs, rounds_for(min(ms for ms, _ in warm_ups.values()), case, 5))
    if case.python:
        ours["first call"] = warm_ups["Python"][0]
    peers = {}
    for name, peer in case.peers.items():
        ms, result = timed(peer, site.wait)
        if case.agrees and not case.agrees(warm_ups["Python"][1], result):
            raise SystemExit(f"{case.title}: Roost and {name} disagree")
        peers[name] = in_turns({name: peer}, rounds_for(ms, case, 1 if ms > 3 * BUDGET_MS else 3), site.wait)[name]
    return ours, peers


def with_files(case: Case, site: Site, program: Path, peer: str | None) -> tuple[float | None, float | None]:
    """The whole command, from its start; and the peer in this process, with NumPy and SciPy for the same files."""
    if not case.command:
        return None, None
    paths = [site.folder / name for name in case.files]
    for path, data in zip(paths, case.files.values(), strict=True):
        scipy.sparse.save_npz(path, data, compressed=False) if path.suffix == ".npz" else np.save(path, on_host(data))
    line = [program.resolve(), *case.command, *["--device", "cpu"] * (not site.gpu)]

    def command() -> None:
        subprocess.run(line, cwd=site.folder, check=True, capture_output=True)

    def by_peer() -> None:
        for path in paths:
            loaded = scipy.sparse.load_npz(path) if path.suffix == ".npz" else np.load(path)
            if site.resident and path.suffix == ".npy":
                site.xp.asarray(loaded)
        result = case.peers[str(peer)]()
        if "-o" in case.command:
            np.save(site.folder / "peer.npy", on_host(result))

    jobs: dict[str, Job] = {"command": command} | ({"peer": by_peer} if peer and paths else {})
    times = in_turns(jobs, 3, site.wait)
    return times["command"], times.get("peer")
