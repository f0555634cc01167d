import tempfile

import pytest

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.serving.uploads import load_upload, sanitize_file_name


@pytest.mark.parametrize(
    ("file_name", "expected"), [("../my buds!.CSV.gz", "my buds.csv"), ("", "reviews"), ("?.txt", "reviews.txt")]
)
def test_sanitize_file_name_keeps_stem_and_format(file_name, expected):
    assert sanitize_file_name(file_name) == expected


def test_load_upload_hides_server_paths():
    with pytest.raises(ConsensumError, match=r"buds\.csv") as error:
        load_upload(content=b"\x1f\x8b truncated", file_name="buds.csv", options=InputOptions())
    assert tempfile.gettempdir() not in str(error.value)
