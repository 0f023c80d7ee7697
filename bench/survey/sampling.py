"""Search, weighted draws and graphs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import roost
import roost_native
from case import Case, Job, Site, installed, on_host


def skewed(site: Site, size: int) -> Any:
    return site.xp.exp(2 * site.random.standard_normal(size))


def search(site: Site, keys: int, count: int, spread: str) -> Iterator[Case]:
    def make(size: int) -> Any:
        return skewed(site, size) if spread == "lognormal" else (site.random.random(size) * 2e9).astype(np.int32)

    a, queries = site.xp.sort(make(keys)), make(count)
    yield Case(
        f"search: {count:,} in {keys:,} {spread} keys",
        roost_native.search(site.native, a, queries, site.xp.empty(count, np.int64)),
        lambda: roost.search(a, queries, device=site.unless_implied),
        site.array_peers(lambda library, *arrays: library.searchsorted(*arrays), a, queries),
        agrees=lambda ours, theirs: np.array_equal(on_host(ours), on_host(theirs)),
    )


def uniform(library: Any, count: int, like: Any) -> Any:
    if library.__name__ == "torch":
        return library.rand(count, dtype=like.dtype, device=like.device)
    return library.random.random(count)


def by_sums(library: Any, weights: Any, count: int) -> Any:
    sums = weights.cumsum(0)
    return library.searchsorted(sums, uniform(library, count, weights) * sums[-1])


def by_clocks(library: Any, weights: Any, count: int) -> Any:
    clocks = -library.log(uniform(library, len(weights), weights)) / weights
    if count == len(weights):
        return clocks.argsort()
    if library.__name__ == "torch":
        return clocks.topk(count, largest=False).indices
    first = clocks.argpartition(count)[:count]
    return first[clocks[first].argsort()]


def draw(site: Site, size: int, count: int, distinct: bool = False) -> Iterator[Case]:
    weights, by_hand = skewed(site, size), by_clocks if distinct else by_sums
    yield Case(
        f"{'distinct ' * distinct}draws: {count:,} of {size:,}",
        roost_native.draw(site.native, weights, distinct, site.xp.empty(count, np.int64)),
        lambda: roost.Sampler(weights, seed=1, device=site.device).draw(count, distinct=distinct),
        site.array_peers(lambda library, w: by_hand(library, w, count), weights),
        command=["sample", "w.npy", "-n", str(count), "-o", "out.npy", *["--distinct"] * distinct],
        files={"w.npy": weights},
    )


def set_and_draw(site: Site, size: int, changes: int, count: int) -> Iterator[Case]:
    weights, values = skewed(site, size), skewed(site, changes)
    items = (site.random.random(changes) * size).astype(np.int64)
    sampler = roost.Sampler(weights, seed=1, device=site.device)

    def by_hand(library: Any, w: Any, where: Any, new: Any) -> Any:
        w[where] = new
        return by_sums(library, w, count)

    def ours() -> Any:
        sampler.set(items, values)
        return sampler.draw(count)

    native = roost_native.set_and_draw(site.native, weights, items, values, site.xp.empty(count, np.int64))
    title = f"set {changes:,} and draw {count:,} of {size:,}"
    yield Case(title, native, ours, site.array_peers(by_hand, weights, items, values))


def graph_libraries() -> tuple[Any, Any]:
    igraph: Any = installed("igraph")
    if igraph:
        igraph.set_random_number_generator(None)  # its own, which is much faster than Python's
    return igraph, installed("networkit")


def attachment(site: Site, nodes: int, links: int, exponent: float = 1) -> Iterator[Case]:
    igraph, networkit = graph_libraries()
    peers: dict[str, Job] = {}
    if igraph:
        peers["igraph"] = lambda: igraph.Graph.Barabasi(nodes, links, outpref=True, power=exponent)
    if networkit and exponent == 1:
        generator = networkit.generators.BarabasiAlbertGenerator
        peers["NetworKit"] = lambda: generator(links, nodes).generate()
        peers["NetworKit, parallel"] = lambda: generator(links, nodes, sequential=False).generate()
    yield Case(
        f"attachment: {nodes:,} nodes, {links} links" + f", exponent {exponent}" * (exponent != 1),
        roost_native.attachment(site.native, nodes, links, exponent),
        lambda: roost.preferential_attachment(nodes, links, exponent=exponent, seed=1, device=site.device),
        peers,
        command=f"graph --nodes {nodes} --links {links} --exponent {exponent} -o out.npy".split(),
    )


def chung_lu(site: Site, nodes: int) -> Iterator[Case]:
    igraph, networkit = graph_libraries()
    degrees = site.xp.floor(7 * (1 - site.random.random(nodes)) ** -0.5).clip(None, nodes**0.5)
    listed = on_host(degrees).astype(int).tolist() if igraph or networkit else []
    peers: dict[str, Job] = {}
    if igraph:
        peers["igraph"] = lambda: igraph.Graph.Chung_Lu(listed, loops=False)
    if networkit:
        peers["NetworKit"] = lambda: networkit.generators.ChungLuGenerator(listed).generate()
    yield Case(
        f"Chung–Lu: {nodes:,} nodes",
        roost_native.chung_lu(site.native, degrees),
        lambda: roost.chung_lu(degrees, seed=1, device=site.device),
        peers,
    )


def cases(site: Site) -> Iterator[tuple[Any, ...]]:
    many = site.large(3_000_017, 30_000_001)
    yield search, 733, 1201, "uniform"
    yield search, site.large(777_781, 777_781), many, "lognormal"
    yield draw, 1009, 777
    yield draw, site.large(1_300_021, 1_300_021), many
    yield draw, 9973, 101, True
    yield draw, many // 3, many // 3, True
    yield set_and_draw, many, 613, 7001
    yield set_and_draw, many, many // 30, 7001
    yield attachment, 1201, 3
    yield attachment, many // 7, 7
    yield attachment, site.large(200_003, 200_003), 4, 0.8
    yield chung_lu, many // 10


def stated(site: Site) -> Iterator[tuple[Any, ...]]:
    many = site.large(3e6, 1e8)
    for size in (10_000, site.large(1e6, 1e6), site.large(1e7, 1e8)):
        yield search, size, many, "uniform"
        yield draw, size, many
    yield draw, site.large(1e7, 1e7), site.large(1e5, 1e5), True
    yield set_and_draw, site.large(1e7, 1e7), 1000, 10_000
