"""One module per agent. Each names its `Reader` as `READER`, and is found by being here."""

import importlib
import pkgutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice

from monotrunk.client.lines import Stream, complete_lines, parse
from monotrunk.client.reader import Identity, Reader

# Bookkeeping can precede the first line that names the session.
OPENING_LINES = 1000


@cache
def readers() -> list[type[Reader]]:
    modules = [
        importlib.import_module(f"{__name__}.{module.name}")
        for module in pkgutil.iter_modules(__path__)
    ]
    return [module.READER for module in modules]


def detect(
    reopen: Callable[[], AbstractContextManager[Stream]], file_name: str = ""
) -> tuple[type[Reader], Identity] | None:
    """The format and session of the transcript that `reopen` gives from its start."""
    for reader in readers():
        with reopen() as stream:
            lines = islice(complete_lines(stream), OPENING_LINES)
            opening = filter(None, (parse(line).record for line in lines))
            if identity := reader.identify(opening, file_name):
                return reader, identity
    return None
