"""Items and their reviews: readers, splits, validation and tokens."""
