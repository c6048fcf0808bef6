"""The signals that ask the server or a command to stop."""

import signal
from collections.abc import Callable


def stop_signals() -> list[signal.Signals]:
    """Besides Ctrl-C, which Python handles."""
    is_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGTERM] if is_nohup else [signal.SIGTERM, signal.SIGHUP]


def on_stop_signal(action: Callable[[], object]) -> None:
    for number in (signal.SIGINT, *stop_signals()):
        signal.signal(number, lambda *_: action())
