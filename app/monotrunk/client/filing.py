"""Decides whether a session may leave this machine, and under which repo it is filed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from monotrunk.client.api import CaptureApi
from monotrunk.client.checkout import Checkout
from monotrunk.client.clones import DETACHED_WORKTREES, Clones, Found, remote_urls, repo_of_remote
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts.lines import records
from monotrunk.transcripts.places import NESTED_WORKTREE, Places, absolute, relative_to
from monotrunk.transcripts.reader import Touch, as_record


@dataclass(frozen=True, slots=True)
class Skip:
    kind: str
    """Ends the sentence "Skipped 3 sessions ..."."""
    reason: str


CHANGES = {"write", "patch", "delete"}
OUTSIDE = "from outside this server's clones"
GONE = "from a directory that is gone"
UNPLACED = "with no working directory"


class Filing:
    """For one pass. File parents before their sub-agents."""

    def __init__(
        self, api: CaptureApi, named_repo: str | None, transcripts: Sequence[Transcript]
    ) -> None:
        self._api = api
        self._named_repo = named_repo
        hints = [each.identity.directory for each in transcripts]
        with suppress(FileNotFoundError):
            hints.append(str(Path.cwd()))
        self._clones = Clones(api.server, hints)
        self._filed: dict[str, tuple[str, Places]] = {}
        self._stored: dict[str, tuple[str, Places]] = {}
        self._listed_since: list[str | None] = []

    def checkout_of(self, transcript: Transcript) -> Checkout | Skip:
        if self._named_repo:
            return Checkout.named(self._named_repo, transcript.identity.directory, self._clones)
        start = absolute(transcript.identity.directory, "")
        found = self._clones.find(start) if start else None
        is_there = bool(start and Path(start).is_absolute() and os.path.isdir(start))  # noqa: PTH112
        home = (
            (_home_at(found) if is_there else None)
            or self._filed_before(transcript)
            or self._home_by_start(transcript, start, found, is_there)
            or self._first_clone_entered(transcript, start)
        )
        if home is None:
            return _skip(start, found, is_there)
        self._filed[transcript.name] = home
        return Checkout(*home, self._clones)

    def _home_by_start(
        self, transcript: Transcript, start: str | None, found: Found | None, is_there: bool
    ) -> tuple[str, Places] | None:
        """For a directory that is gone. The agent's own note of the remote beats any inference."""
        if is_there or not start:
            return None
        home = _home_at(found)
        if not (remote := transcript.identity.remote):
            return home
        if not (repo := repo_of_remote(remote, self._api.server)):
            # The server may be any of a clone's remotes, and the agent notes only one.
            return home if found and remote in remote_urls(found.place.directory) else None
        if home and home[0] == repo:
            return home
        return repo, Places.rooted_at(repo, _likely_root(start))

    def _filed_before(self, transcript: Transcript) -> tuple[str, Places] | None:
        """A session stays where it was first filed, and a sub-agent goes with its parent."""
        started_at = transcript.identity.started_at
        since = started_at.isoformat() if started_at else None
        if home := self._stored_home(transcript.name, since):
            return home
        if transcript.identity.relation == "sub-agent" and (parent := transcript.parent_name):
            return self._filed.get(parent) or self._stored_home(parent, None)
        return None

    def _stored_home(self, name: str, since: str | None) -> tuple[str, Places] | None:
        """Lists sessions, since asking by name would tell the server of unrelated ones.

        A pass lists at most twice: first the recent ones, which is all that a hook needs.
        """
        is_listed = any(at is None or (since and at <= since) for at in self._listed_since)
        if name not in self._stored and not is_listed:
            since = None if self._listed_since else since
            for session in self._api.search_sessions(since=since):
                metadata = as_record(session["metadata"])
                # What went up by `--repo` goes on only by `--repo`.
                if "places" in metadata and not metadata.get("repo_named"):
                    home = session["repo_id"], Places.from_metadata(metadata)
                    self._stored.setdefault(session["client_session_id"], home)
            self._listed_since.append(since)
        return self._stored.get(name)

    def _first_clone_entered(
        self, transcript: Transcript, start: str | None
    ) -> tuple[str, Places] | None:
        """One that it moved into or that lies below its start. Others may be a passing look."""
        for touch in _touches(transcript):
            path = absolute(touch.directory, touch.path)
            # Where the agent does not say where it started, a change must do as the sign.
            counts = path and (relative_to(start, path) if start else touch.op in CHANGES)
            for each in (absolute(touch.directory, ""), path if counts else None):
                found = self._clones.find(each) if each and each != start else None
                # The repository around the start has been judged already.
                is_new = found and not (start and relative_to(found.place.directory, start))
                if is_new and (home := _home_at(found)):
                    return home
        return None


def _home_at(found: Found | None) -> tuple[str, Places] | None:
    if found is None or found.place.location is None:
        return None
    return found.place.location.repo, Places([found.place])


def _likely_root(directory: str) -> str:
    for layout in DETACHED_WORKTREES:
        if match := layout.match(directory):
            return match[0]
    nested = NESTED_WORKTREE.search(directory)
    return directory[: nested.end()] if nested else directory


def _touches(transcript: Transcript) -> Iterator[Touch]:
    reader = transcript.reader()
    reader.expect(transcript.identity)
    with transcript.open() as stream:
        for record in records(stream):
            yield from reader.read(record).touches


def _skip(start: str | None, found: Found | None, is_there: bool) -> Skip:
    if start is None:
        return Skip(UNPLACED, "It does not say where it ran.")
    if found and found.fault:
        kind = f"from {found.place.directory}, which Git refuses to read ({found.fault})"
        return Skip(kind, f"It ran in {found.place.directory}, which Git refuses to read.")
    if found:
        return Skip(OUTSIDE, f"It ran in {found.place.directory}, with no remote on this server.")
    if is_there:
        return Skip(OUTSIDE, f"It ran in {start}, which is in no clone, and used none below that.")
    return Skip(GONE, f"It ran in {start}, which is gone, and is no known clone's worktree.")
