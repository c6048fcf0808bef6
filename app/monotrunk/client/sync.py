"""`capture sync`: chooses the files that may leave this machine, uploads them, and reports."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from pathlib import Path

from rich import filesize
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn
from rich.text import Text

from monotrunk.client.api import CaptureApi, Refused, Unreachable
from monotrunk.client.checkout import Checkout
from monotrunk.client.filing import Filing, Skip
from monotrunk.client.scanning import Scanner
from monotrunk.client.stored import SessionClosed, sessions_by_name
from monotrunk.client.terminal import counted, one_line, open_console
from monotrunk.client.transcript_files import (
    READ_ERRORS,
    NotATranscript,
    Stamp,
    Transcript,
    Unusable,
    default_folders,
    files_under,
    stamp_of,
    transcripts_in,
    without_continued,
)
from monotrunk.client.upload import Sent, Upload

WATCH_SECONDS = 2
UNDATED = datetime.max.replace(tzinfo=UTC)
PROGRESS_FROM_BYTES = 4 << 20
STATUS_STYLES = {"synced": "green", "would send": "green", "failed": "red"}


class Sync:
    def __init__(
        self,
        api: CaptureApi,
        paths: Sequence[Path],
        repo: str | None,
        dry_run: bool,
        redact: bool | None = None,
        show_skipped: bool = False,
    ) -> None:
        self._redact = redact
        self._api = api
        self._paths = paths or default_folders()
        self._repo = repo
        self._dry_run = dry_run
        self._show_skipped = show_skipped
        self._stored_sessions = cache(partial(sessions_by_name, api))
        self._handled: dict[Path, Stamp] = {}
        self._handled_within: dict[tuple[Path, str], Stamp] = {}
        self._unreadable: set[Path] = set()
        self._tally: Counter[str] = Counter()
        self._skips: Counter[str] = Counter()
        self._out = open_console()
        self._err = open_console(stderr=True)

    def once(self) -> bool:
        """Whether every session that was meant to be uploaded now is."""
        # Asked first, so that a wrong token or URL is reported even when there is nothing to send.
        _ = self._api.limits
        self._sync_changed()
        for kind, count in self._skips.items():
            self._say(f"Skipped {counted(count, 'session')} {kind}.")
        if self._skips:
            naming = "" if self._show_skipped else "--show-skipped names each, with its reason. "
            self._say(f"{naming}To upload one, give its path and --repo.")
        if other := self._tally["other"]:
            self._say(f"Skipped {counted(other, 'file')} with no known agent's session.")
        if not self._tally and not self._skips:
            self._say(f"No transcripts in {', '.join(map(str, self._paths))}.")
        return not self._tally["failed"]

    def watch(self) -> None:
        # A server that has never answered may be a mistyped one, which is not worth waiting for.
        _ = self._api.limits
        with self._outlasting_outage():
            self.once()
        self._err.print("Watching for changes; press Ctrl-C to stop.", style="dim")
        while True:
            time.sleep(WATCH_SECONDS)
            with self._outlasting_outage():
                self._sync_changed()

    @contextmanager
    def _outlasting_outage(self) -> Iterator[None]:
        try:
            yield
        except Unreachable as outage:
            self._err.print(one_line(str(outage)), soft_wrap=True)

    def _sync_changed(self) -> None:
        changed = self._changed_files()
        self._stored_sessions.cache_clear()
        sessions: dict[tuple[str, str], list[tuple[Transcript, Checkout]]] = defaultdict(list)
        found = [transcript for path in changed for transcript in self._transcripts_in(path)]
        filing = Filing(self._api, self._repo, found)
        for transcript in sorted(without_continued(found), key=lambda t: bool(t.parent_name)):
            handled = self._handled_within.get((transcript.path, transcript.name))
            if handled and handled == transcript.own_stamp:
                continue
            if checkout := self._checkout_of(transcript, filing):
                sessions[checkout.repo, transcript.name].append((transcript, checkout))
        # A file is handled once all its sessions are, so that an outage loses none of them.
        waiting = Counter(each.path for files in sessions.values() for each, _ in files)
        self._handled |= {path: stamp for path, stamp in changed.items() if not waiting[path]}

        # The server lists sessions in the order they reach it, so the earliest goes first.
        for files in sorted(
            sessions.values(), key=lambda f: f[0][0].identity.started_at or UNDATED
        ):
            for transcript, checkout in files:
                # If two differing files could both restart their session, they would on every run.
                may_restart = transcript is files[-1][0]
                self._upload(transcript, checkout, may_restart, changed[transcript.path].size)
                if stamp := transcript.own_stamp:
                    self._handled_within[transcript.path, transcript.name] = stamp
                waiting[transcript.path] -= 1
                if not waiting[transcript.path]:
                    self._handled[transcript.path] = changed[transcript.path]

    def _changed_files(self) -> dict[Path, Stamp]:
        """Oldest first."""
        stamps = {}
        for path in files_under(self._paths, self._report_unreadable):
            with suppress(FileNotFoundError):
                stamps[path] = stamp_of(path)
        changed = [path for path in stamps if stamps[path] != self._handled.get(path)]
        return {path: stamps[path] for path in sorted(changed, key=lambda p: (stamps[p], p))}

    def _report_unreadable(self, path: Path, error: OSError) -> None:
        """Once, however long it is watched."""
        if path not in self._unreadable:
            self._unreadable.add(path)
            self._report("failed", path, _read_fault(error))

    def _transcripts_in(self, path: Path) -> list[Transcript]:
        try:
            return transcripts_in(path)
        except NotATranscript as reason:
            if path in self._paths or isinstance(reason, Unusable):
                self._report("failed", path, str(reason))
            else:
                self._tally["other"] += 1
                if self._show_skipped:
                    self._say(f"skipped {path}: {reason}")
        except READ_ERRORS as error:
            self._report("failed", path, _read_fault(error))
        return []

    def _checkout_of(self, transcript: Transcript, filing: Filing) -> Checkout | None:
        try:
            outcome = filing.checkout_of(transcript)
        except READ_ERRORS as error:
            self._report("failed", transcript.path, _read_fault(error))
            return None
        if not isinstance(outcome, Skip):
            return outcome
        self._skips[outcome.kind] += 1
        if self._show_skipped or transcript.path in self._paths:
            self._say(f"skipped {transcript.name} in {transcript.path}: {outcome.reason}")
        return None

    def _upload(
        self, transcript: Transcript, checkout: Checkout, may_restart: bool, size: int
    ) -> None:
        path, repo = transcript.path, checkout.repo
        try:
            with self._progress_bar(path, size) as on_progress:
                upload = Upload(
                    self._api, transcript, checkout, may_restart, on_progress, self._scanner
                )
                if self._dry_run:
                    sent = upload.preview(self._stored_sessions(repo).get(transcript.name, []))
                else:
                    sent = upload.run()
        except SessionClosed:
            self._report("skipped", path, "It was erased, or an administrator closed this session.")
        except Refused as refusal:
            uncovered = f"The ingest token does not cover {repo}."
            self._report("failed", path, uncovered if refusal.status == 404 else str(refusal))
        except READ_ERRORS as error:
            self._report("failed", path, _read_fault(error))
        else:
            status = "would send" if self._dry_run else "synced"
            if not sent.size and not sent.side_files:
                status = "skipped" if sent.superseded else "up to date"
            session = f"session {sent.capture_id}" if sent.capture_id else "new session"
            self._report(status, path, ", ".join([f"{session} in {repo}", *_details(sent)]))
            self._report_secrets(path, sent.secrets)
            for warning in _unread_lines(sent, transcript.reader.agent):
                self._warn(f"{path} has {warning}")
            for fault in sent.unreadable_side_files:
                self._report("failed", path, f"Cannot read its side file {fault}.")

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self._api, self._redact)

    def _report_secrets(self, path: Path, secrets: Counter[str]) -> None:
        if not secrets:
            return
        kinds = ", ".join(f"{kind}: {count}" for kind, count in sorted(secrets.items()))
        seen = f"{counted(secrets.total(), 'secret')} ({kinds})"
        if self._scanner.redacts:
            self._say(f"{'Would mask' if self._dry_run else 'Masked'} {seen}.")
        else:
            verb = "would go" if self._dry_run else "went"
            self._warn(f"{path} {verb} up with {seen} unmasked; --redact masks them.")

    def _warn(self, sentence: str) -> None:
        self._err.print(one_line(f"Warning: {sentence}"), soft_wrap=True, markup=False)

    @contextmanager
    def _progress_bar(self, path: Path, size: int) -> Iterator[Callable[[int], None]]:
        columns = ("uploading ", BarColumn(), DownloadColumn(), TimeRemainingColumn())
        if size < PROGRESS_FROM_BYTES or not self._err.is_terminal:
            yield lambda position: None
            return
        with Progress(*columns, console=self._err, transient=True) as bar:
            # How long a compressed file's content is stays unknown until its end.
            task = bar.add_task("", total=None if path.suffix == ".zst" else size)
            yield lambda position: bar.update(task, completed=position)

    def _report(self, status: str, path: Path, detail: str) -> None:
        self._tally[status] += 1
        failed = status == "failed"
        line = Text.assemble(
            (f"{status:<12}", STATUS_STYLES.get(status, "dim")),
            f"{one_line(str(path))}: {one_line(detail)}" if failed else one_line(detail),
            ("" if failed else f"  {one_line(path.name)}", "dim"),
        )
        (self._err if failed else self._out).print(line, soft_wrap=True)

    def _say(self, sentence: str) -> None:
        self._out.print(one_line(sentence), soft_wrap=True)


def _details(sent: Sent) -> Iterator[str]:
    if sent.superseded:
        yield "a newer file holds this session"
    if sent.restarted:
        yield f"rewritten (generation {sent.generation})"
    if sent.size:
        stand_ins = f" ({counted(sent.stand_ins, 'stand-in')})" if sent.stand_ins else ""
        yield counted(sent.events, "event") + stand_ins
        if sent.file_ops:
            yield counted(sent.file_ops, "file operation")
        yield filesize.decimal(sent.size)
    if sent.side_files:
        yield counted(sent.side_files, "side file")
    if sent.unfinished_line:
        yield "last line unfinished"


def _unread_lines(sent: Sent, agent: str) -> Iterator[str]:
    if sent.stand_ins:
        yield (
            f"{counted(sent.stand_ins, 'line')} of invalid JSON, or too large for an event. "
            "Only the raw transcript has all that was said there."
        )
    if sent.unknown_lines:
        yield (
            f"{counted(sent.unknown_lines, 'line')} of a type that is not known for {agent}, first "
            f"at byte {sent.first_unknown_offset}. Such lines are stored, but not read."
        )


def _read_fault(error: Exception) -> str:
    return f"{getattr(error, 'strerror', None) or error}."
