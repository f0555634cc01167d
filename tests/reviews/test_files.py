import gzip
import zipfile

import pytest

from consensum.errors import ConsensumError
from consensum.reviews.files import read_bytes

MEBIBYTE = 2**20


def test_read_bytes_applies_limit_after_decompression(tmp_path):
    content = b"a" * (4 * MEBIBYTE)
    (tmp_path / "reviews.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "reviews.xlsx", "w", compression=zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", content)
    for file_name in ("reviews.gz", "reviews.xlsx"):
        with pytest.raises(ConsensumError, match="limit of 1 MiB"):
            read_bytes(tmp_path / file_name, limit=MEBIBYTE)
