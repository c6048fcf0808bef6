"""Git LFS: large files in the object store, the paths that may read them, and locks."""
