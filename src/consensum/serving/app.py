"""The HTTP routes."""

from http import HTTPStatus
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse

from consensum.api import summarize_items
from consensum.errors import ConsensumError
from consensum.opinions.analyzer import Analyzer
from consensum.options import Options, split_options
from consensum.reporting.html import render_html
from consensum.results import Summary, attach_report
from consensum.reviews.load import Dataset, load_dataset
from consensum.serving.middleware import AuthMiddleware, BodyLimitMiddleware
from consensum.serving.models import REGISTRY_PREFIX, ServedModel, SharedEstimator
from consensum.serving.schema import BaseRequest, ReportQuery, SummarizeRequest
from consensum.serving.uploads import load_upload

EXACT_SOLVER_TIME_LIMIT_SECONDS = 60
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def build_app(model: ServedModel, token: str | None = None) -> FastAPI:
    """Return the application. It requires the bearer token `token` or, without one, a loopback Host header."""
    app = FastAPI(title="consensum", version=version("consensum"), redoc_url=None)
    app.add_middleware(BodyLimitMiddleware)
    if token:
        app.add_middleware(AuthMiddleware, token=token)
    else:  # prevents DNS rebinding
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_HOSTS)
    app.add_exception_handler(ConsensumError, _build_error_response)
    _add_routes(app, model, SharedEstimator())
    return app


def _add_routes(app: FastAPI, served_model: ServedModel, estimator: SharedEstimator) -> None:
    def compute_summaries(dataset: Dataset, use_model: bool, **option_values: Any) -> list[Summary]:
        if option_values.get("solver") == "exact":
            option_values["time_limit"] = EXACT_SOLVER_TIME_LIMIT_SECONDS
        if use_model:
            summaries = served_model.summarize(dataset.items, Options(model=served_model.uri, **option_values))
        else:
            options = Options(**option_values)
            summaries = summarize_items(dataset.items, options, Analyzer(options, shared_estimator=estimator))
        return attach_report(summaries, dataset.report)

    @app.get("/health")
    async def get_health() -> dict[str, str | None]:
        """Return the server's status and the version of its trained model."""
        return {"status": "ok", "model": _format_public_version(served_model.version)}

    @app.get("/", response_class=HTMLResponse, include_in_schema=False)
    def get_upload_page() -> str:
        """Return the page that posts a file to /report."""
        return files(__package__).joinpath("upload.html").read_text("utf-8")

    @app.post("/summarize")
    def summarize_reviews(body: SummarizeRequest) -> list[Summary]:  # type: ignore[valid-type]
        """Return one summary for each item."""
        request: BaseRequest = body
        input_options, option_values = split_options(request.option_values)
        return compute_summaries(load_dataset(request.reviews, input_options), request.model, **option_values)

    @app.post("/report", response_class=HTMLResponse)
    async def create_report(request: Request, query: Annotated[ReportQuery, Query()]) -> str:  # type: ignore[valid-type]
        """Return the HTML report of the file in the body."""
        input_options, values = split_options(dict(query))

        def render_report(content: bytes) -> str:
            dataset = load_upload(content, values["name"], input_options)
            return render_html(
                compute_summaries(dataset, values["model"], focus=values["focus"] or None), dataset.items
            )

        return await run_in_threadpool(render_report, await request.body())


def _build_error_response(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, HTTPStatus.UNPROCESSABLE_CONTENT)


def _format_public_version(model_version: str | None) -> str | None:
    """Hide any location outside the model registry, because /health requires no token."""
    if model_version is None or model_version.startswith(REGISTRY_PREFIX):
        return model_version
    return "a directory"
