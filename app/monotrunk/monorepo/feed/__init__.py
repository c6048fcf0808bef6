"""Telling others what has changed: the feed, and the webhooks that say the same."""
