"""Measures monotrunk and its peers side by side. Run it as `tools/bench`."""
