import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import dask
import numpy as np
import polars
import pytest
from distributed import Client, LocalCluster

import consensum
from consensum.cluster import DistributedEstimator
from consensum.errors import ConsensumError
from consensum.opinions.sentiment import LinearProbe
from consensum.summarizers.baselines.bags import UNKNOWN_WORD
from consensum.summarizers.baselines.submodular import CLASS_COUNT, Submodular
from consensum.summarizers.preset import Preset
from tests.helpers import PROJECT_ROOT, REVIEWS, load_sample, wait_until

FILE_COUNT = 4


@pytest.fixture(scope="module")
def input_directory(tmp_path_factory):
    """Parquet files, each of which holds a part of every item."""
    directory = tmp_path_factory.mktemp("reviews")
    rows = [
        {"item": item.name, "text": review.text, "rating": review.rating}
        for item in load_sample("test")
        for review in item.reviews
    ]
    for file_index in range(FILE_COUNT):
        polars.DataFrame(rows[file_index::FILE_COUNT]).write_parquet(directory / f"part-{file_index}.parquet")
    return directory


@contextmanager
def start_cluster(*, processes):
    # By default LocalCluster shuts down a worker that takes over 15 s to restart, as it can on a busy core.
    with (
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=processes,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
    ):
        yield cluster


@pytest.fixture(scope="module")
def scheduler():
    """The address of a cluster whose workers are threads."""
    with start_cluster(processes=False) as cluster:
        yield cluster.scheduler_address


def test_jobs_match_one_process_during_and_after_worker_loss(input_directory):
    with start_cluster(processes=True) as cluster, Client(cluster, set_as_default=False) as client:
        address = cluster.scheduler_address
        pid_by_worker = client.run(os.getpid)
        job = ThreadPoolExecutor().submit(consensum.summarize, input_directory, scheduler=address)
        workers_with_data = wait_until(lambda: [worker for worker, keys in client.has_what().items() if keys])
        os.kill(pid_by_worker[workers_with_data[0]], signal.SIGKILL)
        assert not job.done()
        assert job.result() == consensum.summarize(input_directory)

        client.wait_for_workers(2)
        options = {"focus": "negative sound", "k": 2}
        expected = consensum.summarize(input_directory, **options)
        assert consensum.summarize(input_directory, scheduler=address, **options) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"method": "most-popular", "ontology": PROJECT_ROOT / "sample/ontology.csv"},
        {"method": "lexrank", "unit": "reviews"},
        {"method": "random-snippet"},
    ],
)
def test_methods_match_one_process(input_directory, scheduler, options):
    expected = consensum.summarize(input_directory, **options)
    assert consensum.summarize(input_directory, scheduler=scheduler, **options) == expected


@pytest.mark.parametrize(
    "model",
    [
        Preset(method="coverage", options={"k": 2}, seed=0, word_budget=25),
        Submodular(idf={UNKNOWN_WORD: 1.0}, weights=np.ones(CLASS_COUNT), word_budget=25),
    ],
    ids=["preset", "trained"],
)
def test_stored_models_match_one_process(input_directory, scheduler, tmp_path, model):
    model.save(tmp_path)
    expected = consensum.summarize(input_directory, model=tmp_path, words=30)
    assert consensum.summarize(input_directory, scheduler=scheduler, model=tmp_path, words=30) == expected


def test_more_files_than_items_match_one_process(tmp_path, scheduler):
    for file_index, text in enumerate(REVIEWS):
        polars.DataFrame({"item": ["speaker"], "text": [text]}).write_csv(tmp_path / f"{file_index}.csv")
    assert consensum.summarize(tmp_path, scheduler=scheduler) == consensum.summarize(tmp_path)


def test_scale_dates_and_duplicates_are_settled_across_files(tmp_path, scheduler):
    rows = [
        {"review_id": index, "item": "AB"[index // 3], "text": text, "rating": rating, "date": f"{day}/02/2026"}
        for index, (text, rating, day) in enumerate(zip(REVIEWS, (4, 2, 5, 9, 1, 10), range(9, 15), strict=True))
    ]
    polars.DataFrame(rows[:3]).write_csv(tmp_path / "first.csv")
    polars.DataFrame(rows[2:]).write_csv(tmp_path / "second.csv")
    summaries = consensum.summarize(tmp_path, scheduler=scheduler, since="2026-02-10")
    assert summaries == consensum.summarize(tmp_path, since="2026-02-10")
    report = summaries[0].input
    assert (report.rating_scale, report.date_order) == ("1-10", "dmy")
    assert report.excluded == {"duplicate": 1, "outside_date_range": 1}


def test_invalid_input_is_rejected(input_directory, tmp_path, scheduler):
    with pytest.raises(ConsensumError, match="requires a path"):
        consensum.summarize(REVIEWS, scheduler=scheduler)
    with pytest.raises(ConsensumError, match="item='a'"):
        consensum.summarize(input_directory, scheduler=scheduler, item="a")
    with pytest.raises(ConsensumError, match="does not support --solver"):
        consensum.summarize(input_directory, scheduler=scheduler, method="lexrank", solver="greedy")
    with pytest.raises(ConsensumError, match="no review files"):
        consensum.summarize(tmp_path, scheduler=scheduler)
    (tmp_path / "empty.json").write_text("[]")
    with pytest.raises(ConsensumError, match="no reviews"):
        consensum.summarize(tmp_path, scheduler=scheduler)


def test_distributed_estimator_matches_local_scores(scheduler):
    scores = DistributedEstimator(name="default", scheduler=scheduler).score(REVIEWS)
    assert scores.tolist() == LinearProbe.load_default().score(REVIEWS).tolist()
