"""ASGI middleware for authentication and for the size limit of a request."""

import secrets
from http import HTTPStatus

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 32 * 2**20
PUBLIC_PATHS = ("/", "/health", "/docs", "/openapi.json")
_TOO_LARGE_MESSAGE = f"The request body exceeds {MAX_BODY_BYTES // 2**20} MiB. Use `consensum summarize` instead."


class AuthMiddleware:
    """Answers 401 to a request outside `PUBLIC_PATHS` that lacks the bearer token `token`."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app = app
        self._expected_header = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Reject the request, or pass it to the application."""
        if scope["type"] != "http" or scope["path"] in PUBLIC_PATHS or self._has_valid_token(scope):
            await self.app(scope, receive, send)
        else:
            response = JSONResponse({"detail": "Send the header Authorization: Bearer TOKEN."}, HTTPStatus.UNAUTHORIZED)
            await response(scope, receive, send)

    def _has_valid_token(self, scope: Scope) -> bool:
        header = Headers(scope=scope).get("authorization", "").encode()
        return secrets.compare_digest(header, self._expected_header)


class BodyLimitMiddleware:
    """Answers 413 to a request whose body exceeds `MAX_BODY_BYTES`."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Reject the request, or pass it to the application."""
        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif int(Headers(scope=scope).get("content-length", 0)) > MAX_BODY_BYTES:
            response = JSONResponse({"detail": _TOO_LARGE_MESSAGE}, HTTPStatus.CONTENT_TOO_LARGE)
            await response(scope, receive, send)
        else:
            await self.app(scope, _limit_body_size(receive), send)


def _limit_body_size(receive: Receive) -> Receive:
    """Count the bytes as they arrive, because a chunked request declares no length."""
    received_bytes = 0

    async def receive_within_limit() -> Message:
        nonlocal received_bytes
        message = await receive()
        received_bytes += len(message.get("body", b""))
        if received_bytes > MAX_BODY_BYTES:
            raise HTTPException(HTTPStatus.CONTENT_TOO_LARGE, _TOO_LARGE_MESSAGE)
        return message

    return receive_within_limit
