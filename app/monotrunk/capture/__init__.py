"""Agent capture: what coding agents did, stored idempotently."""
