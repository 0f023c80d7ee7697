import operator

import numpy as np
import pytest
import roost
import scipy.signal
from numpy.testing import assert_array_equal
from test_libraries import gpu, move, on_host  # noqa: F401

RELATIONS = {">": "gt", ">=": "ge", "<": "lt", "<=": "le", "==": "eq", "!=": "ne"}


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", ">i4", "u8", "f2", "f4", "f8"])
def test_agrees_with_numpy(rng, device, dtype):
    a = rng.choice([0, 0.1, 1, 2], (5, 14)).astype(dtype)[:, ::2]
    for relation, function in RELATIONS.items():
        expected = getattr(operator, function)
        for b in (a[::-1], rng.choice([0.1, 1, np.nan], a.shape), 0.1, np.float64(0.1), 1, -1, True):
            assert_array_equal(roost.compare(a, relation, b, device=device), expected(a, b), strict=True)
            assert_array_equal(roost.compare(b, relation, a, device=device), expected(b, a), strict=True)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", ">i4", "i8", "u8", "f2", "f4", "f8"])
def test_agrees_with_numpy_in_any_layout(rng, dtype):
    a, b = rng.choice([0, 0.1, 1, 2], (2, 40, 50, 70)).astype(dtype)
    unaligned = np.frombuffer(b"." + a.tobytes(), dtype, offset=1).reshape(a.shape)
    for view in (np.asarray, np.ravel, np.transpose, lambda x: x.transpose(1, 2, 0)[::-1], lambda x: x[..., ::2]):
        for other in (view(b), view(unaligned), view(b).astype("f8", order="C"), 0.1, 1, -1, 1e300, 2**63):
            with np.errstate(over="ignore"):
                expected = view(a) >= (other if dtype != "?" else np.asarray(other))
            assert_array_equal(roost.compare(view(a), ">=", other), expected, strict=True)
            assert roost.compare(view(a), ">=", other, output="count") == expected.sum()
    out = np.empty(a.shape, np.float32)
    assert roost.compare(a, "<", b, out=out) is out
    assert_array_equal(out, a < b)


def check_forms(a, b, to_array, device=None):
    expected = a > b
    forms = {
        "bool": expected,
        "values": expected.astype(a.dtype),
        "bits": np.packbits(expected, bitorder="little"),
        "indices": np.flatnonzero(expected),
    }
    left, right = to_array(a), to_array(b)
    for output, wanted in forms.items():
        found = roost.compare(left, ">", right, output=output, device=device)
        assert (type(found), found.device) == (type(left), left.device)
        assert output == "indices" or found.dtype == to_array(wanted).dtype
        assert_array_equal(on_host(found), wanted)
    assert roost.compare(left, ">", right, output="count", device=device) == expected.sum()


def test_each_form_of_result(rng, device):
    a, b = rng.random((2, 7, 33), np.float32)
    check_forms(a, b, np.asarray, device)
    check_forms(a[:0, 0], b[:0, 0], np.asarray, device)
    expected = a > b
    assert roost.compare(a, ">", b, out=a, device=device) is a
    assert_array_equal(a, expected)


def test_each_library_gets_its_own_arrays(rng, move):  # noqa: F811
    a, b = rng.random((2, 7, 256), np.float32)
    check_forms(a, b, move)
    assert_array_equal(on_host(roost.compare_spectra(move(a), move(b))), abs(np.fft.rfft(a)) > abs(np.fft.rfft(b)))
    z = move(a + 1j * b)
    assert_array_equal(on_host(roost.compare(z.conj().T, "<", 0.7)), np.hypot(a, b).T < 0.7)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_16_bit_float_agrees_with_pytorch(device, dtype):
    torch = pytest.importorskip("torch")
    codes = np.arange(2**16).astype(np.int16)
    a = torch.tensor(codes, device=device).view(getattr(torch, dtype))
    for b in (a, a.roll(1), -a, a.double().roll(7), 0, -1.5, 2**-20, np.inf):
        for relation, function in RELATIONS.items():
            assert torch.equal(roost.compare(a, relation, b), getattr(operator, function)(a, b))
    assert torch.equal(roost.compare(a, ">", 1, output="values"), (a > 1).to(a.dtype))
    weights = a[(a >= 0) & a.isfinite()]
    assert torch.equal(roost.Sampler(weights, device=device).weights(), weights.double())


def test_waits_for_work_on_another_stream(gpu):  # noqa: F811
    torch = pytest.importorskip("torch")
    for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
        with torch.cuda.stream(stream):
            x = torch.zeros(16, device="cuda")
            for value in (1, 2):  # the first round loads kernels, which waits for the GPU
                torch.cuda._sleep(50_000_000)
                assert roost.compare(x.fill_(value), "==", value, output="count") == 16


@pytest.mark.parametrize("window", ["hann", "hamming", "blackman", "blackmanharris", "flattop", ("kaiser", 5)])
@pytest.mark.parametrize("length", [256, 77])
def test_spectra_agree_with_scipy(rng, device, window, length):
    weights = scipy.signal.get_window(window, length)
    real = rng.normal(size=(2, 3, 6 * length))
    for (a, b), transform in ((real, np.fft.rfft), (real + 1j * real[..., ::-1] ** 2, np.fft.fft)):
        A, B = (transform(signal.reshape(3, 6, length) * weights) for signal in (a, b))
        expected = 20 * np.log10(abs(A)) > np.maximum(20 * np.log10(abs(B)) + 2, 12)
        options = {"margin_db": 2, "floor_db": 12, "device": device}
        given = window if isinstance(window, str) else weights
        assert_array_equal(roost.compare_spectra(a, b, length, window=given, **options), expected)
        assert_array_equal(roost.compare_bins(A, B, **options), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: roost.compare(x, ">", x[1:]), r"\(10,\).*\(9,\)"),
        (lambda x: roost.compare(x, "=>", x), "one of >, >="),
        (lambda x: roost.compare(x, ">", "one"), "must hold numbers"),
        (lambda x: roost.compare(x, ">", x, output="sum"), "'sum'"),
        (lambda x: roost.compare(x[::2], ">", 0, out=x[::2]), "contiguous"),
        (lambda x: roost.compare(x, ">", 0, out=[0] * 10), "must be an array"),
        (lambda x: roost.compare_spectra(x, x, 4), "last frame has 2 samples, but a frame takes 4"),
        (lambda x: roost.compare_spectra(x, x, 0), "length of a frame is 0"),
        (lambda x: roost.compare_spectra(x, x, window="tukey"), "one of rectangular"),
        (lambda x: roost.compare_bins(x, x), "complex"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((roost.InputError, TypeError), match=message):
        call(np.ones(10))
