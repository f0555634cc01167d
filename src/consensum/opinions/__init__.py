"""Extraction of (concept, sentiment) pairs from text: aspect terms, clauses and sentiment estimators."""
