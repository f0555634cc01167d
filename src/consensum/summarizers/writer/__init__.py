"""The consensus writer: a fine-tuned BART generates sentences, which are verified against the reviews."""
