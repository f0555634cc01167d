# MLflow, Prefect, a worker that retrains each night, and the server. Ports are published on loopback only.
x-service: &service
  build: .
  image: consensum
  restart: unless-stopped

x-stores: &stores
  MLFLOW_TRACKING_URI: http://mlflow:5000
  PREFECT_API_URL: http://prefect:4200/api

services:
  mlflow:
    <<: *service
    command: >-
      mlflow server --host 0.0.0.0 --allowed-hosts mlflow:5000,localhost:5000,127.0.0.1:5000
      --backend-store-uri sqlite:////data/mlflow.db --artifacts-destination /data/artifacts
    ports: ["127.0.0.1:5000:5000"]
    volumes: ["mlflow:/data"]

  prefect:
    <<: *service
    command: prefect server start --host 0.0.0.0
    environment:
      PREFECT_HOME: /data
      PREFECT_UI_API_URL: http://127.0.0.1:4200/api
    ports: ["127.0.0.1:4200:4200"]
    volumes: ["prefect:/data"]

  worker:
    <<: *service
    command: >-
      sh -c "consensum init . && consensum run ingest -S data.source=/reviews
      && prefect work-pool create consensum --type process --overwrite
      && prefect --no-prompt deploy --all && exec prefect worker start --pool consensum"
    depends_on: [mlflow, prefect]
    environment: *stores
    volumes: ["project:/project", "${REVIEWS:?Set REVIEWS to a folder of reviews}:/reviews:ro"]

  server:
    <<: *service
    command: consensum serve --host 0.0.0.0
    depends_on: [mlflow]
    environment:
      <<: *stores
      CONSENSUM_TOKEN: ${CONSENSUM_TOKEN:?Set CONSENSUM_TOKEN to a long secret}
    ports: ["127.0.0.1:8000:8000"]

volumes:
  mlflow:
  prefect:
  project:
