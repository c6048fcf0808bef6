"""Sessions, from their first write to their erasure."""
