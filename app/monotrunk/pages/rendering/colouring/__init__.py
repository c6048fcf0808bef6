"""Pygments, in processes of its own.

Some texts keep one of a lexer's regular expressions busy for minutes. In a thread, nothing could
interrupt it, and it would hold the interpreter's lock, and so every request, all that time.
"""
