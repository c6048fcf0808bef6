"""Change lists from a terminal."""
