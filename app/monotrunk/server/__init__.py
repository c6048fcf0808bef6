"""The composition root: configuration becomes resources, and resources an application."""
