"""Writing a command's result to `-o` or standard output."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from consensum.errors import ConsensumError


def write_result(handler: Callable[[Namespace], str]) -> Callable[[Namespace], None]:
    """Decorate a handler that returns text. An invalid `-o` is rejected before the handler runs."""

    @wraps(handler)
    def run_handler(arguments: Namespace) -> None:
        output_path: Path | None = None if str(arguments.output) == "-" else arguments.output
        if output_path:
            _validate_output_path(output_path, arguments)
        content = handler(arguments).encode(errors="backslashreplace")
        if output_path is None:
            sys.stdout.buffer.write(content)
            sys.stdout.flush()
            return
        try:
            output_path.write_bytes(content)
        except OSError as error:
            raise ConsensumError(f"Cannot write {output_path}: {error.strerror}.") from error

    return run_handler


def _validate_output_path(output_path: Path, arguments: Namespace) -> None:
    if output_path.is_dir() or not output_path.parent.is_dir():
        raise ConsensumError(f"-o {output_path} must be a file in an existing directory.")
    values = [
        *(value if isinstance(value, list) else [value]) for name, value in vars(arguments).items() if name != "output"
    ]
    input_paths = [value for value in values if isinstance(value, Path) and value.exists()]
    if output_path.exists() and any(map(output_path.samefile, input_paths)):
        raise ConsensumError(f"-o {output_path} would overwrite an input. Choose another name.")
