"""The command line. Commands are thin, and import their work only when they run."""
