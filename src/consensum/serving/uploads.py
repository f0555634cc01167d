"""Items from an uploaded file."""

import tempfile
from pathlib import Path

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.reviews.files import get_format_suffix
from consensum.reviews.load import Dataset, load_dataset
from consensum.serving.middleware import MAX_BODY_BYTES

DEFAULT_FILE_STEM = "reviews"
MAX_DECOMPRESSED_BYTES = 4 * MAX_BODY_BYTES
MAX_STEM_LENGTH = 80
MAX_SUFFIX_LENGTH = 10


def load_upload(content: bytes, file_name: str, options: InputOptions) -> Dataset:
    """Return the items in `content`, which is in the format that `file_name` indicates and may be gzipped."""
    with tempfile.TemporaryDirectory() as upload_directory:
        path = Path(upload_directory, sanitize_file_name(file_name))
        path.write_bytes(content)
        try:
            return load_dataset(path, options, max_bytes=MAX_DECOMPRESSED_BYTES)
        except ConsensumError as error:  # the response must not disclose the server's paths
            raise ConsensumError(str(error).replace(f"{upload_directory}/", "")) from error


def sanitize_file_name(file_name: str) -> str:
    """Return the stem and format suffix of `file_name`, without directories or special characters."""
    path = Path(file_name)
    stem = _keep_alphanumeric(path.name.partition(".")[0][:MAX_STEM_LENGTH], extra_characters=" -")
    suffix = _keep_alphanumeric(get_format_suffix(path)[:MAX_SUFFIX_LENGTH], extra_characters=".")
    return (stem or DEFAULT_FILE_STEM) + suffix


def _keep_alphanumeric(text: str, extra_characters: str) -> str:
    return "".join(character for character in text if character.isalnum() or character in extra_characters)
