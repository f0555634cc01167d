"""Pretrained models from Hugging Face."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import huggingface_hub
lazy import transformers

from consensum.errors import ConsensumError

FILE_PATTERNS = ["*.json", "vocab.txt", "merges.txt", "model.safetensors", "*.model"]


def download_model(name: str) -> str:
    """Return the directory of the model `name`, downloading it unless it is cached or `name` is a directory."""
    if Path(name).is_dir():
        return name
    try:
        weights_path = huggingface_hub.try_to_load_from_cache(name, "model.safetensors")
        if isinstance(weights_path, str):
            return str(Path(weights_path).parent)
        return huggingface_hub.snapshot_download(name, allow_patterns=FILE_PATTERNS)
    except (OSError, huggingface_hub.errors.HfHubHTTPError) as error:
        raise ConsensumError(
            f"The model {name} is not cached and could not be downloaded. Connect to huggingface.co "
            "and run `consensum prepare` once; after that no network is needed."
        ) from error


@contextmanager
def silence_transformers() -> Iterator[None]:
    """Suppress the warnings and progress bars of `transformers`, and restore its settings on exit."""
    logger = transformers.logging.get_logger()
    previous_level = logger.level
    had_progress_bar = transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        logger.setLevel(previous_level)
        if had_progress_bar:
            transformers.logging.enable_progress_bar()
