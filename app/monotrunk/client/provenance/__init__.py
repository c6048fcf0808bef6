"""`why`, `blame`, `capture search` and `capture usage`: what the server's index knows."""
