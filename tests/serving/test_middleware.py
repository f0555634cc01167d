import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from consensum.serving.middleware import MAX_BODY_BYTES, AuthMiddleware, BodyLimitMiddleware


def build_client(middleware_class, **middleware_options):
    app = FastAPI()
    app.add_middleware(middleware_class, **middleware_options)

    @app.post("/{path}")
    async def count_bytes(request: Request):
        return len(await request.body())

    return TestClient(app)


@pytest.mark.parametrize(
    ("path", "header", "expected_status"),
    [
        ("/summarize", "Bearer secret", 200),
        ("/summarize", "secret", 401),
        ("/summarize", "", 401),
        ("/health", "", 200),
    ],
)
def test_auth_middleware_requires_token_outside_public_paths(path, header, expected_status):
    client = build_client(AuthMiddleware, token="secret")
    assert client.post(path, headers={"Authorization": header}).status_code == expected_status


def test_body_limit_middleware_accepts_body_at_limit():
    assert build_client(BodyLimitMiddleware).post("/report", content=b" " * MAX_BODY_BYTES).json() == MAX_BODY_BYTES
