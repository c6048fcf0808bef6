"""Chooses the title that best tells a session from its neighbours."""

import re
from enum import IntEnum, auto

from monotrunk.transcripts.reader import Summary

# What the agents' own programs put before the person's words.
PREAMBLE = re.compile(
    r"\s*(?:Implement the following plan:?|PLEASE IMPLEMENT THIS PLAN:"
    r"|A previous agent produced the plan below[^\n]*"
    r"|# (?:Context from my IDE|Files mentioned by the user).*?## My request for Codex:)",
    re.DOTALL,
)
SECTION_NAME = re.compile(r"(?:(?:implementation )?plan|context|summary|overview|goal)\W*", re.I)
PLAN_LABEL = re.compile(r"\A(?:implementation )?plan: *", re.I)
VAGUE = re.compile(
    r"(?:hi|hello|hey|y|yes|ok|okay|continue|go on|go ahead|proceed|implement the plan)\W*", re.I
)
SETTINGS_COMMANDS = {
    *("/add-dir", "/clear", "/compact", "/config", "/effort", "/exit", "/fast", "/login"),
    *("/mcp", "/model", "/permissions", "/plugin", "/rename", "/resume", "/status", "/theme"),
}


class Rank(IntEnum):
    NONE = auto()
    ID = auto()
    COPIED = auto()
    VAGUE = auto()
    COMMAND = auto()
    SUMMARY = auto()
    """It may describe the session that this one resumed, so a prompt outranks it."""
    PROMPT = auto()
    GENERATED = auto()
    CHOSEN = auto()


class Title:
    """Keeps `summary.title` at the first offer of the best rank, or the latest given name."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self._rank = Rank.NONE
        self._short_id = ""

    def offer(self, text: str, rank: Rank) -> None:
        renames = rank == self._rank and rank in (Rank.SUMMARY, Rank.GENERATED, Rank.CHOSEN)
        if (rank > self._rank or renames) and text.strip():
            self._summary.title, self._rank = text, rank

    def offer_id(self, session: str) -> None:
        if session and not self._short_id:
            # The end, because ids that begin with the time begin alike.
            self._short_id = session.rpartition(":")[2][-8:]
            self.offer(f"Session {self._short_id}", Rank.ID)

    def offer_prompt(self, text: str, copied: bool = False) -> None:
        # Claude Code sends "Warmup" by itself, to fill the model's cache.
        if self._rank >= Rank.PROMPT or text.strip() == "Warmup":
            return
        if preamble := PREAMBLE.match(text):
            text = _first_telling_line(text[preamble.end() :])
        rank = Rank.VAGUE if VAGUE.fullmatch(text.strip()) else Rank.PROMPT
        self.offer(text, Rank.COPIED if copied else rank)

    def offer_command(self, command: str) -> None:
        """A slash command, or a shell command after `!`."""
        name, _, arguments = command.partition(" ")
        if name.startswith("/") and arguments and name not in SETTINGS_COMMANDS:
            self.offer(command, Rank.PROMPT)
        elif name not in SETTINGS_COMMANDS:
            self.offer(f"{command} ({self._short_id})", Rank.COMMAND)


def _first_telling_line(text: str) -> str:
    lines = (line.strip("#* \t") for line in text.splitlines())
    telling = (line for line in lines if line and not SECTION_NAME.fullmatch(line))
    return PLAN_LABEL.sub("", next(telling, ""))
