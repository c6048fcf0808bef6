"""What happened in a session: its events and its file operations."""
