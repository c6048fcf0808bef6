"""What is derived from sessions in the background: turns, search terms, edits and usage."""
