"""The logic minimiser, beside PyEDA's espresso, which is a heuristic and proves nothing."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import roost
import roost_native
from case import Case, Job, Site, installed

Table = tuple[int, int, list[tuple[str, str]]]


def random_function(inputs: int) -> Table:
    ones = np.flatnonzero(np.random.default_rng(1).random(2**inputs) < 0.3)
    return inputs, 1, [(f"{point:0{inputs}b}", "1") for point in ones]


def adder(inputs: int) -> Table:
    bits = inputs // 2
    sums = {point: (point >> bits) + point % 2**bits for point in range(2**inputs)}
    return inputs, bits + 1, [(f"{point:0{inputs}b}", f"{total:0{bits + 1}b}") for point, total in sums.items()]


def sparse_terms(inputs: int) -> Table:
    random = np.random.default_rng(1)
    terms = random.choice(list("01-"), (3 * inputs, inputs), p=[0.2, 0.2, 0.6])
    return inputs, 3, [("".join(term), f"{random.integers(1, 8):03b}") for term in terms]


def minimize(site: Site, make: Callable[[int], Table], size: int) -> Iterator[Case]:
    inputs, outputs, terms = make(size)
    path = site.folder / "function.pla"
    path.write_text(f".i {inputs}\n.o {outputs}\n" + "".join(f"{term} {served}\n" for term, served in terms))
    function = roost.LogicFunction.read_pla(path)
    peers: dict[str, Job] = {}
    if installed("pyeda"):
        from pyeda.boolalg import espresso
        from pyeda.boolalg.minimization import CONFIG

        espresso.set_config(**CONFIG)
        cover = [(tuple(" 01-".index(digit) for digit in term), tuple(map(int, served))) for term, served in terms]
        peers["PyEDA"] = lambda: espresso.espresso(inputs, outputs, cover, intype=espresso.FTYPE)
    yield Case(
        f"minimize: {make.__name__.replace('_', ' ')}, {inputs} inputs",
        roost_native.minimize(site.native, str(path)),
        lambda: roost.minimize(function, device=site.device),
        peers,
        agrees=lambda ours, theirs: len(ours.cover) <= len(theirs),
        command=["minimize", str(path), "-o", "out.pla"],
    )


def cases(site: Site) -> Iterator[tuple[Any, ...]]:
    yield minimize, random_function, 5
    yield minimize, random_function, 11
    yield minimize, adder, 10
    yield minimize, sparse_terms, 27


def stated(site: Site) -> Iterator[tuple[Any, ...]]:
    yield from ()
