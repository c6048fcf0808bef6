"""The capture client. It reaches the server through the HTTP contract and nothing else."""
