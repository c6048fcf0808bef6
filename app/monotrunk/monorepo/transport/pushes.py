"""What every push goes through: its pack is checked in quarantine, and each ref gets a verdict."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from monotrunk.auth.caller import Caller
from monotrunk.git.incoming import Incoming
from monotrunk.git.names import is_ref_name, unstorable_ref_fault
from monotrunk.git.object_limits import ObjectTooLarge
from monotrunk.git.objects import COMMIT
from monotrunk.git.process import GitFailed
from monotrunk.git.protocol import Command, PushRequest
from monotrunk.git.workspace import ObjectInfo
from monotrunk.monorepo.branches.names import clashes
from monotrunk.monorepo.errors import quoted
from monotrunk.monorepo.trunk.tips import BRANCH_PREFIX, TAG_PREFIX
from monotrunk.web.errors import ApiError

_MAX_REF_BYTES = 1024
_UNDECODED = re.compile("[\udc80-\udcff]")
_GIT_COMPLAINT = re.compile(r"^(?:error|fatal): (.*)", re.MULTILINE)


@dataclass
class Push:
    path: str
    caller: Caller
    request: PushRequest
    body: IO[bytes]
    pack_offset: int
    refusals: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_unpacked: bool = True
    server_url: str = ""  # As the client addressed it, if that is known.

    @property
    def is_atomic(self) -> bool:
        return "atomic" in self.request.capabilities

    @property
    def pending(self) -> list[Command]:
        """The commands that nothing has refused so far."""
        if self.is_atomic and self.refusals:
            return []
        return [each for each in self.request.commands if each.ref not in self.refusals]

    def refuse_all(self, reason: str) -> None:
        self.refusals |= {command.ref: reason for command in self.pending}

    @contextmanager
    def refusing_all(self) -> Iterator[None]:
        """Turns a refusal into the verdict on every pending ref."""
        try:
            yield
        except ApiError as refusal:
            self.refuse_all(refusal.message)

    @contextmanager
    def refusing(
        self, commands: Sequence[Command], causes: Mapping[str, str] = {}
    ) -> Iterator[None]:
        """The same for some refs. If an atomic push has `causes` by then, they are its verdict."""
        try:
            yield
        except ApiError as refusal:
            if self.is_atomic and causes:
                self.refusals |= causes
            else:
                self.refusals = {each.ref: refusal.message for each in commands} | self.refusals

    def judge(
        self, commands: Sequence[Command], existing: Mapping[str, str], code: str, advice: str = ""
    ) -> dict[str, str]:
        """Why refs cannot move: each update is a compare-and-swap, and names must fit together.

        `advice` follows a clash of names. An ImportRepo keeps its released text.
        """
        refusals = {
            ref: f"{code}: {quoted(ref)} changed since it was advertised; fetch and push again"
            for ref, old, _ in commands
            if existing.get(ref) != old
        }
        fresh = [command for command in commands if command.ref not in refusals]
        names = existing.keys() - {ref for ref, _, new in fresh if new is None}
        for ref, other in clashes(names, (ref for ref, old, new in fresh if new and not old)):
            may_be_hidden = self.caller.is_confined and other.startswith(TAG_PREFIX)
            named = "another tag" if may_be_hidden else f"'{other}'"
            refusals[ref] = f"{named} exists, so '{ref}' cannot be created{advice}"
        return refusals

    def screen_names(self) -> None:
        for ref, old, new in self.request.commands:
            if _UNDECODED.search(ref):
                self.refusals.setdefault(ref, "a ref name must be UTF-8")
            elif len(ref.encode()) > _MAX_REF_BYTES or not is_ref_name(ref):
                reason = f"not a valid ref name of at most {_MAX_REF_BYTES} bytes"
                self.refusals.setdefault(ref, reason)
            elif new and not old and (fault := unstorable_ref_fault(ref)):
                self.refusals.setdefault(ref, f"clients could not store this ref: {fault}")

    async def unpack(self, incoming: Incoming) -> dict[str, ObjectInfo]:
        """Checks the pack and the new ids. Returns what each pending ref would point at."""
        updates = [(ref, new) for ref, _, new in self.pending if new]
        if not updates:
            return {}
        # Through the descriptor, since that is what git reads, whatever Python has buffered.
        os.lseek(self.body.fileno(), self.pack_offset, os.SEEK_SET)
        try:
            await incoming.receive(self.body)
        except ObjectTooLarge as excess:
            self.refuse_all(str(excess))
            return {}
        except GitFailed as failure:
            self.is_unpacked = False
            complaints = _GIT_COMPLAINT.findall(failure.stderr)[:2]
            if self.request.is_shallow and "did not receive expected object" in failure.stderr:
                complaints.append("this clone is shallow: run git fetch --unshallow first")
            self.refuse_all(f"bad pack: {'; '.join(complaints)}")
            return {}
        found = await incoming.describe([new for _, new in updates])
        targets = {}
        for (ref, new), info in zip(updates, found, strict=True):
            if info is None:
                self.refusals[ref] = f"missing necessary objects: {new} was not sent"
            elif info.kind != COMMIT and ref.startswith(BRANCH_PREFIX):
                self.refusals[ref] = f"a branch must point at a commit, and {new} is not one"
            else:
                targets[ref] = info
        return targets

    def report(self) -> bytes:
        refusals = self.refusals
        if self.is_atomic and refusals:
            failed = "atomic push failed: another ref was refused"
            refusals = {each.ref: failed for each in self.request.commands} | refusals
        return self.request.report(refusals, self.notes, unpacked=self.is_unpacked)
