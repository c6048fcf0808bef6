"""Runs `ruff format`, and follows each line's authors through it by its words, which stay."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from tests.provenance.accuracy.authorship import sections_of, text_of

_RUFF = (Path(sys.executable).with_name("ruff"), "format", "--isolated", "--no-cache", "-")
_WORD = re.compile(r"\w+")


def formatted(file):
    before = text_of(file)
    after = subprocess.run(_RUFF, input=before, capture_output=True, text=True, check=True).stdout
    assert _WORD.findall(before) == _WORD.findall(after)

    words = []  # The place and the line of each.
    wordless = defaultdict(list)  # By how many words come before, and by text.
    for section_key, section in sections_of(file).items():
        for key, lines in section.items():
            for line in lines:
                if not (count := len(_WORD.findall(line.text))):
                    wordless[len(words), line.text.strip()].append(((section_key, key), line))
                words += [((section_key, key), line)] * count

    result = {key: dict.fromkeys(section, ()) for key, section in sections_of(file).items()}
    passed = 0
    for text in after.splitlines():
        if count := len(_WORD.findall(text)):
            sources = words[passed : passed + count]
        elif kept := wordless[passed, text.strip()]:
            sources = [kept.pop(0)]
        else:  # A new bracket closes the line before it, and a new blank line opens the next.
            sources = [words[passed - 1 if text else passed]]
        passed += count
        (section_key, key), line = sources[0]
        authors = frozenset().union(*(each.authors for _, each in sources))
        result[section_key][key] += (line._replace(text=text, authors=authors),)
    result = {"path": file["path"], **result}
    assert text_of(result) == after
    return result
