"""The `serve` command."""

import logging
import os
import threading
from argparse import Namespace

lazy import uvicorn

from consensum.errors import ConsensumError
from consensum.tracking.champion import CHAMPION_URI
lazy from consensum.serving.app import build_app
lazy from consensum.serving.models import ServedModel

log = logging.getLogger(__name__)

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


def serve_summaries(arguments: Namespace) -> None:
    """Run the HTTP server until it is stopped."""
    token = os.environ.get("CONSENSUM_TOKEN")
    if arguments.host not in LOOPBACK_HOSTS and not token:
        raise ConsensumError(f"--host {arguments.host} requires a token. Set CONSENSUM_TOKEN to a long secret.")
    model = ServedModel(arguments.model or CHAMPION_URI)
    try:
        model.refresh()
    except ConsensumError:
        if arguments.model:
            raise
        log.info("There is no champion yet. Untrained methods are served, and a champion once one is promoted.")
    threading.Thread(target=model.poll_for_updates, daemon=True).start()
    uvicorn.run(build_app(model, token), host=arguments.host, port=arguments.port, access_log=False)
