"""Renderers of results: terminal text, Markdown, CSV, JSON and HTML."""
