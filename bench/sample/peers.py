"""Times search, draws and graphs through Python: beside NumPy, igraph and NetworKit on the CPU, or PyTorch and CuPy.

A peer that is not installed is left out.
"""

import argparse
import importlib.util
import itertools
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import roost

Job = Callable[[], object]


def installed(name: str) -> Any:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def milliseconds(job: Job, wait: Job) -> float:
    """The median of the runs in a third of a second. The first is a warm-up, unless it takes all that time."""
    times: list[float] = []
    while sum(times) < 0.3 and len(times) < 200:
        start = time.perf_counter()
        job()
        wait()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:] or times)


def report(job: str, ours: Job, peers: dict[str, Job], wait: Job = lambda: None) -> None:
    ours()
    own = milliseconds(ours, wait)
    theirs = {name: milliseconds(peer, wait) for name, peer in peers.items()}
    ratio = f"{min(theirs.values()) / own:6.1f}x" if theirs else ""
    print(f"{job:48} {own:9.3f} {ratio}  " + ", ".join(f"{name} {ms:.3f}" for name, ms in theirs.items()), flush=True)


def cpu_search(keys: int, queries: int, spread: str) -> None:
    rng = np.random.default_rng(1)
    make = {
        "int32": lambda n: rng.integers(2**31, size=n, dtype=np.int32),
        "lognormal": lambda n: rng.lognormal(0, 2, n),
    }
    a = np.sort(make[spread](keys))
    # Few queries come in several sets, so that the processor cannot learn their branches.
    sets = itertools.cycle([make[spread](queries) for _ in range(max(1, 300_000 // queries))])
    report(
        f"{queries:.0e} queries, {keys:.0e} {spread} keys",
        lambda: roost.search(a, next(sets), device="cpu"),
        {"NumPy": lambda: np.searchsorted(a, next(sets))},
    )


def cpu_draws(size: int, count: int, distinct: bool = False) -> None:
    rng = np.random.default_rng(1)
    w = (1 - rng.random(size)) ** -0.5
    p = w / w.sum()
    report(
        f"{count:.0e} {'distinct ' * distinct}draws, {size:.0e} weights",
        lambda: roost.Sampler(w, device="cpu").draw(count, distinct=distinct),
        {"NumPy": lambda: rng.choice(size, count, not distinct, p)},
    )


def cpu_changes(size: int) -> None:
    rng = np.random.default_rng(1)
    w = (1 - rng.random(size)) ** -0.5
    sampler, values = roost.Sampler(w, device="cpu"), w[:1000].copy()

    def ours() -> object:
        sampler.set(rng.integers(size, size=1000), values)
        return sampler.draw(10_000)

    def by_numpy() -> object:
        w[rng.integers(size, size=1000)] = values
        return rng.choice(size, 10_000, p=w / w.sum())

    report(f"set 1e3, draw 1e4, {size:.0e} weights", ours, {"NumPy": by_numpy})


def cpu_attachment(nodes: int, links: int, exponent: float = 1) -> None:
    igraph, networkit = installed("igraph"), installed("networkit")
    peers: dict[str, Job] = {}
    if igraph:
        igraph.set_random_number_generator(None)  # its own, which is much faster than Python's
        peers["igraph"] = lambda: igraph.Graph.Barabasi(nodes, links, outpref=True, power=exponent)
    if igraph and exponent == 1:
        peers["igraph with repeats"] = lambda: igraph.Graph.Barabasi(nodes, links, outpref=True, implementation="bag")
    if networkit and exponent == 1:
        generator = networkit.generators.BarabasiAlbertGenerator
        peers["NetworKit"] = lambda: generator(links, nodes).generate()
        peers["NetworKit parallel"] = lambda: generator(links, nodes, sequential=False).generate()
    report(
        f"attachment, {nodes:.1e} nodes, {links} links, exponent {exponent}",
        lambda: roost.preferential_attachment(nodes, links, exponent=exponent, device="cpu").edges(),
        peers,
    )


def cpu_chung_lu(nodes: int) -> None:
    igraph, networkit = installed("igraph"), installed("networkit")
    degrees = (10 * (1 - np.random.default_rng(1).random(nodes)) ** -0.5).clip(max=nodes**0.5).astype(int)
    listed = degrees.tolist()
    peers: dict[str, Job] = {}
    if igraph:
        igraph.set_random_number_generator(None)
        peers["igraph"] = lambda: igraph.Graph.Chung_Lu(listed, loops=False)
    if networkit:
        peers["NetworKit"] = lambda: networkit.generators.ChungLuGenerator(listed).generate()
    report(f"Chung-Lu, {nodes:.0e} nodes, mean degree 20", lambda: roost.chung_lu(degrees, device="cpu").edges(), peers)


def gpu_search(torch: Any, cupy: Any, size: int, count: int) -> None:
    keys = torch.randint(2**31, (size,), dtype=torch.int32, device="cuda").sort().values
    queries = torch.randint(2**31, (count,), dtype=torch.int32, device="cuda")
    out, views = torch.empty_like(queries), (cupy.asarray(keys), cupy.asarray(queries))
    peers = {
        "PyTorch": lambda: torch.searchsorted(keys, queries, out_int32=True),
        "CuPy": lambda: cupy.searchsorted(*views),
    }
    report(
        f"{count:.0e} queries, {size:.0e} keys",
        lambda: roost.search(keys, queries, out=out),
        peers,
        torch.cuda.synchronize,
    )


def gpu_draws(torch: Any, cupy: Any, size: int, count: int) -> None:
    w = (1 - torch.rand(size, dtype=torch.float64, device="cuda")) ** -0.5
    out, p = torch.empty(count, dtype=torch.int32, device="cuda"), cupy.asarray(w / w.sum())
    items, values = torch.randint(size, (1000,), device="cuda"), w[:1000].clone()
    sampler, few, wait = roost.Sampler(w), min(100_000, size // 100), torch.cuda.synchronize

    def by_torch(draws: int) -> object:
        sums = w.cumsum(0)
        return torch.searchsorted(sums, torch.rand(draws, dtype=w.dtype, device="cuda") * sums[-1], out_int32=True)

    peers = {"PyTorch": lambda: by_torch(count), "CuPy": lambda: cupy.random.choice(size, count, p=p)}
    report(f"{count:.0e} draws, {size:.0e} weights", lambda: roost.Sampler(w).draw(out=out), peers, wait)
    peers = {"PyTorch": lambda: (w.index_copy_(0, items, values), by_torch(10_000))}
    report(
        f"set 1e3, draw 1e4, {size:.0e} weights",
        lambda: (sampler.set(items, values), sampler.draw(10_000)),
        peers,
        wait,
    )
    peers = {"PyTorch": lambda: (w / torch.empty_like(w).exponential_()).topk(few)}
    report(
        f"{few:.0e} distinct draws, {size:.0e} weights", lambda: roost.Sampler(w).draw(few, distinct=True), peers, wait
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=["search", "draws", "graphs", "gpu"])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large sizes")
    args = parser.parse_args()
    million = int(1e6 * args.scale)
    print(f"{'job':48} {'Roost ms':>9} {'gain':>7}  peers' ms")
    if "search" in args.tables:
        for keys, queries in [
            (10_000, 1000),
            (10_000, 3 * million),
            (million, 3 * million),
            (10 * million, 3 * million),
        ]:
            for spread in ("int32", "lognormal"):
                cpu_search(keys, queries, spread)
    if "draws" in args.tables:
        for size, count in [
            (1000, 1000),
            (10_000, 3 * million),
            (million, 3 * million),
            (10 * million, 3 * million),
            (10 * million, 1000),
        ]:
            cpu_draws(size, count)
        cpu_draws(10 * million, million // 10, distinct=True)
        cpu_draws(million, million, distinct=True)
        cpu_changes(10 * million)
    if "graphs" in args.tables:
        for nodes, links, exponent in [
            (1000, 3, 1),
            (million, 3, 1),
            (million // 2, 10, 1),
            (million // 50, 100, 1),
            (million // 4, 4, 1.2),
        ]:
            cpu_attachment(nodes, links, exponent)
        cpu_chung_lu(million // 2)
    if "gpu" in args.tables:
        torch, cupy = importlib.import_module("torch"), importlib.import_module("cupy")
        for keys in (10_000, million, 100 * million):
            gpu_search(torch, cupy, keys, 100 * million)
        for size in (10_000, 10 * million, 100 * million):
            gpu_draws(torch, cupy, size, 100 * million)


if __name__ == "__main__":
    main()
