"""Measures how often a line leads to the right prompt. Free of pytest."""
