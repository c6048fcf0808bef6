"""Who did what: the records of code, sessions and tokens, read as one."""
