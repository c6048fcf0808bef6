"""The parts of Git's wire protocol that the server speaks itself. Fetching is `upload-pack`'s."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple

from dulwich.errors import GitProtocolError
from dulwich.protocol import Protocol, pkt_line

from monotrunk.git.objects import ZERO_ID, is_object_id
from monotrunk.git.repository import Ref, Snapshot

FLUSH = pkt_line(None)
KEEP_ALIVE = pkt_line(b"\x01")

# libgit2 misreads `object-format` if it comes last.
_RECEIVE_CAPABILITIES = (
    "report-status delete-refs side-band-64k quiet atomic ofs-delta push-options "
    "object-format=sha1 agent=monotrunk"
)
_V2_CAPABILITIES = (
    "version 2",
    "ls-refs=unborn",
    "fetch=shallow wait-for-done filter",
    "server-option",
    "object-format=sha1",
)
_MAX_COMMAND_BYTES = 32 * 1024 * 1024
_MAX_OPTION_BYTES = 1024 * 1024
_BAND_BYTES = 65515
_REASON_CHARACTERS = 4000


class ProtocolError(Exception):
    pass


class Command(NamedTuple):
    """A push's request to move one ref. None stands for "does not exist"."""

    ref: str
    old: str | None
    new: str | None


@dataclass(frozen=True)
class PushRequest:
    commands: Sequence[Command]
    capabilities: frozenset[str]
    is_shallow: bool
    options: Sequence[str] = ()  # From `git push -o`, in order. Bad bytes are lone surrogates.

    @property
    def has_side_band(self) -> bool:
        return "side-band-64k" in self.capabilities

    def report(
        self, refusals: Mapping[str, str], notes: Iterable[str] = (), *, unpacked: bool = True
    ) -> bytes:
        """The answer: `ng` for each refused ref, `ok` for the others, and `remote:` lines."""
        lines = ["unpack ok" if unpacked else "unpack failed"]
        for ref, _, _ in self.commands:
            reason = refusals.get(ref, "").replace("\n", " ")[:_REASON_CHARACTERS]
            lines.append(f"ng {ref} {reason}" if reason else f"ok {ref}")
        status = _section(lines) if "report-status" in self.capabilities else b""
        if not self.has_side_band:
            return status
        remarks = "".join(f"{note}\n" for note in notes).encode()
        return b"".join([*_band(2, remarks), *_band(1, status), FLUSH])


def read_push_request(body: IO[bytes]) -> PushRequest:
    """Reads up to the pack."""
    commands: dict[str, Command] = {}
    capabilities: frozenset[str] = frozenset()
    is_shallow = False
    for line in _read_section(body):
        if body.tell() > _MAX_COMMAND_BYTES:
            raise ProtocolError(f"the commands exceed {_MAX_COMMAND_BYTES} bytes")
        # A shallow client names its boundary first. The connectivity check needs no list.
        if line.startswith("shallow "):
            is_shallow = True
            continue
        command, _, offered = line.partition("\0")
        capabilities |= frozenset(offered.split())
        old, new, ref = command[:40].lower(), command[41:81].lower(), command[82:]
        if not (is_object_id(old) and is_object_id(new) and 0 < len(ref) < 4096) or ref in commands:
            raise ProtocolError("malformed or repeated push command")
        commands[ref] = Command(ref, *(None if oid == ZERO_ID else oid for oid in (old, new)))
    options = _read_options(body) if "push-options" in capabilities else []
    return PushRequest(list(commands.values()), capabilities, is_shallow, options)


def remark(text: str) -> bytes:
    """A `remote:` line, for a client that has a side band."""
    return b"".join(_band(2, f"{text}\n".encode()))


def fatal(text: str) -> bytes:
    """Ends an answer on the side band with no verdict on any ref."""
    return b"".join([*_band(3, f"{text}\n".encode()), FLUSH])


def service_header(service: str) -> bytes:
    return _section([f"# service={service}"])


def advertise_for_push(refs: Sequence[Ref]) -> bytes:
    lines = [f"{ref.oid} {ref.name}" for ref in refs] or [f"{ZERO_ID} capabilities^{{}}"]
    lines[0] += f"\0{_RECEIVE_CAPABILITIES}"
    return service_header("git-receive-pack") + _section(lines)


def advertise_v2() -> bytes:
    return _section(_V2_CAPABILITIES)


def list_refs(request: bytes, snapshot: Snapshot) -> bytes | None:
    """Answers a v2 `ls-refs`, which needs no objects and so no child. None for other requests."""
    body = io.BytesIO(request)
    if "command=ls-refs" not in list(_read_section(body)):
        return None
    arguments = list(_read_section(body)) if body.tell() < len(request) else []
    prefixes = tuple(each[11:] for each in arguments if each.startswith("ref-prefix ")) or ("",)
    if len(prefixes) > 64:
        prefixes = ("",)  # They are only a hint, and matching many would cost more than it saves.
    target = f" symref-target:{snapshot.default_branch}" if "symrefs" in arguments else ""
    head = next((ref.oid for ref in snapshot.refs if ref.name == snapshot.default_branch), None)
    lines = []
    if "HEAD".startswith(prefixes) and (head or "unborn" in arguments):
        lines.append(f"{head or 'unborn'} HEAD{target}")
    peel = "peel" in arguments
    for name, oid, peeled in snapshot.refs:
        if name.startswith(prefixes):
            lines.append(f"{oid} {name} peeled:{peeled}" if peel and peeled else f"{oid} {name}")
    return _section(lines)


def _read_options(body: IO[bytes]) -> list[str]:
    options, start = [], body.tell()
    for line in _read_section(body):
        if body.tell() - start > _MAX_OPTION_BYTES:
            raise ProtocolError(f"the push options exceed {_MAX_OPTION_BYTES} bytes")
        options.append(line)
    return options


def _read_section(body: IO[bytes]) -> Iterator[str]:
    """The lines up to a flush or a delimiter."""
    protocol = Protocol(body.read, len)
    try:
        while (line := protocol.read_pkt_line()) is not None:
            yield line.removesuffix(b"\n").decode(errors="surrogateescape")
    except (GitProtocolError, ValueError) as error:
        raise ProtocolError("malformed pkt-line") from error


def _section(lines: Iterable[str]) -> bytes:
    # A refusal has to name a ref in the client's own bytes, even if they are not UTF-8.
    encoded = (f"{line}\n".encode(errors="surrogateescape") for line in lines)
    return b"".join([*map(pkt_line, encoded), FLUSH])


def _band(number: int, data: bytes) -> Iterator[bytes]:
    for start in range(0, len(data), _BAND_BYTES):
        yield pkt_line(bytes([number]) + data[start : start + _BAND_BYTES])
