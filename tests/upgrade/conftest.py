"""The first release's data under the current code. Each test module gets a copy of its own.

A test that takes `old_trunk` or `old_review` runs twice: on the old database, objects and cache,
and on the old backup restored. `contents.py` says what is in them.
"""

from contextlib import closing

import pytest

from tests.upgrade.snapshot import upgrade
from tests.webhooks.receiver import Receiver


@pytest.fixture(scope="module", params=["in place", "restored"])
def from_backup(request):
    return request.param == "restored"


@pytest.fixture(scope="module")
def receiver(from_backup):
    """Where `old_trunk` sends its webhooks."""
    with closing(Receiver().start()) as receiver:
        yield receiver


@pytest.fixture(scope="module")
def old_trunk(lab, from_backup, receiver):
    with upgrade(lab, "token", from_backup=from_backup, webhook_url=receiver.url) as upgraded:
        yield upgraded


@pytest.fixture(scope="module")
def old_review(lab, from_backup):
    with upgrade(lab, "review", from_backup=from_backup) as upgraded:
        yield upgraded
