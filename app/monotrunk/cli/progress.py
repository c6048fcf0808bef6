"""Shows that long work is moving, when standard error is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial


@contextmanager
def working(description: str, *, counts_bytes: bool = True) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each further number of bytes done."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(
        progress.SpinnerColumn(),
        description,
        *([progress.FileSizeColumn()] if counts_bytes else []),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as display:
        yield partial(display.advance, display.add_task(description, total=None))
