"""Summaries made of quotes: the candidate units, their selection, and the counts that support each."""
