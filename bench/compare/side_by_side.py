"""What the Python benchmarks of circles and comparisons share."""

import argparse
import importlib.util
import statistics
import time

import roost


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--device", default="auto", help="auto, cpu or cuda; a GPU needs PyTorch and CuPy")
    parser.add_argument("--divisor", type=int, default=1, help="of the large sizes")
    args = parser.parse_args()
    args.gpu = roost.Device(args.device).name != "cpu" and (args.device != "auto" or installed("cupy"))
    return args


def installed(module):
    return importlib.util.find_spec(module) is not None


def median_ms(call, wait):
    """The median wall time of calls that follow a warm-up. `wait` ends the work that a call has queued."""
    call()
    wait()
    times = []
    while len(times) < 5 or (sum(times) < 0.05 and len(times) < 300):
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def report(job, ours, peers, wait=lambda: None):
    """Prints each call's time, and how many times as long as the first of ours the best peer takes."""
    own = {name: median_ms(call, lambda: None) for name, call in ours.items()}
    theirs = {name: median_ms(call, wait) for name, call in peers.items()}
    times = "  ".join(f"{name} {ms:.4g}" for name, ms in (own | theirs).items())
    ratio = f"{min(theirs.values()) / next(iter(own.values())):6.1f}x" if theirs else " " * 7
    print(f"{job:<34}{ratio}   {times}", flush=True)
