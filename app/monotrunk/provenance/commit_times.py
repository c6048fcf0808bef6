"""When the edits that may explain a commit were made."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from monotrunk.git.objects import Commit, Signature

_BEFORE_AUTHORING = timedelta(days=3)
# A forge squashes a reviewed branch under a new message and date, and keeps nothing of the old.
BEFORE_CLOSING = timedelta(days=14)
# One shell command can write a file and commit it, and the edit has the time of its result.
_AFTER_COMMITTING = timedelta(minutes=2)
# Work that is committed in parts leaves edits out of one commit only to put them in the next.
_ONE_SITTING = timedelta(minutes=20)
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


class EditTimes(NamedTuple):
    """What a commit's dates say about the edits within its window."""

    usual_since: datetime
    authored_by: datetime
    last_commit_at: datetime | None  # Of its parent, if its author made that in another sitting.


def window_of(commit: Commit) -> EditWindow:
    closed_at = _time_of(commit.description.committer) + _AFTER_COMMITTING
    return EditWindow(min(_usual_since(commit), closed_at - BEFORE_CLOSING), closed_at)


def times_of(commit: Commit, parent: Commit | None) -> EditTimes:
    author = commit.description.author
    last_commit_at = _last_sitting(author, parent.description.author) if parent else None
    return EditTimes(_usual_since(commit), _time_of(author) + timedelta(seconds=1), last_commit_at)


def _last_sitting(author: Signature, before: Signature) -> datetime | None:
    is_own = before.email.lower() == author.email.lower()
    is_apart = abs(_time_of(author) - _time_of(before)) >= _ONE_SITTING
    return _time_of(before) if is_own and is_apart else None


def _time_of(signature: Signature) -> datetime:
    return datetime.fromtimestamp(min(signature.seconds, _LAST_SECOND), UTC)


def _usual_since(commit: Commit) -> datetime:
    said = commit.description
    opened_at = min(_time_of(said.author), _time_of(said.committer)) - _BEFORE_AUTHORING
    for date in _SQUASHED_DATE.findall(said.message):
        with suppress(ValueError, OverflowError):
            squashed = datetime.strptime(date.decode(), "%a %b %d %H:%M:%S %Y %z")
            opened_at = min(opened_at, squashed.astimezone(UTC) - _BEFORE_AUTHORING)
    return opened_at
