"""The link between code and sessions: which edit, and so which prompt, wrote each line."""
