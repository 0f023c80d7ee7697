"""Random graphs. A seed gives the same edges, in the same order, on any device or list of devices."""

from . import _core
from ._arrays import Argument, vector
from ._call import NO_ARRAY, ON_HOST
from ._device_list import DeviceList, Devices, Seeded, seed_or_random, whole
from ._errors import InputError
from ._libraries import Array
from ._matrix import Matrix


class Graph(Seeded):
    """An undirected graph without loops, whose edges stay on the devices that made them."""

    def __init__(self, core: _core.Graph, devices: DeviceList, seed: int) -> None:
        super().__init__(devices, seed)
        self._core = core

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return self._core.nodes()

    @property
    def size(self) -> int:
        """The number of edges."""
        return self._core.size()

    def edges(self, like: Array | None = None) -> Array:
        """An int32 array with a row (source, target) for each edge: NumPy's, or of the library and place of `like`."""
        example = _example(like)
        return self._devices.call(example).fill(example, (2, self.size), "int32", self._core.edges).T

    def degrees(self, like: Array | None = None) -> Array:
        """An int32 array of the degree of each node, of the kind that `edges` gives."""
        example = _example(like)
        return self._devices.call(example).fill(example, (self.nodes,), "int32", self._core.degrees)

    def laplacian(self) -> Matrix:
        """The degrees on the diagonal and -1 for each edge. Position k is edge k, and `size + i` is entry (i, i)."""
        matrix = Matrix.__new__(Matrix)
        matrix._device, matrix._core, matrix._why_no_positions = self.device, self._core.laplacian(), None
        return matrix

    def __repr__(self) -> str:
        return f"<roost.Graph of {self.nodes} nodes and {self.size} edges on {self.device.name}>"


def preferential_attachment(
    nodes: int,
    links: int,
    seed: int | None = None,
    *,
    start: Graph | Array | None = None,
    start_nodes: int | None = None,
    exponent: float = 1.0,
    offset: float = 0.0,
    fitness: Array | None = None,
    simple: bool = True,
    device: Devices = None,
) -> Graph:
    """Barabási and Albert's process: nodes arrive one by one, and each links to `links` earlier ones.

    A node attracts links in proportion to fitness * (degree**exponent + offset).

    Args:
        seed: from 0 to 2**64 - 1; by default a random one.
        start: a Graph, or an array with a row for each edge. By default the complete graph on `links + 1` nodes.
        start_nodes: the number of nodes in `start`, if some at the end have no edge.
        fitness: a number for each node.
        simple: whether a node's links go to distinct nodes.
        device: a Device or its name, or a list of them.
    """
    if isinstance(start, Graph):
        start, start_nodes = start.edges(), start.nodes if start_nodes is None else start_nodes
    edges = ON_HOST if start is None else Argument("start", start)
    if edges.size > 0 and edges.shape[1:] != (2,):
        raise InputError(f"start has shape {edges.shape}, but must have a row of two nodes for each edge")
    factors = ON_HOST if fitness is None else vector("fitness", fitness)
    devices = DeviceList(device, edges, factors)
    call = devices.call(edges, factors)
    source = target = NO_ARRAY
    if edges.size > 0:
        source, target = (call.indices(Argument("start", edges.array[:, end])) for end in (0, 1))
    seed = seed_or_random(seed)
    core = _core.preferential_attachment(
        devices.cores,
        whole("nodes", nodes),
        whole("links", links),
        seed,
        start is not None or start_nodes is not None,
        source,
        target,
        None if start_nodes is None else whole("start_nodes", start_nodes),
        float(exponent),
        float(offset),
        NO_ARRAY if fitness is None else call.reals(factors),
        bool(simple),
    )
    return Graph(core, devices, seed)


def chung_lu(degrees: Array, seed: int | None = None, *, device: Devices = None) -> Graph:
    """A graph with these expected degrees: nodes i and j are joined with probability degrees[i] * degrees[j] / sum."""
    given = vector("degrees", degrees)
    devices = DeviceList(device, given)
    seed = seed_or_random(seed)
    return Graph(_core.chung_lu(devices.cores, devices.call(given).reals(given), seed), devices, seed)


def _example(like: Array | None) -> Argument:
    return ON_HOST if like is None else Argument("like", like)
