FROM python:3.15-slim AS build
# For a GPU, pass --build-arg TORCH_BACKEND=cu130.
ARG TORCH_BACKEND=cpu
WORKDIR /source
COPY . .
RUN python -m venv /opt/venv \
    && pip install --no-cache-dir --constraint constraints.txt uv \
    && uv pip install --python /opt/venv/bin/python --no-cache --compile-bytecode \
        --torch-backend "$TORCH_BACKEND" --constraint constraints.txt .

FROM python:3.15-slim
# git is for DVC, and Java for METEOR. Debian keeps only the latest version of each.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jre-headless git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 consensum \
    && install --directory --owner consensum /project /data
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH \
    MLFLOW_DISABLE_TELEMETRY=true DO_NOT_TRACK=true DVC_NO_ANALYTICS=true \
    PREFECT_SERVER_ANALYTICS_ENABLED=false PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false
USER 1000
WORKDIR /project
RUN consensum prepare
CMD ["consensum", "--help"]
