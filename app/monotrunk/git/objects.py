"""Git objects as the server reads and writes them. Ids are lower-case hex strings."""

import hashlib
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

COMMIT, TREE, BLOB, TAG = 1, 2, 3, 4
TYPE_NAMES = {COMMIT: "commit", TREE: "tree", BLOB: "blob", TAG: "tag"}
TYPE_NUMBERS = {name: number for number, name in TYPE_NAMES.items()}

ZERO_ID = "0" * 40
EMPTY_BLOB_ID = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
EMPTY_TREE_ID = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

_HEADERS = {kind: name.encode() + b" %d\0" for kind, name in TYPE_NAMES.items()}
_OBJECT_ID = re.compile(r"[0-9a-fA-F]{40}")
_NOT_IN_IDENTITY = re.compile(rb"[<>\x00-\x1f\x7f]")
_DATE = re.compile(rb" *0*([0-9]{1,18}\b)?(?: ([+-][0-9]{4})$)?")
_DATE_AT_END = re.compile(rb"(?: [0-9]+ [+-][0-9]+)?$")
_TRAILERS_AT_END = re.compile(rb"\n\n(?:[\w-]+: [^\n]*\n)+\Z")


def is_object_id(text: str) -> bool:
    return _OBJECT_ID.fullmatch(text) is not None


class GitObject(NamedTuple):
    oid: str
    kind: int
    data: bytes

    @classmethod
    def of(cls, kind: int, data: bytes) -> Self:
        digest = hashlib.sha1(_HEADERS[kind] % len(data))
        digest.update(data)
        return cls(digest.hexdigest(), kind, data)


class Signature(NamedTuple):
    """Who and when, always in a form that passes `git fsck --strict`."""

    name: bytes
    email: bytes
    seconds: int
    zone: bytes = b"+0000"

    @classmethod
    def server(cls) -> Self:
        return cls(b"monotrunk", b"monotrunk@localhost", int(time.time()))

    @classmethod
    def read(cls, line: bytes) -> Self:
        """Old histories hold malformed dates and zones, which become zero, and lack parts."""
        who, bracket, when = line.rpartition(b">")
        if not bracket:
            who = _DATE_AT_END.sub(b"", line)
            when = line[len(who) :]
        name, _, email = who.partition(b"<")
        date = _DATE.match(when)
        seconds, zone = date.groups(b"") if date else (b"", b"")
        return cls(_clean(name) or b"unknown", _clean(email), int(seconds or 0), zone or b"+0000")

    def naming(self, name: str | None, email: str | None) -> Self:
        """With the given name and address, where anything of them may stand in a header."""
        if not (name or email):
            return self
        return self._replace(
            name=_clean((name or "").encode()) or self.name,
            email=_clean((email or "").encode()) or self.email,
        )

    def recoded(self, encoding: bytes) -> Self:
        name, email = (_clean(_to_utf8(text, encoding)) for text in (self.name, self.email))
        return self._replace(name=name or b"unknown", email=email)

    def __bytes__(self) -> bytes:
        return b"%s <%s> %d %s" % self


@dataclass(frozen=True, slots=True)
class Description:
    """What a commit says apart from its tree and parents, and so what a copy of it keeps."""

    author: Signature
    committer: Signature
    message: bytes
    encoding: bytes = b""

    @classmethod
    def now(cls, message: str, name: str | None = None, email: str | None = None) -> Self:
        server = Signature.server()
        text = message if message.endswith("\n") else message + "\n"
        return cls(server.naming(name, email), server, text.encode())

    @property
    def subject(self) -> str:
        return self.in_utf8().message.strip().partition(b"\n")[0].decode(errors="replace")

    def in_utf8(self) -> Self:
        """With the same meaning, and fit to be mixed with the server's own text."""
        if not (encoding := self.encoding):
            return self
        author, committer = self.author.recoded(encoding), self.committer.recoded(encoding)
        return type(self)(author, committer, _to_utf8(self.message, encoding))

    def without_body(self) -> Self:
        return replace(self.in_utf8(), message=f"{self.subject[:1000]}\n".encode())

    def with_trailer(self, trailer: str) -> Self:
        if self.encoding and not trailer.isascii():
            return self.in_utf8().with_trailer(trailer)
        text = self.message.rstrip() + b"\n"
        # Git reads only the last paragraph as trailers, so join one that is already there.
        gap = b"" if _TRAILERS_AT_END.match(text, max(text.rfind(b"\n\n"), 0)) else b"\n"
        message = text + gap + trailer.encode() + b"\n"
        return type(self)(self.author, self.committer, message, self.encoding)


@dataclass(frozen=True, slots=True)
class Commit:
    oid: str
    tree: str
    parents: tuple[str, ...]
    data: bytes

    @classmethod
    def read(cls, oid: str, data: bytes) -> Self:
        lines = data.partition(b"\nauthor ")[0].decode().split("\n")
        tree, *parents = (line[-40:].lower() for line in lines)
        return cls(oid, tree, tuple(parents), data)

    @classmethod
    def build(cls, tree: str, parents: Sequence[str], description: Description) -> Self:
        data = b"tree %s\n%sauthor %s\ncommitter %s\n%s\n%s" % (
            tree.encode(),
            b"".join([b"parent %s\n" % each.encode() for each in parents]),
            bytes(description.author),
            bytes(description.committer),
            b"encoding %s\n" % description.encoding if description.encoding else b"",
            description.message,
        )
        return cls(GitObject.of(COMMIT, data).oid, tree, tuple(parents), data)

    @property
    def description(self) -> Description:
        headers, message = _split(self.data)
        return Description(
            Signature.read(headers[b"author"]),
            Signature.read(headers.get(b"committer", b"")),
            message.replace(b"\0", b""),
            headers.get(b"encoding", b""),
        )


class AnnotatedTag(NamedTuple):
    tagger: Signature | None  # The oldest tags have none.
    message: bytes

    @classmethod
    def read(cls, data: bytes) -> Self:
        headers, message = _split(data)
        tagger = Signature.read(headers[b"tagger"]) if b"tagger" in headers else None
        return cls(tagger, message)


def build_tag(name: str, commit: str, tagger: Signature, message: str) -> GitObject:
    text = message if message.endswith("\n") else message + "\n"
    fields = (commit.encode(), name.encode(), bytes(tagger), text.encode())
    return GitObject.of(TAG, b"object %s\ntype commit\ntag %s\ntagger %s\n\n%s" % fields)


def _to_utf8(text: bytes, encoding: bytes) -> bytes:
    """Like Git, leaves the bytes as they are if they are not in the encoding that is claimed."""
    try:
        return text.decode(encoding.decode()).encode().replace(b"\0", b"")
    except (LookupError, ValueError):
        return text


def _clean(text: bytes) -> bytes:
    return _NOT_IN_IDENTITY.sub(b"", text).strip()


def _split(data: bytes) -> tuple[dict[bytes, bytes], bytes]:
    """Raw headers (the first of each name) and the message.

    dulwich's commit and tag classes raise on malformed dates that a push may legally hold.
    """
    head, _, message = data.partition(b"\n\n")
    return dict(line.partition(b" ")[::2] for line in reversed(head.split(b"\n"))), message
