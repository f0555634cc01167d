"""Dynamic batching: one model call for all the threads that are waiting for the model."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice


@dataclass(frozen=True)
class _PendingCall[T, R]:
    values: Sequence[T]
    future: Future[list[R]]


class Batcher[T, R]:
    """Serializes calls to `function`, which returns one result for each value.

    The calls that arrive while `function` runs are merged into its next call.
    """

    def __init__(self, function: Callable[[Sequence[T]], Sequence[R]]) -> None:
        self._function = function
        self._function_lock = threading.Lock()
        self._queue_lock = threading.Lock()
        self._queue: list[_PendingCall[T, R]] = []

    @property
    def pending_count(self) -> int:
        """The number of calls that wait for the next batch."""
        return len(self._queue)

    def __call__(self, values: Sequence[T]) -> list[R]:
        """Block until the results for `values` are ready, and return them."""
        future: Future[list[R]] = Future()
        with self._queue_lock:
            self._queue.append(_PendingCall(values, future))
        with self._function_lock:
            if not future.done():
                self._run_batch(self._drain_queue())
        return future.result()

    def _drain_queue(self) -> list[_PendingCall[T, R]]:
        with self._queue_lock:
            batch = self._queue
            self._queue = []
        return batch

    def _run_batch(self, batch: list[_PendingCall[T, R]]) -> None:
        try:
            results = iter(self._function([*call.values for call in batch]))
        except Exception as error:
            if len(batch) == 1:
                batch[0].future.set_exception(error)
            else:  # retry separately, so that one invalid call does not fail the others
                for call in batch:
                    self._run_batch([call])
            return
        for call in batch:
            call.future.set_result(list(islice(results, len(call.values))))
