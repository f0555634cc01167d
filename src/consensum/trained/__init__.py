"""The import path that the `entry.py` of format-1 MLflow models uses."""
