"""`tools/demo`: an invented project, and invented sessions that wrote it."""
