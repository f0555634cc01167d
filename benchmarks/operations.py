"""Server throughput and Dask scaling. Run `python -m benchmarks.operations [NAME...]` in a project that has run."""

import itertools
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
import numpy as np
import polars
import psutil
from distributed import LocalCluster

import consensum
from benchmarks.common import BIN_DIRECTORY, CORPORA, print_row, run_benchmarks, time_call
from consensum.reviews.splits import read_items
from tests.helpers import start_server

CLIENT_COUNT = 32
LOAD_SECONDS = int(os.environ.get("SECONDS_OF_LOAD", 300))
REQUEST_TIMEOUT_SECONDS = 300

REVIEW_COUNT = 2400
REVIEWS_PER_ITEM = 100
FILE_COUNT = 8


class ServerSpec(NamedTuple):
    """How to start a server and send it one item, and for how many seconds."""

    command: tuple[str, ...]
    path: str
    build_body: Callable[[dict], dict]
    duration: int


class RequestResult(NamedTuple):
    """The outcome of one request."""

    seconds: float
    is_error: bool


SERVERS = (
    ServerSpec(
        command=("consensum", "serve"),
        path="/summarize",
        build_body=lambda item: {"reviews": [item], "model": True},
        duration=LOAD_SECONDS,
    ),
    ServerSpec(
        command=("mlflow", "models", "serve", "-m", "models:/summarizer@champion", "--env-manager", "local"),
        path="/invocations",
        build_body=lambda item: {"dataframe_records": [item]},
        duration=LOAD_SECONDS // 5,
    ),
)


def benchmark_load():
    """Measure each server under concurrent requests, each of which sends one test item to the champion."""
    items = [{"name": item.name, "reviews": item.texts} for item in read_items(Path("work/corpus/test.jsonl"))]
    print_row("server", "seconds", "requests/s", "median ms", "p99 ms", "errors", "MB at a fifth", "MB at the end")
    for server in SERVERS:
        results, megabytes = measure_server(server, [server.build_body(item) for item in items])
        milliseconds = 1000 * np.quantile([result.seconds for result in results], [0.5, 0.99])
        error_count = sum(result.is_error for result in results)
        request_rate = len(results) / server.duration
        print_row(server.command[0], server.duration, request_rate, *milliseconds, error_count, *megabytes)


def measure_server(server, bodies):
    """Return the result of each request, and the server's memory after a fifth of the run and at its end."""
    environment = os.environ | {
        "MLFLOW_TRACKING_URI": "sqlite:///mlruns/mlflow.db",
        "PATH": f"{BIN_DIRECTORY}:{os.environ['PATH']}",
    }
    with (
        start_server(*server.command, cwd=".", env=environment) as (base_url, process),
        ThreadPoolExecutor(CLIENT_COUNT) as executor,
    ):
        url = base_url + server.path
        httpx.post(url, json=bodies[0], timeout=REQUEST_TIMEOUT_SECONDS).raise_for_status()
        parent = psutil.Process(process.pid)
        children = parent.children(recursive=True)
        deadline = time.time() + server.duration
        results_by_client = executor.map(partial(send_requests, url, bodies, deadline), range(CLIENT_COUNT))
        megabytes = []
        for fraction in (0.2, 0.8):
            time.sleep(fraction * server.duration)
            megabytes.append(sum(member.memory_info().rss for member in (parent, *children)) // 2**20)
        results = [*client_results for client_results in results_by_client]
        for child in children:
            child.terminate()
    return results, megabytes


def send_requests(url, bodies, deadline, client_index):
    """Post `bodies` in rotation until `deadline`, starting at an offset that differs between clients."""
    results = []
    with httpx.Client(timeout=REQUEST_TIMEOUT_SECONDS) as client:
        for body in itertools.islice(itertools.cycle(bodies), client_index + 1, None):
            if time.time() >= deadline:
                break
            response, seconds = time_call(client.post, url, json=body)
            results.append(RequestResult(seconds, response.is_error))
    return results


def benchmark_dask():
    """Time earphone reviews whose items span all the files, on one and on two single-core workers."""
    table = polars.read_csv(CORPORA["earphones"])[::5][:REVIEW_COUNT]
    table = table.select(text="ReviewBody", item=polars.int_range(polars.len()) // REVIEWS_PER_ITEM)
    os.environ["PYTHON_CPU_COUNT"] = "1"  # read when each worker starts
    print_row("workers", "seconds")
    with tempfile.TemporaryDirectory() as input_directory:
        for file_index in range(FILE_COUNT):
            table[file_index::FILE_COUNT].write_parquet(Path(input_directory, f"{file_index}.parquet"))
        for worker_count in (1, 2):
            print_row(worker_count, time_cluster(Path(input_directory), worker_count))


def time_cluster(input_directory, worker_count):
    """Return the seconds that a local cluster takes to summarize `input_directory`, after a warm-up job."""
    with LocalCluster(
        n_workers=worker_count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        consensum.summarize(input_directory / "0.parquet", scheduler=cluster.scheduler_address)
        _, seconds = time_call(consensum.summarize, input_directory, scheduler=cluster.scheduler_address)
    return seconds


if __name__ == "__main__":
    run_benchmarks(benchmark_load, benchmark_dask)
