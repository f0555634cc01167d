"""Pure functions on text: sentences, tokens, stems, language and item names."""
