"""Answers about lines, commits and sessions, for one caller."""
