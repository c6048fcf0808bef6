"""Follows landings in the background, and stores what the matcher finds in each commit."""
