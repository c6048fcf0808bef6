"""An immutable Git tree that is cheap to edit."""

import stat
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from dulwich.objects import parse_tree

from monotrunk.git.objects import TREE, GitObject

DIRECTORY_MODE = 0o040000
FILE_MODE = 0o100644
EXECUTABLE_MODE = 0o100755


class Entry(NamedTuple):
    mode: int
    oid: str

    @property
    def is_directory(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_file(self) -> bool:
        """False for symbolic links and submodules too."""
        return stat.S_ISREG(self.mode)

    @property
    def is_submodule(self) -> bool:
        return not (self.is_directory or self.is_file or stat.S_ISLNK(self.mode))


# An offset in the base, how many bytes went there, and what came in their place.
Cut = tuple[int, int, bytes]


class Splice(NamedTuple):
    """How a tree came from another."""

    base: str
    base_size: int
    cuts: Sequence[Cut]  # In order.


class _Index(NamedTuple):
    keys: list[bytes]  # Git sorts a directory as if its name ended in "/".
    records: list[bytes]  # Each entry in its stored form, so that an edit formats only one.


class Tree:
    def __init__(self, stored: GitObject, splice: Splice | None = None) -> None:
        self.stored = stored
        self.oid = stored.oid
        self.splice = splice

    @cached_property
    def _index(self) -> _Index:
        """Built on first use: most versions of a tree are replaced before anyone looks inside."""
        entries = [
            (name, Entry(mode, sha.decode()))
            for name, mode, sha in parse_tree(self.stored.data, 20)
        ]
        return _Index([_key(*each) for each in entries], [_record(*each) for each in entries])

    def __len__(self) -> int:
        return len(self._index.keys)

    def get(self, name: bytes) -> Entry | None:
        index = self._find(name)
        return None if index is None else _entry(self._index.records[index])

    def names(self) -> Iterator[tuple[bytes, bool]]:
        """Each name in Git's order, and whether it is a directory."""
        return ((key.removesuffix(b"/"), key.endswith(b"/")) for key in self._index.keys)

    def directories_changed_in(self, other: "Tree") -> list[bytes]:
        """The directories of this tree that `other` lacks, or holds with other content."""
        kept = set(other._index.records)
        return [
            key[:-1]
            for key, record in zip(*self._index, strict=True)
            if record not in kept and key.endswith(b"/")
        ]

    def names_differing_from(self, other: "Tree") -> set[bytes]:
        records = set(self._index.records).symmetric_difference(other._index.records)
        return {record[record.index(b" ") + 1 : -21] for record in records}

    def starting_at(self, key: bytes) -> "Tree":
        """Without the entries that sort before a file's name, or a directory's with its slash."""
        records = self._index.records[bisect_left(self._index.keys, key) :]
        return Tree(GitObject.of(TREE, b"".join(records)))

    def with_entry(self, name: bytes, entry: Entry | None) -> "Tree":
        """A copy in which `name` is `entry`, or is absent."""
        keys = self._index.keys
        if entry:
            place = bisect_left(keys, key := _key(name, entry))
            if keys[place : place + 1] == [key]:
                return self._with_record(place, _record(name, entry))
        return self._with_many({name: entry})

    def with_entries(self, changes: Mapping[bytes, Entry | None]) -> "Tree":
        """The same for many names, in one pass."""
        if len(changes) == 1:
            return self.with_entry(*next(iter(changes.items())))
        return self._with_many(changes)

    def _with_record(self, place: int, record: bytes) -> "Tree":
        """What happens to every directory above a change. The keys stay, and are shared."""
        keys, records = self._index.keys, self._index.records.copy()
        removed, records[place] = len(records[place]), record
        cut = (sum(map(len, records[:place])), removed, record)
        data = b"".join(records)
        return self._successor(
            data, len(data) - len(record) + removed, [cut], _Index(keys, records)
        )

    def _with_many(self, changes: Mapping[bytes, Entry | None]) -> "Tree":
        old_keys, old_records = self._index
        steps = []
        for name, entry in changes.items():
            if (found := self._find(name)) is not None:
                steps.append((found, True, b"", b""))
            if entry:
                key = _key(name, entry)
                steps.append((bisect_left(old_keys, key), False, key, _record(name, entry)))
        keys, records, pieces, cuts = [], [], [], []
        start = offset = 0
        for place, is_removal, key, record in sorted(steps):
            keys += old_keys[start:place]
            records += (kept := old_records[start:place])
            pieces += [piece := b"".join(kept), record]
            if not is_removal:
                keys.append(key)
                records.append(record)
            removed = len(old_records[place]) if is_removal else 0
            cuts.append((offset + len(piece), removed, record))
            start, offset = place + is_removal, offset + len(piece) + removed
        keys += old_keys[start:]
        records += (kept := old_records[start:])
        rest = b"".join(kept)
        data = b"".join([*pieces, rest])
        return self._successor(data, offset + len(rest), cuts, _Index(keys, records))

    def _successor(self, data: bytes, base_size: int, cuts: Sequence[Cut], index: _Index) -> "Tree":
        # Not so if an old tree padded its modes with zeros.
        is_splice = base_size == len(self.stored.data)
        tree = Tree(
            GitObject.of(TREE, data), Splice(self.oid, base_size, cuts) if is_splice else None
        )
        tree._index = index
        return tree

    def _find(self, name: bytes) -> int | None:
        keys = self._index.keys
        first = bisect_left(keys, name)
        if first == len(keys) or not keys[first].startswith(name):
            return None
        as_directory = bisect_left(keys, key := name + b"/", first)
        if keys[as_directory : as_directory + 1] == [key]:
            return as_directory
        return first if keys[first] == name else None


EMPTY_TREE = Tree(GitObject.of(TREE, b""))


def _key(name: bytes, entry: Entry) -> bytes:
    return name + b"/" if entry.is_directory else name


def _record(name: bytes, entry: Entry) -> bytes:
    return b"%o %s\0%s" % (entry.mode, name, bytes.fromhex(entry.oid))


def _entry(record: bytes) -> Entry:
    return Entry(int(record[: record.index(b" ")], 8), record[-20:].hex())
