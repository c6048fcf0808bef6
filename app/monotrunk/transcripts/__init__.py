"""What the agents write, and how to read it. Pure, so that both client and server can use it."""
