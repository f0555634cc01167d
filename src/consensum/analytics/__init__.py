"""Counts over analyzed items: aspects and the verdict."""
