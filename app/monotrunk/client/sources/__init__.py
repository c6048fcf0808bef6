"""Turns what agents keep in other ways than one file per session into lines that only grow."""
