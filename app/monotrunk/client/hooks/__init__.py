"""Uploads that the agents start themselves. Every hook loads this file, so it imports nothing."""
