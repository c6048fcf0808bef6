"""Finding words in sessions."""
