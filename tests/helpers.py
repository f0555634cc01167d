"""Functions and data that tests and benchmarks share."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from consensum.reviews.load import load_items
from consensum.training.checkpoints import Checkpoint
from consensum.training.protocol import TrainingContext

PROJECT_ROOT = Path(__file__).parents[1]
BIN_DIRECTORY = Path(sys.executable).parent

REVIEWS = [
    "The sound is excellent. The battery is terrible.",
    "The sound is really clear, but the battery dies in an hour.",
    "The bass is punchy. I love this speaker.",
    "The price is very fair.",
    "The battery is useless.",
    "The sound is wonderful and the price is great.",
]


def load_sample(split):
    """Return the items of one split of the synthetic sample."""
    return load_items(PROJECT_ROOT / "sample" / f"{split}.jsonl")


def run_command(program, *arguments, cwd, expect_failure=False, **options):
    """Run a program, preferring this environment's, and return its stdout and stderr."""
    path = BIN_DIRECTORY / program if (BIN_DIRECTORY / program).exists() else program
    process = subprocess.run([path, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, **options)
    assert bool(process.returncode) == expect_failure, process.stdout[-3000:] + process.stderr[-3000:]
    return process.stdout + process.stderr


def find_free_port():
    """Return a loopback port on which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, timeout=180):
    """Poll `condition` until it returns a true value, and return that value."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition was not met within {timeout} s"
        time.sleep(0.1)
    return result


@contextmanager
def start_server(program, *arguments, cwd, **options):
    """Run a server on a free loopback port, and yield its URL and its process."""
    port = find_free_port()

    def is_listening():
        assert server.poll() is None, "the server exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [BIN_DIRECTORY / program, *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(command, cwd=cwd, **options) as server:
        try:
            wait_until(is_listening)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.terminate()


class InMemoryCheckpointStore:
    """A `CheckpointStore` that interrupts training after `interrupt_after` checkpoints, if that is set."""

    def __init__(self, interrupt_after=None):
        self.checkpoint = Checkpoint()
        self.interrupt_after = interrupt_after

    def load_checkpoint(self):
        return self.checkpoint

    def save_checkpoint(self, checkpoint):
        tensors = {name: tensor.clone() for name, tensor in checkpoint.tensors.items()}
        self.checkpoint = Checkpoint(curve=list(checkpoint.curve), tensors=tensors)
        if len(checkpoint.curve) == self.interrupt_after:
            raise KeyboardInterrupt


def make_training_context(directory, checkpoints=None, seed=0):
    """Return a CPU context that discards metrics and keeps its files under `directory`."""
    (directory / "extracts").mkdir(parents=True, exist_ok=True)
    return TrainingContext(
        seed=seed,
        device="cpu",
        checkpoints=checkpoints or InMemoryCheckpointStore(),
        log_step=lambda step, values: None,
        log_metrics=lambda values: None,
        weights_directory=directory / "weights",
        extracts_directory=directory / "extracts",
    )
