"""The audit route, and nothing else."""
