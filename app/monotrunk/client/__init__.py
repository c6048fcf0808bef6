"""The capture client. It speaks only the HTTP contract."""
