"""A Prefect server on loopback, for as long as a schedule is served."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from consensum.errors import ConsensumError
from consensum.project import Project

HOST = "127.0.0.1"
POLL_INTERVAL_SECONDS = 0.3


@contextmanager
def start_prefect_server(project: Project, port: int) -> Iterator[str]:
    """Yield the API's URL, and point this process at it. No server is started if PREFECT_API_URL is set."""
    if api_url := os.environ.get("PREFECT_API_URL"):
        yield api_url
        return
    if _is_listening(port):
        raise ConsensumError(f"Port {port} is in use. Pass another --port, or set PREFECT_API_URL to that server.")
    home = Path(os.environ.setdefault("PREFECT_HOME", str(project.state_directory / "prefect")))
    home.mkdir(parents=True, exist_ok=True)
    api_url = os.environ["PREFECT_API_URL"] = f"http://{HOST}:{port}/api"
    command = [sys.executable, "-m", "prefect", "server", "start", "--host", HOST, "--port", str(port)]
    log_path = home / "server.log"
    with log_path.open("w") as log_file, subprocess.Popen(command, stdout=log_file, stderr=log_file) as server:
        try:
            while not _is_listening(port):
                if server.poll() is not None:
                    raise ConsensumError(f"Prefect's server did not start. See {log_path}.")
                time.sleep(POLL_INTERVAL_SECONDS)
            yield api_url
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
