"""What CI reports of a commit."""
