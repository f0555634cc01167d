"""Serve the retraining flow on a cron schedule, from the Prefect server that PREFECT_API_URL names."""

import sys

from consensum.flows import serve

if __name__ == "__main__":
    serve(sys.argv[1])
