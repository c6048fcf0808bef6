"""An immutable Git tree that is cheap to edit."""

import stat
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self

from dulwich.objects import parse_tree

from monotrunk.git.objects import TREE, GitObject

DIRECTORY_MODE = 0o040000
FILE_MODE = 0o100644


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


class Tree:
    """Keeps each entry in its stored form, so an edit joins bytes and formats nothing again."""

    def __init__(self, keys: list[bytes], records: list[bytes]) -> None:
        self._keys = keys  # Git sorts a directory as if its name ended in "/".
        self._records = records

    @classmethod
    def read(cls, oid: str, data: bytes) -> Self:
        entries = [(name, Entry(mode, sha.decode())) for name, mode, sha in parse_tree(data, 20)]
        tree = cls([_key(*each) for each in entries], [_record(*each) for each in entries])
        # Old trees may pad their modes with zeros, so the records need not add up to `data`.
        tree.stored = GitObject(oid, TREE, data)
        return tree

    @cached_property
    def stored(self) -> GitObject:
        return GitObject.of(TREE, b"".join(self._records))

    @property
    def oid(self) -> str:
        return self.stored.oid

    def __len__(self) -> int:
        return len(self._keys)

    def get(self, name: bytes) -> Entry | None:
        index = self._find(name)
        return None if index is None else _entry(self._records[index])

    def names(self) -> Iterator[tuple[bytes, bool]]:
        """Each name in Git's order, and whether it is a directory."""
        return ((key.removesuffix(b"/"), key.endswith(b"/")) for key in self._keys)

    def directories_changed_in(self, other: "Tree") -> list[bytes]:
        """The directories of this tree that `other` lacks, or holds with other content."""
        kept = set(other._records)
        return [
            key[:-1]
            for key, record in zip(self._keys, self._records, strict=True)
            if record not in kept and key.endswith(b"/")
        ]

    def with_entry(self, name: bytes, entry: Entry | None) -> "Tree":
        """A copy in which `name` is `entry`, or is absent."""
        keys, records = self._keys.copy(), self._records.copy()
        if (index := self._find(name)) is not None:
            del keys[index], records[index]
        if entry:
            key = _key(name, entry)
            index = bisect_left(keys, key)
            keys.insert(index, key)
            records.insert(index, _record(name, entry))
        return Tree(keys, records)

    def _find(self, name: bytes) -> int | None:
        for key in (name + b"/", name):
            index = bisect_left(self._keys, key)
            if index < len(self._keys) and self._keys[index] == key:
                return index
        return None


EMPTY_TREE = Tree([], [])


def _key(name: bytes, entry: Entry) -> bytes:
    return name + b"/" if entry.is_directory else name


def _record(name: bytes, entry: Entry) -> bytes:
    return b"%o %s\0%s" % (entry.mode, name, bytes.fromhex(entry.oid))


def _entry(record: bytes) -> Entry:
    return Entry(int(record[: record.index(b" ")], 8), record[-20:].hex())
