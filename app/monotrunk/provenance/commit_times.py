"""When the edits that may explain a commit were made."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from monotrunk.git.objects import Commit

_BEFORE_AUTHORING = timedelta(days=3)
# One shell command can write a file and commit it, and the edit has the time of its result.
_AFTER_COMMITTING = timedelta(minutes=2)
_LAST_SECOND = int(datetime(9000, 1, 1, tzinfo=UTC).timestamp())
# As `git merge --squash` lists the commits that it sums up.
_SQUASHED_DATE = re.compile(rb"^commit [0-9a-f]{40}\n(?:\w+: .*\n){1,2}Date: +(.*)$", re.MULTILINE)


class EditWindow(NamedTuple):
    opened_at: datetime
    closed_at: datetime

    @property
    def committed_by(self) -> datetime:
        """Git drops the fraction of a second."""
        return self.closed_at - _AFTER_COMMITTING + timedelta(seconds=1)


def window_of(commit: Commit) -> EditWindow:
    said = commit.description
    authored, committed = (
        datetime.fromtimestamp(min(each.seconds, _LAST_SECOND), UTC)
        for each in (said.author, said.committer)
    )
    opened_at = min(authored, committed) - _BEFORE_AUTHORING
    for date in _SQUASHED_DATE.findall(said.message):
        with suppress(ValueError, OverflowError):
            squashed = datetime.strptime(date.decode(), "%a %b %d %H:%M:%S %Y %z")
            opened_at = min(opened_at, squashed.astimezone(UTC) - _BEFORE_AUTHORING)
    return EditWindow(opened_at, committed + _AFTER_COMMITTING)
