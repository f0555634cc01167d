"""Condense-Abstract (Amplayo and Lapata) and the sequence-to-sequence models that share its parts."""
