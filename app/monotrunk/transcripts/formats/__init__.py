"""One module per agent. Each names its `Reader` as `READER`, and is found by being here."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice

from monotrunk.transcripts.lines import Stream, complete_lines, parse
from monotrunk.transcripts.reader import Identity, Reader

# Bookkeeping can precede the first line that names the session.
OPENING_LINES = 1000

Reopen = Callable[[], AbstractContextManager[Stream]]


@cache
def readers(*more_packages: str) -> list[type[Reader]]:
    """The formats here and in `more_packages`, by module name. Of two namesakes the later wins."""
    modules = {
        module.name: f"{package}.{module.name}"
        for package in (__name__, *more_packages)
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
    }
    return [importlib.import_module(modules[name]).READER for name in sorted(modules)]


def detect(
    candidates: Iterable[type[Reader]], reopen: Reopen, file_name: str = ""
) -> tuple[type[Reader], Identity] | None:
    """The format and session of the transcript that `reopen` gives from its start."""
    for reader in candidates:
        with reopen() as stream:
            lines = islice(complete_lines(stream), OPENING_LINES)
            opening = filter(None, (parse(line).record for line in lines))
            if identity := reader.identify(opening, file_name):
                return reader, identity
    return None
