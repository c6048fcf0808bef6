"""A self-hosted monorepo and agent-capture server."""
