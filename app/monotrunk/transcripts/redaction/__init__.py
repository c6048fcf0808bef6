"""Finds secrets in transcripts, and replaces each with a mask of the same length."""
