import threading
from concurrent.futures import ThreadPoolExecutor

from consensum.serving.batching import Batcher
from tests.helpers import wait_until


def test_waiting_calls_share_a_batch_but_not_an_error():
    batches = []
    release_event = threading.Event()

    def compute_reciprocals(values):
        batches.append(list(values))
        release_event.wait(timeout=60)
        return [1 / value for value in values]

    batcher = Batcher(compute_reciprocals)
    with ThreadPoolExecutor(max_workers=4) as executor:
        first = executor.submit(batcher, [1])
        wait_until(lambda: batches)
        pair, invalid, single = (executor.submit(batcher, values) for values in ([2, 4], [0], [5]))
        wait_until(lambda: batcher.pending_count == 3)
        release_event.set()
    assert (first.result(), pair.result(), single.result()) == ([1], [0.5, 0.25], [0.2])
    assert isinstance(invalid.exception(), ZeroDivisionError)
    assert sorted(batches[1]) == [0, 2, 4, 5]
