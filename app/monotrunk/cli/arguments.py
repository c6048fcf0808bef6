"""Kinds of argument that click lacks."""

import click


def utf8_text(text: str) -> str:
    """A shell passes any bytes, and a path on the server is always UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise click.BadParameter("it is not UTF-8 text.") from None
    return text
