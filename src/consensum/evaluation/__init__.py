"""Scoring and comparison of summarizers."""
