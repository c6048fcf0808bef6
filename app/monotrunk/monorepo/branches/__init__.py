"""A directory's branches other than `main`."""
