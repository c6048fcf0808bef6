"""Webhooks: one outbox that any feature can queue in, and its delivery."""
