"""Matches the lines that a commit adds with those that edits wrote. It touches no store."""
