"""What tools lately showed an agent of files, for when it writes one anew without a diff."""

import re
from dataclasses import dataclass, field

from monotrunk.transcripts.added_lines import split_lines
from monotrunk.transcripts.line_keys import line_key
from monotrunk.transcripts.reader import Reading

_MAX_CALLS = 64
_MAX_CHARACTERS = 128_000
_MAX_NAME_CHARACTERS = 255
# As the agents' reading tools, `cat -n` and `nl` number lines.
_NUMBER = re.compile(r"^ *\d+(?:[\t→|:]|\.(?= |$))")


@dataclass
class Sightings:
    """A call is taken to show the file that it names last, as `Read` and `cat` do."""

    names_by_call: dict[str, str] = field(default_factory=dict)
    shown: list[tuple[str, str]] = field(default_factory=list)  # Names and texts, oldest first.

    def note(self, reading: Reading) -> None:
        for remark in reading.remarks:
            if remark.role == "tool" and remark.call_id:
                self.names_by_call[remark.call_id] = _file_name(remark.text)
                if len(self.names_by_call) > _MAX_CALLS:
                    del self.names_by_call[next(iter(self.names_by_call))]
        for output in reading.outputs:
            name = self.names_by_call.pop(output.call_id, "")
            # What an edit gives back may quote the lines that it has just written.
            if name and not reading.edits and "\n" in output.text:
                self.shown.append((name, output.text[:_MAX_CHARACTERS]))
                del self.shown[:-_MAX_CALLS]
                excess = sum(len(text) for _, text in self.shown) - _MAX_CHARACTERS
                while excess > 0:
                    excess -= len(self.shown.pop(0)[1])

    def of(self, path: str) -> list[list[str]]:
        """The keys of the lines of each sighting."""
        wanted = _file_name(path)
        return [
            [line_key(_NUMBER.sub("", line)) for line in split_lines(text)]
            for name, text in self.shown
            if name == wanted
        ]


def _file_name(text: str) -> str:
    last = text[-_MAX_NAME_CHARACTERS:].replace("\\", "/").replace("/", " ").split()[-1:]
    return "".join(last).strip("'\"")
