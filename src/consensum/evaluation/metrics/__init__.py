"""Metrics of summaries."""
