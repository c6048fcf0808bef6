"""Real servers, databases and clients for the tests and for the tools. Free of pytest."""

from tests.support.contract import ContractViolation
from tests.support.forms import FORMS, INGEST_TOKEN, PUSH_TOKEN
from tests.support.git import Git
from tests.support.lab import Lab, open_lab
from tests.support.server import Server, StartFailed
from tests.support.waiting import wait_until

__all__ = [
    "FORMS",
    "INGEST_TOKEN",
    "PUSH_TOKEN",
    "ContractViolation",
    "Git",
    "Lab",
    "Server",
    "StartFailed",
    "open_lab",
    "wait_until",
]
