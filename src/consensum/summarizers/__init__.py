"""Every system that turns the reviews of an item into a summary."""
