"""Copying history from one directory to another, so that blame agrees in every clone."""
