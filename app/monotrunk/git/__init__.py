"""Git objects, the pack log that stores them, and the disk cache that serves them."""
