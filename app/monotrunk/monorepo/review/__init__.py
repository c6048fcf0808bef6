"""Change lists, and merging them."""
