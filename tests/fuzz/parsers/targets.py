"""A target is a strategy, and a function that checks one of its values."""

import time
from contextlib import contextmanager

from hypothesis import HealthCheck, given, seed, settings

from monotrunk.transcripts.formats import readers
from tests.fuzz.parsers import pkt_lines, queries, redaction, transcripts

_READERS = {reader.agent: reader for reader in readers()}
TARGETS = [*_READERS, "pkt-lines", "search", "redaction"]
# Of the processor, for an input of a few kilobytes. Only a runaway takes this long.
_MOST_SECONDS = 5


@contextmanager
def open_target(name, lab):
    if name == "search":
        with queries.open_check(lab.postgres.url()) as check:
            yield queries.CASES, check
    elif name in _READERS:
        yield transcripts.target(_READERS[name], lab.new_directory())
    else:
        module = {"pkt-lines": pkt_lines, "redaction": redaction}[name]
        yield module.CASES, module.check


def try_examples(target, count, seed_value):
    """Returns how many were tried, or raises for the smallest that fails."""
    (cases, check), tried = target, 0

    @seed(seed_value)
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    @given(cases)
    def holds(case):
        nonlocal tried
        tried += 1
        started = time.thread_time()
        check(case)
        assert time.thread_time() - started < _MOST_SECONDS, "a runaway"

    holds()
    return tried
