"""Third-party models and engines: hub downloads, encoders, entailment and Dask."""
