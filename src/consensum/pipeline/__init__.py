"""The pipeline of a project: parameters, stages, the DVC runner, the Prefect flow, scheduling and upgrades."""
