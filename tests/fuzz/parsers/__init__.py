"""Properties of the parsers that we wrote, which `tools/fuzz-parsers` tries to break."""
