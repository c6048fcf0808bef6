"""The monorepo over HTTP: requests in, operations called, answers out."""
