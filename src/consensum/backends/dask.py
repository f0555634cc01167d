"""Running functions on a Dask cluster.

Every task gets a unique key. Dask treats tasks with equal keys as one, so with its deterministic keys a job would
inherit whatever state an earlier or concurrent job has left on a worker.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import batched
from typing import Any
from uuid import uuid4

lazy import dask.bag
lazy from distributed import Client, Future

from consensum.errors import ConsensumError

CONNECT_TIMEOUT_SECONDS = 10
REDUCTION_FAN_IN = 8


def connect_to_scheduler(address: str) -> Client:
    """Return a client to use as a context manager. The process's default client and Dask config are unchanged."""
    try:
        return Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConsensumError(f"Cannot connect to a Dask scheduler at {address}: {error}") from error


def map_in_batches[T, R](
    function: Callable[[Sequence[T]], Sequence[R]], values: Sequence[T], batch_size: int, scheduler: str
) -> list[R]:
    """Apply `function` to batches of `values` on the workers of `scheduler`, and concatenate the results in order."""
    with connect_to_scheduler(scheduler) as client:
        futures = map_partitions(client, function, list(batched(values, batch_size, strict=False)))
        return [*results for results in client.gather(futures)]


def map_partitions(
    client: Client, function: Callable[..., Any], partitions: Sequence[Any], **shared_arguments: Any
) -> list[Future[Any]]:
    """Submit `function(partition, **shared_arguments)` for each partition. Futures are replaced by their results."""
    return client.map(function, partitions, pure=False, **shared_arguments)


def reduce_partitions[R](
    client: Client, function: Callable[[Any], R], combine: Callable[[list[R]], R], partitions: Sequence[Future[Any]]
) -> R:
    """Apply `function` to each partition, and merge the results by a tree of calls to `combine` on the workers."""
    futures = map_partitions(client, function, partitions)
    while len(futures) > 1:
        groups = batched(futures, REDUCTION_FAN_IN, strict=False)
        futures = [client.submit(combine, list(group), pure=False) for group in groups]
    return futures[0].result()


def share_value[T](client: Client, value: T) -> Future[T]:
    """Send `value` to the cluster once. Unlike scattered data, it survives the loss of the worker that holds it."""
    return client.submit(partial(_return_value, value), pure=False)


def load_grouped[T, R](
    client: Client,
    load_partition: Callable[[int], list[T]],
    partition_count: int,
    get_key: Callable[[T], Hashable],
    merge_group: Callable[[list[T]], R],
) -> list[Future[list[R]]]:
    """Load partitions by index, shuffle their records by key, and merge the records of each key into one.

    Return the futures of the new partitions, some of which may be empty. Records within a group are unordered.
    """
    # Dask derives each key from the names of a task's inputs, so one unique name makes the whole graph unique.
    name = f"load-{uuid4().hex}"
    tasks: dict[Any, Any] = {(name, index): (load_partition, index) for index in range(partition_count)}
    records = dask.bag.Bag(tasks, name, partition_count)
    merged = records.groupby(get_key, shuffle="tasks").map_partitions(partial(_merge_groups, merge_group))
    return client.compute(merged.to_delayed())


def _merge_groups[T, R](merge_group: Callable[[list[T]], R], groups: Sequence[tuple[Hashable, list[T]]]) -> list[R]:
    return [merge_group(records) for _, records in groups]


def _return_value[T](value: T) -> T:
    return value
