"""Concept hierarchies: file formats, induction, and linking phrases to concepts."""
