"""The `consensum` command."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from consensum.cli.arguments import build_parser
from consensum.errors import ConsensumError
from consensum.process import configure_logging, configure_process

EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments = build_parser().parse_args(argv)
    configure_process()
    configure_logging()
    gc.set_threshold(200_000)  # large tables allocate millions of objects and no cycles
    module_name, _, function_name = arguments.handler.partition(":")
    try:
        getattr(import_module(f"consensum.cli.{module_name}"), function_name)(arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the flush at exit would fail again
        return EXIT_BROKEN_PIPE
    except (ConsensumError, OSError) as error:
        print(f"consensum: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0
