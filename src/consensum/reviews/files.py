"""Bytes and text from a path, within a size limit."""

import codecs
import gzip
import io
import sys
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from consensum.errors import ConsensumError

MAX_BYTES = 2**30
GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
REPLACEMENT_CHARACTER = "\ufffd"


class DecodedText(NamedTuple):
    """Text, and the number of invalid byte sequences that were replaced in it."""

    text: str
    invalid_count: int


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """Return the content of a file, or of standard input for `-`, decompressed if it is gzipped.

    Raise `ConsensumError` if it exceeds `limit` bytes, before or after decompression.
    """
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            check_size(path, path.stat().st_size, limit)
            data = path.read_bytes()
        if data.startswith(GZIP_MAGIC):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        if data.startswith(ZIP_MAGIC):  # an Excel workbook
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_size(path, sum(member.file_size for member in members), limit)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise ConsensumError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    check_size(path, len(data), limit)
    return data


def decode_text(data: bytes) -> DecodedText:
    """Decode `data` by its byte-order mark, or else as UTF-8, or as Windows-1252 if most of that is invalid."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16", "replace")
        return DecodedText(text, text.count(REPLACEMENT_CHARACTER))
    text = data.decode("utf-8-sig", "replace")
    invalid_count = text.count(REPLACEMENT_CHARACTER) - data.count(REPLACEMENT_CHARACTER.encode())
    if invalid_count and not data.startswith(codecs.BOM_UTF8):
        non_ascii_count = len(text) - len(text.encode("ascii", "ignore"))
        if 2 * invalid_count > non_ascii_count:
            return DecodedText(data.decode("windows-1252", "replace"), 0)
    return DecodedText(text, invalid_count)


def get_format_suffix(path: Path) -> str:
    """Return the suffix that names the format, in lower case and ignoring `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def get_file_stem(path: Path) -> str:
    """Return the file name without its format suffix and `.gz`, or "reviews" for standard input."""
    return "reviews" if str(path) == "-" else Path(path.name.removesuffix(".gz")).stem


def check_size(path: Path, size: int, limit: int) -> None:
    """Raise `ConsensumError` if `size` bytes exceed `limit`."""
    if size > limit:
        raise ConsensumError(f"{path} exceeds the limit of {limit // 2**20:,} MiB. Split it by item.")


def list_review_files(path: Path) -> list[Path]:
    """Return `path` itself or, for a directory, all files under it but a README, a license and hidden files."""
    if not path.is_dir():
        return [path]
    return sorted(
        file_path
        for file_path in path.rglob("*")
        if file_path.is_file()
        and not any(part.startswith((".", "_", "~$")) for part in file_path.relative_to(path).parts)
        and file_path.stem.lower() not in ("readme", "license")
    )
