"""Compares the server's blame with the truth."""

from collections import Counter, defaultdict
from typing import NamedTuple

from tests.provenance.accuracy.authorship import Line, Prompt, lines_of, text_of
from tests.provenance.accuracy.delivery import PROJECT
from tests.support import wait_until

PEOPLE = "people"
_PATIENCE_SECONDS = 600


class Verdict(NamedTuple):
    path: str
    number: int
    line: Line
    answer: Prompt | None

    @property
    def writer(self):
        """A line that a person had a hand in is not an agent's."""
        authors = self.line.authors
        return PEOPLE if None in authors else min(each.agent for each in authors)

    @property
    def outcome(self):
        if self.answer in self.line.authors:
            return "right"
        return "wrong" if self.answer else "unattributed"

    @property
    def is_miss(self):
        return self.outcome == "wrong" or (self.outcome != "right" and self.writer != PEOPLE)

    def __str__(self):
        authors = " and ".join(sorted(_named(each) for each in self.line.authors))
        return (
            f"{self.outcome} {self.path}:{self.number} [{self.line.made_by}] by {authors}"
            f"{f', not {_named(self.answer)}' if self.answer else ''}: {self.line.text.strip()}"
        )


class Score:
    def __init__(self, verdicts):
        self.by_writer = defaultdict(Counter)
        for verdict in verdicts:
            self.by_writer[verdict.writer][verdict.outcome] += 1
        self.overall = sum(self.by_writer.values(), Counter())
        self.agents = self.overall - self.by_writer[PEOPLE]

    @property
    def right(self):
        """The share of agents' lines that lead to their prompt."""
        return self.agents["right"] / self.agents.total()

    @property
    def wrong(self):
        """The share of all lines that lead to a prompt which did not write them."""
        return self.overall["wrong"] / self.overall.total()

    def __str__(self):
        return (
            f"{self.right:.2%} of agents' {self.agents.total():,} lines right,"
            f" {self.wrong:.2%} of all {self.overall.total():,} wrong"
        )


def wait_for_index(api):
    def is_done():
        return not any(api.get("/provenance/status").raise_for_status().json().values())

    wait_until(is_done, _PATIENCE_SECONDS)


def sources_in(api, path, **query):
    """One for each line."""
    blame = api.get("/provenance/blame", params={"path": path, **query}).raise_for_status().json()
    assert not blame["truncated"]
    return [
        each["source"] for each in blame["ranges"] for _ in range(each["start"], each["end"] + 1)
    ]


def verdicts_on(story, api, below="", **query):
    """Blank lines are left out: of two in a row, nobody can say which is whose."""
    wait_for_index(api)
    for file in story.trunk.tree.values():
        path = file["path"]
        if not path.startswith(below):
            continue
        assert story.trunk.git.run("show", f"main:{path}").stdout == text_of(file)
        pairs = zip(lines_of(file), sources_in(api, f"{PROJECT}/{path}", **query), strict=True)
        for number, (line, source) in enumerate(pairs, 1):
            if line.text.strip():
                yield Verdict(path, number, line, source and _prompt_of(source))


def _prompt_of(source):
    return Prompt(source["agent"], source["session"], (source["prompt"] or {}).get("text"))


def _named(prompt):
    return (
        f"{prompt.session[:16]} {(prompt.text or '').rpartition(' ')[2]}" if prompt else "a person"
    )
