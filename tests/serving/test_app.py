import gzip
import json
import os
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi.testclient import TestClient

from consensum.serving.app import build_app
from consensum.serving.middleware import MAX_BODY_BYTES
from consensum.serving.models import ServedModel
from consensum.serving.uploads import MAX_DECOMPRESSED_BYTES
from tests.helpers import REVIEWS, start_server

TOKEN = "a-token-for-this-test"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """An authenticated client of `consensum serve`, which runs outside any project."""
    environment = os.environ | {"CONSENSUM_TOKEN": TOKEN}
    with (
        start_server("consensum", "serve", cwd=tmp_path_factory.mktemp("empty"), env=environment) as (url, _),
        httpx.Client(base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120) as client,
    ):
        yield client


def test_concurrent_requests_match_command_output(client, run_cli, tmp_path):
    def request_summaries(review_count):
        return client.post("/summarize", json={"reviews": REVIEWS[:review_count], "k": 3}).json()

    review_counts = range(2, 7)
    with ThreadPoolExecutor() as executor:
        responses = list(executor.map(request_summaries, review_counts))
    reviews_path = tmp_path / "reviews.json"
    for review_count, summaries in zip(review_counts, responses, strict=True):
        reviews_path.write_text(json.dumps(REVIEWS[:review_count]))
        assert summaries == [json.loads(run_cli("summarize", reviews_path, "-k", 3, "--format", "json"))]


def test_routes_accept_input_options_and_report_how_input_was_read(client):
    rows = [{"text": text, "rating": 4, "date": f"2026-0{month}-01"} for month, text in enumerate(REVIEWS, 1)]
    options = {"rating_scale": "1-10", "since": "2026-03"}
    (summary,) = client.post("/summarize", json={"reviews": rows} | options).json()
    assert (summary["reviews"], summary["verdict"]["negative"]) == (4, 4)
    assert summary["input"]["columns"] == {"text": ["text"], "rating": ["rating"], "date": ["date"]}
    assert (summary["input"]["rating_scale"], summary["input"]["excluded"]) == ("1-10", {"outside_date_range": 2})
    page = client.post("/report", params={"name": "buds.json"} | options, content=json.dumps(rows)).text
    assert "Rating scale: 1-10" in page
    assert "2 outside the date range" in page


def test_openapi_lists_summarize_route(client):
    assert "/summarize" in client.get("/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    "body",
    [
        {"reviews": "reviews.csv"},
        {"reviews": []},
        {"reviews": REVIEWS, "model": "models:/a/1"},
        {"reviews": REVIEWS, "ontology": "o.csv"},
        {"reviews": REVIEWS, "model": True},
        {"reviews": REVIEWS, "k": 0},
        {"reviews": REVIEWS, "method": "lexrank", "solver": "greedy"},
    ],
)
def test_summarize_rejects_invalid_request(client, body):
    assert client.post("/summarize", json=body).status_code == 422


def test_oversized_body_is_rejected_with_or_without_content_length(client):
    chunks = (b" " * 2**20 for _ in range(MAX_BODY_BYTES // 2**20 + 1))
    for content in (b" " * (MAX_BODY_BYTES + 1), chunks):
        response = client.post("/summarize", content=content, headers={"content-type": "application/json"})
        assert response.status_code == 413


def test_report_limits_decompressed_size(client):
    content = gzip.compress(b"a" * (MAX_DECOMPRESSED_BYTES + 1), compresslevel=1)
    assert "limit of 128 MiB" in client.post("/report", content=content).text


def test_summarize_rejects_wrong_token(client):
    response = client.post("/summarize", json={"reviews": REVIEWS}, headers={"Authorization": "Bearer no"})
    assert response.status_code == 401


def test_health_requires_no_token(client):
    assert httpx.get(client.base_url.join("/health")).json() == {"status": "ok", "model": None}


def test_serve_requires_token_beyond_loopback(run_cli, monkeypatch):
    monkeypatch.delenv("CONSENSUM_TOKEN", raising=False)
    assert "CONSENSUM_TOKEN" in run_cli("serve", "--host", "0.0.0.0", expect_failure=True)


def test_app_without_token_requires_loopback_host_header():
    in_process_client = TestClient(build_app(ServedModel(uri="unused"), token=None), base_url="http://localhost")
    assert in_process_client.get("/health").status_code == 200
    assert in_process_client.get("/health", headers={"Host": "other.invalid"}).status_code == 400


def test_upload_page_shows_report(client, browser_page):
    browser_page.goto(str(client.base_url))
    browser_page.fill("[name=token]", TOKEN)
    upload = {"name": "buds.txt", "mimeType": "text/plain", "buffer": "\n".join(REVIEWS).encode()}
    browser_page.set_input_files("[name=file]", upload)
    assert browser_page.frame_locator("iframe").locator("h2").inner_text(timeout=120_000) == "buds"
