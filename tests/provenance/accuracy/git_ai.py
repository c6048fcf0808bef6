"""Compares the server's answers with the notes that git-ai (usegitai.com) keeps of real commits.

A note names a session for each line that an agent wrote. Some also hold the session's messages.
Only Claude Code's have the text of edits, and none has a result, so every call counts as done.
Sub-agents' edits are missing from them.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import orjson

from monotrunk.provenance.matching.diffs import read_patch
from monotrunk.transcripts.line_keys import line_key
from tests.provenance.accuracy.delivery import sync
from tests.provenance.accuracy.scoring import wait_for_index
from tests.support.tokens import admin_token
from tests.transcripts.samples import ClaudeSession, jsonl

NOTES = "refs/notes/ai"
REPO = "/third-party/noted"
CLONE = "/home/dev/clone"
_EDITING_TOOLS = ("Edit", "MultiEdit", "Write")
_ATTESTED = re.compile(r"  (\S+) ([\d,-]+)")
SAME, OTHER = "the same session", "another session"


class Note(NamedTuple):
    sessions: dict  # By path and line number.
    messages: dict  # By session.


class Comparison:
    def __init__(self, git, server, directory):
        self.misses = []
        self._git = git
        self._api = server.client(admin_token(server), "/api/v1")
        self._noted, self._recorded, self._linked, self._commits = (Counter() for _ in range(4))
        self._typed = defaultdict(set)  # Keys by session and path.

        noted, messages = {}, defaultdict(list)
        for commit, note in _notes_on_main(git):
            noted[commit] = note.sessions
            for session, held in note.messages.items():
                messages[session] = max(messages[session], held, key=len)
        self._sessions = {
            session: held
            for session, held in messages.items()
            if any(each.get("name") in _EDITING_TOOLS for each in held)
        }
        wanted = {c for c, lines in noted.items() if self._sessions.keys() & set(lines.values())}
        git("push", "--quiet", server.git_url(REPO), "HEAD:refs/heads/main")
        sync(server, admin_token(server), directory, REPO, list(self._transcripts(directory)))
        wait_for_index(self._api)
        for commit in sorted(wanted | (noted.keys() & self._linked_commits())):
            self._compare(commit, noted[commit])

    def report(self):
        yield f"{len(self._sessions)} sessions have their edits in the notes. No blank line counts."
        for title, counts in (
            ("Commits in which the notes give them lines; our first session is", self._commits),
            ("Lines that the notes give them; we name", self._noted),
            ("Those of them whose text is in the session's edits of the file", self._recorded),
            ("Lines that we give them, in commits with a note; it names", self._linked),
        ):
            yield f"{title} (of {counts.total():,}):"
            for answer, count in counts.most_common():
                yield f"{count:9,} {count / counts.total():6.1%}  {answer}"

    def _transcripts(self, directory):
        """The notes do not say where a clone was: it ends where a path of the project begins."""
        known = set(self._git("log", "--format=", "--name-only", "--no-renames").split("\n"))

        def moved(path):
            parts = path.replace("\\", "/").split("/")
            ends = ("/".join(parts[start:]) for start in range(len(parts)))
            return next((f"{CLONE}/{end}" for end in ends if end and end in known), path)

        for name, messages in self._sessions.items():
            session, records = ClaudeSession(CLONE, name.partition(":")[2]), []
            for number, message in enumerate(messages):
                made = []
                if message["type"] == "user":
                    made = [session.prompt(message["text"])]
                elif message["type"] == "tool_use":
                    given, call_id = dict(message["input"]), f"call-{number}"
                    if "file_path" in given:
                        given["file_path"] = moved(given["file_path"])
                        typed = self._typed[name, given["file_path"].removeprefix(f"{CLONE}/")]
                        text = given.get("new_string") or given.get("content") or ""
                        typed.update(map(line_key, text.split("\n")))
                    block = {"type": "tool_use", "id": call_id, "name": message["name"]}
                    made = [session.assistant(block | {"input": given}), session.answer(call_id)]
                records += [each | {"timestamp": message["timestamp"]} for each in made]
            (path := directory / f"{session.id}.jsonl").write_bytes(jsonl(*records))
            yield path

    def _linked_commits(self):
        sessions = self._all("/agent-capture/sessions")
        landed = (self._all(f"/provenance/sessions/{each['capture_id']}") for each in sessions)
        return {each["commit"]["id"] for items in landed for each in items}

    def _all(self, route):
        query = {}
        while page := self._api.get(route, params=query).raise_for_status().json():
            yield from page["items"]
            if not page["next_cursor"]:
                return
            query = {"cursor": page["next_cursor"]}

    def _compare(self, commit, noted):
        query = {"path": REPO, "rev": commit}
        answer = self._api.get("/provenance/commit", params=query).raise_for_status().json()
        shares = Counter()
        for file in answer["files"]:
            path = file["path"].removeprefix(f"{REPO}/")
            patch = self._git.run("show", "--format=", commit, "--", path, text=False).stdout
            keys = read_patch(path, path, patch).added
            for each in file["ranges"]:
                ours = each["source"] and each["source"]["session"]
                for number in filter(keys.get, range(each["start"], each["end"] + 1)):
                    theirs = noted.get((path, number))
                    agreement = SAME if ours == theirs else OTHER
                    if theirs in self._sessions:
                        shares[theirs] += 1
                        self._noted[agreement if ours else "none"] += 1
                    if is_recorded := keys[number] in self._typed[theirs, path]:
                        self._recorded[agreement if ours else "none"] += 1
                    if ours:
                        self._linked[agreement if theirs else "none"] += 1
                    if ours != theirs and (ours or is_recorded):
                        where = f"{commit[:9]} {path}:{number}"
                        self.misses.append(f"{where} ours {ours}, theirs {theirs}: {keys[number]}")
        if shares:
            first = next((each["session"] for each in answer["sessions"]), None)
            self._commits["one of theirs" if first in shares else OTHER if first else "none"] += 1


def _notes_on_main(git):
    """Merges are left out."""
    on_main = set(git("rev-list", "--no-merges", "HEAD").split())
    for line in git("notes", f"--ref={NOTES}", "list").splitlines():
        blob, commit = line.split()
        if commit in on_main:
            yield commit, _parsed(git("cat-file", "blob", blob))


def _parsed(text):
    head, _, tail = f"\n{text}".partition("\n---\n")
    about = orjson.loads(tail)
    names, messages = {}, {}
    for key, record in (about["prompts"] | about.get("sessions", {})).items():
        agent = record["agent_id"]
        is_claude = agent["tool"] == "claude"
        names[key] = f"{'claude-code' if is_claude else agent['tool']}:{agent['id']}"
        if is_claude:
            messages[names[key]] = record.get("messages") or []
    sessions, path = {}, None
    for line in head.splitlines():
        if not (attested := _ATTESTED.fullmatch(line)):
            path = line.strip('"')
        elif name := names.get(attested[1].partition("::")[0]):
            for span in attested[2].split(","):
                first, _, last = span.partition("-")
                sessions |= {(path, n): name for n in range(int(first), int(last or first) + 1)}
    return Note(sessions, messages)
