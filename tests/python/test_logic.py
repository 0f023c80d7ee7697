import itertools
import math
import os
import signal
import threading

import numpy as np
import pytest
import roost
from roost import LogicFunction


def test_minterms_give_primes_and_a_proved_cover(device):
    function = LogicFunction.from_minterms(5, {0, 2, 3, 8, 10, 14, 15, 22, 24, 27, 31})
    result = roost.minimize(function, device=device, method="table")
    assert (len(result.primes), len(result.essential), len(result.cover), result.proved) == (8, 5, 6, True)
    assert set(result.cover) == set(result.essential) | {"0111-"}
    assert sorted(roost.primes(function, device=roost.Device(device))) == sorted(result.primes)


def test_formulas_and_arrays_compute_the_function(rng):
    table = rng.integers(0, 3, (64, 3))
    points = ["".join(bits) for bits in itertools.product("01", repeat=6)]

    def terms(value):
        return [
            f"{point} {''.join('01'[int(v == value)] for v in row)}" for point, row in zip(points, table, strict=True)
        ]

    function = LogicFunction(6, 3, on=terms(1), off=terms(0), inverted=[0, 1, 0], input_names="abcdef")
    cover = roost.minimize(function).cover
    bits = np.array([[c == "1" for c in point] for point in points])
    names = dict(zip("abcdef", bits.T, strict=True))
    exec(cover.formula(), names)
    from_formula = np.column_stack([names[f"y{o}"] for o in range(3)])
    inputs, outputs = np.hsplit(cover.to_numpy(), [6])
    from_array = (((inputs == bits[:, None]) | (inputs == 2)).all(axis=2) @ outputs > 0) ^ function.inverted
    for values in (from_formula, from_array):
        assert ((values == table) | (table == 2)).all()
    assert cover.literals == (inputs != 2).sum()


def test_the_rest_follows_the_lists_that_were_given():
    def cover(**lists):
        return list(roost.minimize(LogicFunction(2, **lists)).cover)

    assert cover(on=["11"]) == ["11"]
    assert cover(off=["0-"]) == ["1-"]
    assert cover(on=["11"], off=["01"]) == ["1-"]
    assert cover(on=["11"], off=["01"], rest=0) == ["11"]


def test_a_pla_goes_out_and_comes_back(tmp_path):
    cover = roost.minimize(LogicFunction(2, 2, on=["10 11", "11 10"], output_names=["f", "g"])).cover
    cover.write_pla(tmp_path / "f.pla")
    assert (tmp_path / "f.pla").read_text() == cover.pla()
    assert roost.minimize(tmp_path / "f.pla").cover.formula() == "f = x0\ng = x0 & ~x1"
    assert LogicFunction.read_pla(tmp_path / "f.pla").on[::-1] == [cover[-1], cover[0]]


def test_bad_input_is_named(tmp_path):
    with pytest.raises(roost.InputError, match=r"minterms\[1\] is 4"):
        LogicFunction.from_minterms(2, [0, 4])
    with pytest.raises(TypeError, match="flatnonzero"):
        LogicFunction.from_minterms(1, np.array([True, False]))
    with pytest.raises(TypeError, match="list of strings"):
        LogicFunction(1, on="1")
    with pytest.raises(roost.InputError, match="has 1 outputs, but the function has 2"):
        LogicFunction(2, 2, on=["10"])
    with pytest.raises(roost.InputError, match="automatic, table, cubes"):
        roost.primes(LogicFunction(1), method="quick")
    with pytest.raises(roost.InputError, match="absent.pla"):
        roost.minimize(tmp_path / "absent.pla")


def test_a_signal_ends_a_search_without_a_limit(rng):
    function = LogicFunction.from_minterms(14, np.flatnonzero(rng.random(2**14) < 0.5))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            roost.minimize(function, time_limit=math.inf)
    finally:
        signal.signal(signal.SIGINT, previous)
