"""Data paths, timing and output that the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from consensum.cache import get_cache_directory
from consensum.opinions.cache import CachedEstimator
from consensum.opinions.extraction import analyze_items
from consensum.opinions.sentiment import LinearProbe
from consensum.process import configure_process

if not os.environ.get("CONSENSUM_DATA"):
    sys.exit("CONSENSUM_DATA is not set. Set it to the directory of real data.")
configure_process()

DATA_DIRECTORY = Path(os.environ["CONSENSUM_DATA"]).resolve()
BIN_DIRECTORY = Path(sys.executable).parent
CORPORA = {
    "earphones": DATA_DIRECTORY / "products/earphones.csv.gz",
    "phones": DATA_DIRECTORY / "products/phones.csv",
    "doctors": DATA_DIRECTORY / "doctors/reviews.jsonl.gz",
    "hotels": DATA_DIRECTORY / "hotels/dev.jsonl.gz",
}
# A child inherits its parent's peak memory, so a small intermediate process launches the command.
_LAUNCHER_SCRIPT = """
import resource, subprocess, sys, time
start_time = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - start_time, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class TimedResult(NamedTuple):
    """The return value of a call and its wall time."""

    result: Any
    seconds: float


class ResourceUsage(NamedTuple):
    """The wall time and peak resident memory of a process."""

    seconds: float
    peak_megabytes: int


def time_call(function, *arguments, **options):
    """Call `function`, and return its result and its wall time."""
    start_time = time.perf_counter()
    result = function(*arguments, **options)
    return TimedResult(result, time.perf_counter() - start_time)


def measure_command(*arguments, cwd=None):
    """Run one `consensum` command in a new process, and return its `ResourceUsage`."""
    command = [sys.executable, "-S", "-c", _LAUNCHER_SCRIPT, BIN_DIRECTORY / "consensum", *map(str, arguments)]
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr[-2000:]
    seconds, peak_kilobytes = process.stdout.split()
    return ResourceUsage(float(seconds), int(peak_kilobytes) // 1024)


def analyze_with_cache(items):
    """Analyze `items` with sentiment scores cached between runs, for benchmarks of the later steps."""
    estimator = CachedEstimator(LinearProbe.load_default(), get_cache_directory() / "benchmarks.db")
    return analyze_items(items, estimator)


def print_row(*cells):
    """Print one row of a Markdown table, with floats to four significant digits."""
    texts = [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def run_benchmarks(*functions):
    """Run the benchmarks that the command line names, or all. `benchmark_growth` has the name `growth`."""
    functions_by_name = {function.__name__.removeprefix("benchmark_"): function for function in functions}
    requested_names = sys.argv[1:] or list(functions_by_name)
    if unknown_names := [name for name in requested_names if name not in functions_by_name]:
        sys.exit(f"Unknown benchmark {unknown_names[0]!r}. Choose from: {', '.join(functions_by_name)}.")
    for name, function in functions_by_name.items():
        if name in requested_names:
            print(f"\n## {name}\n", flush=True)
            function()
