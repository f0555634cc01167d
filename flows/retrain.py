"""The Prefect flow that runs the stages of dvc.yaml."""

import sys

from consensum.flows import retrain

if __name__ == "__main__":
    retrain(sys.argv[1:])
