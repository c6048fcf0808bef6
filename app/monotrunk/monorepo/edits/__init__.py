"""Changing files and directories without a clone."""
