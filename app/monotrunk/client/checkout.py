"""Where one session worked: its repo, and what the paths that it names are called there."""

from collections.abc import Iterable

from monotrunk.client.clones import Clones
from monotrunk.errors import UserError
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.places import Location, Place, Places, absolute, location_in
from monotrunk.transcripts.reader import Edit, Touch, as_record, as_text

MAX_VISITED = 4096


class Checkout:
    """Adds a place whenever the disk shows that those it has would misfile a path."""

    def __init__(
        self, repo: str, places: Places, clones: Clones | None, is_named: bool = False
    ) -> None:
        self.repo = repo
        self._places = places
        self._clones = clones
        self._is_named = is_named
        self._email = ""
        # Those that gave no reason to add to the present places.
        self._visited: set[tuple[str, str]] = set()

    @classmethod
    def named(cls, repo: str, directory: str, clones: Clones | None = None) -> "Checkout":
        # Spelled as the server will, unless it starts with a drive, which the server refuses.
        if ":" not in repo[:2]:
            repo = "/" + "/".join(part for part in repo.strip().split("/") if part not in ("", "."))
        return cls(repo, Places.rooted_at(repo, directory), clones, is_named=True)

    def recall(self, metadata: object) -> None:
        """What an earlier run saw outranks the disk, where a worktree may since have gone."""
        earlier = Places.from_metadata(metadata)
        self._places = earlier | self._places | earlier
        self._visited.clear()
        self._email = as_text(as_record(metadata).get("git_email")) or self._email

    def metadata(self) -> Record:
        facts: Record = {"repo_named": self._is_named, "git_email": self._email}
        return self._places.as_metadata() | {name: each for name, each in facts.items() if each}

    def visit(self, paths: Iterable[Touch | Edit]) -> None:
        """Give it every line's paths, so that the places also cover lines stored long ago."""
        for directory, path in dict.fromkeys((each.directory, each.path) for each in paths):
            if (directory, path) in self._visited:
                continue
            if len(self._visited) == MAX_VISITED:
                self._visited.clear()
            self._visited.add((directory, path))
            self._learn(absolute(directory, ""))
            self._learn(absolute(directory, path))

    def locate(self, touch: Touch | Edit) -> Location | None:
        return self._places.locate(touch.directory, touch.path)

    def path_of(self, touch: Touch | Edit) -> str | None:
        """The path relative to the session's repo (`.` for its root), or None if outside it."""
        location = self.locate(touch)
        return location.within(self.repo) if location else None

    def _learn(self, path: str | None) -> None:
        if not path or not (seen := self._place_on_disk(path)):
            return
        known = self._places.holding(path)
        if known and len(seen.directory) <= len(known.directory):
            return
        is_ours = seen.location is not None and seen.location.repo == self.repo
        # `--repo` claims all that lies in the working directory.
        if known and self._is_named and not is_ours:
            return
        if location_in(seen, path) != (location_in(known, path) if known else None):
            self._places |= Places([seen])
            self._visited.clear()

    def _place_on_disk(self, path: str) -> Place | None:
        try:
            found = self._clones.find(path) if self._clones else None
            is_ours = found and found.place.location and found.place.location.repo == self.repo
            if self._clones and found and (is_ours or self._is_named):
                self._email = self._email or self._clones.email_in(found)
        except UserError:
            if not self._is_named:
                raise
            self._clones = None  # `--repo` works without Git.
            return None
        return found.place if found else None
