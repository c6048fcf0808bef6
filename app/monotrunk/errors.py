"""The two kinds of failure that every layer may raise."""


class UserError(Exception):
    """A mistake the user can fix. The command line prints the message and no traceback."""


class Unavailable(Exception):
    """A passing fault, such as an unreachable database. Requests answer 503.

    The message is logged, so it is constant text that never quotes input or a secret.
    """
