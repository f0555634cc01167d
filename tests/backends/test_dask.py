import dask
import pytest
from distributed import Client, LocalCluster, default_client

from consensum.backends import dask as backend
from consensum.backends.dask import (
    connect_to_scheduler,
    load_grouped,
    map_in_batches,
    map_partitions,
    reduce_partitions,
    share_value,
)
from consensum.errors import ConsensumError
from tests.helpers import find_free_port


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster


def test_map_in_batches_preserves_order(cluster):
    def pair_with_batch_size(values):
        return [(value, len(values)) for value in values]

    results = map_in_batches(pair_with_batch_size, "abcde", batch_size=2, scheduler=cluster.scheduler_address)
    assert results == [("a", 2), ("b", 2), ("c", 2), ("d", 2), ("e", 1)]
    assert map_in_batches(pair_with_batch_size, [], batch_size=2, scheduler=cluster.scheduler_address) == []


def test_connect_to_scheduler_preserves_default_client_and_config(cluster):
    configured_scheduler = dask.config.get("scheduler", None)
    with connect_to_scheduler(cluster.scheduler_address):
        assert dask.config.get("scheduler", None) == configured_scheduler
    with Client(cluster) as host_client, connect_to_scheduler(cluster.scheduler_address):
        assert default_client() is host_client


def test_connect_to_scheduler_reports_unreachable_address(monkeypatch):
    monkeypatch.setattr(backend, "CONNECT_TIMEOUT_SECONDS", 0.2)
    with pytest.raises(ConsensumError, match="Cannot connect"):
        connect_to_scheduler(f"tcp://127.0.0.1:{find_free_port()}")


def test_reduce_partitions_combines_more_partitions_than_fan_in(cluster):
    with connect_to_scheduler(cluster.scheduler_address) as client:
        partitions = map_partitions(client, lambda index, size: [index] * size, range(20), size=share_value(client, 3))
        assert reduce_partitions(client, function=sum, combine=sum, partitions=partitions) == 3 * sum(range(20))


def test_identical_jobs_share_no_tasks(cluster, tmp_path):
    path = tmp_path / "words.txt"

    def start_job(client):
        return load_grouped(
            client,
            load_partition=lambda index: path.read_text().split()[index::2],
            partition_count=2,
            get_key=len,
            merge_group=sorted,
        )

    def gather_groups(client, futures):
        return sorted([*groups for groups in client.gather(futures)])

    address = cluster.scheduler_address
    with connect_to_scheduler(address) as first_client, connect_to_scheduler(address) as second_client:
        path.write_text("a b cc dd")
        first_futures = start_job(first_client)
        assert gather_groups(first_client, first_futures) == [["a", "b"], ["cc", "dd"]]
        first_keys = set(cluster.scheduler.tasks)

        path.write_text("x y zzz")
        second_futures = start_job(second_client)
        assert gather_groups(second_client, second_futures) == [["x", "y"], ["zzz"]]
        tasks = [cluster.scheduler.tasks[future.key] for future in second_futures]
        for task in tasks:
            assert task.key not in first_keys
            tasks.extend(task.dependencies)
