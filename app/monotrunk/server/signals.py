"""The signals that ask the server to stop."""

import signal
from collections.abc import Callable


def on_stop_signal(action: Callable[[], object]) -> None:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it on purpose.
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda *_: action())
