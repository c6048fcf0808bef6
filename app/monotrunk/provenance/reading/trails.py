"""The way from blamed lines back through moves, kept to find those that Git's diff displaced.

Blame passes a displaced line on to the older one that it was taken for. The commit that really
added it knows which that is, and shows in the same blame through the lines around.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.provenance.reading.accounts import FileVersion, LinePlace


class Trails:
    def __init__(self) -> None:
        self.moves: dict[LinePlace, LinePlace] = {}
        self.displaced: dict[LinePlace, LinePlace] = {}  # With what each is taken for.
        self.originals: dict[str, ScopedCommit] = {}  # Of the commits that are copies.

    def true_places(
        self, wanted: Mapping[FileVersion, Collection[int]]
    ) -> Iterator[tuple[LinePlace, LinePlace | None]]:
        """For those of the lines that were displaced. None if several commits could have."""
        takers: defaultdict[tuple[str, str, int], dict[str, LinePlace]] = defaultdict(dict)
        for place, taken_for in self.displaced.items():
            takers[self._identity(taken_for)][self._identity(place)[0]] = place
        for start in ((version, number) for version, own in wanted.items() for number in own):
            passed: set[str] = set()
            step: LinePlace | None = start
            while step and (identity := self._identity(step))[0] not in passed:
                # The old line itself comes by way of the commit, which seemed to write it anew.
                if found := [p for oid, p in takers.get(identity, {}).items() if oid not in passed]:
                    yield start, found[0] if len(found) == 1 else None
                    break
                passed.add(identity[0])
                step = self.moves.get(step)

    def _identity(self, place: LinePlace) -> tuple[str, str, int]:
        """The same in every directory's history."""
        version, number = place
        original = self.originals.get(version.commit)
        return original.oid if original else version.commit, version.path, number
