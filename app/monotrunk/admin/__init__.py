"""Maintenance that spans both features: check, backup and restore."""
