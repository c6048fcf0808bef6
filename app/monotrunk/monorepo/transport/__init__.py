"""Fetches and pushes, whatever carries them."""
